"""Distributions, their transforms, and initialisers."""
