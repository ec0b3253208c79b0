"""`torch.utils`, on Paddle."""

from . import data

__all__ = ["data"]
