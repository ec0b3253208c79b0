"""Differential conformance suite for PyTorch, MindSpore and PaddlePaddle."""
