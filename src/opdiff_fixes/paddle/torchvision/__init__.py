"""`torchvision`, on Paddle."""

from . import ops, transforms

__all__ = ["ops", "transforms"]
