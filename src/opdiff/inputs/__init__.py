"""Argument values, and the named choices that generate them."""
