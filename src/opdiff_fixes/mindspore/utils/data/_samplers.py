"""The loader and the random samplers. A `generator` is numpy's, as in MindSpore's own loader."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from mindspore import Tensor
from mindspore.dataset import dataloader

# Unlike those of `mindspore.dataset`, these two have torch's arguments and meaning.
DataLoader = dataloader.DataLoader
RandomSampler = dataloader.RandomSampler


def _source(generator: np.random.Generator | None) -> Any:
    """`mindspore.set_seed` seeds numpy's global state. MindSpore's samplers repeat their epochs."""
    return np.random if generator is None else generator


class SubsetRandomSampler(dataloader.Sampler):
    def __init__(
        self, indices: Sequence[int], generator: np.random.Generator | None = None
    ) -> None:
        self.indices, self.generator = indices, generator

    def __iter__(self) -> Iterator[int]:
        order = _source(self.generator).permutation(len(self.indices))
        return (self.indices[at] for at in order.tolist())

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(dataloader.Sampler):
    def __init__(
        self,
        weights: Sequence[float] | Tensor,
        num_samples: int,
        replacement: bool = True,
        generator: np.random.Generator | None = None,
    ) -> None:
        self.weights = np.asarray(
            weights.tolist() if isinstance(weights, Tensor) else weights, float
        )
        if self.weights.ndim != 1 or num_samples <= 0:
            raise ValueError("weights must be 1-d, and num_samples positive")
        self.num_samples, self.replacement, self.generator = num_samples, replacement, generator

    def __iter__(self) -> Iterator[int]:
        chances = self.weights / self.weights.sum()
        source = _source(self.generator)
        yield from source.choice(len(chances), self.num_samples, self.replacement, chances).tolist()

    def __len__(self) -> int:
        return self.num_samples
