"""`torch.utils.data`, on Paddle."""

from ._samplers import DistributedSampler

__all__ = ["DistributedSampler"]
