"""`torch.utils.data`, on MindSpore."""

from ._samplers import DataLoader, RandomSampler, SubsetRandomSampler, WeightedRandomSampler

__all__ = ["DataLoader", "RandomSampler", "SubsetRandomSampler", "WeightedRandomSampler"]
