"""Modules as containers, autograd utilities, datasets, samplers and loaders."""
