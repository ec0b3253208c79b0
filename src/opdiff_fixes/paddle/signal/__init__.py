"""`torch.signal`, on Paddle."""

from . import windows

__all__ = ["windows"]
