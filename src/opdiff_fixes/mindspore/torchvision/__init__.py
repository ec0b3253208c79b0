"""`torchvision`, on MindSpore."""

from . import ops, transforms

__all__ = ["ops", "transforms"]
