"""Layers that have weights: linear, convolution, embedding and normalisation."""
