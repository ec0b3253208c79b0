"""Layers without weights, on the inputs of the functions that they wrap."""
