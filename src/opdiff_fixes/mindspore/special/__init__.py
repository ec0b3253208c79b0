"""`torch.special`, on MindSpore."""

from ._pointwise import erfinv, round, sinc, xlogy

__all__ = ["erfinv", "round", "sinc", "xlogy"]
