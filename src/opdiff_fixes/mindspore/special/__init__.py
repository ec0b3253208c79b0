"""`torch.special`, on MindSpore."""

from ._pointwise import round, sinc, xlogy

__all__ = ["round", "sinc", "xlogy"]
