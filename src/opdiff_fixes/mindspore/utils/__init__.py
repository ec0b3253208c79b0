"""`torch.utils`, on MindSpore."""

from . import data

__all__ = ["data"]
