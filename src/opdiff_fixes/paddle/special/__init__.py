"""`torch.special`, on Paddle."""

from ._pointwise import gammainc, gammaincc, log_softmax, sinc

__all__ = ["gammainc", "gammaincc", "log_softmax", "sinc"]
