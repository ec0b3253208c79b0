"""`torch.autograd`, on Paddle."""

from . import functional

__all__ = ["functional"]
