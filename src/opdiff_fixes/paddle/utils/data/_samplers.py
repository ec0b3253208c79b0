"""The sampler that gives each process its share of a dataset."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sized

import numpy as np
import paddle


class DistributedSampler(paddle.io.Sampler):
    """A shuffled order follows from `seed` and the epoch, but is not the one that torch draws."""

    def __init__(
        self,
        dataset: Sized,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        super().__init__(dataset)
        if num_replicas is None:
            num_replicas = paddle.distributed.get_world_size()
        self.rank = paddle.distributed.get_rank() if rank is None else rank
        if not 0 <= self.rank < num_replicas:
            raise ValueError(f"rank must be at least 0 and below {num_replicas}, but is {rank}")
        self.dataset, self.num_replicas, self.epoch = dataset, num_replicas, 0
        self.shuffle, self.seed, self.drop_last = shuffle, seed, drop_last
        self.num_samples = (math.floor if drop_last else math.ceil)(len(dataset) / num_replicas)
        self.total_size = self.num_samples * num_replicas

    def __iter__(self) -> Iterator[int]:
        order = np.arange(len(self.dataset))
        if self.shuffle:
            np.random.default_rng((self.seed + self.epoch) % 2**64).shuffle(order)
        # Paddle pads before it shuffles, and so always repeats the same items.
        yield from np.resize(order, self.total_size)[self.rank :: self.num_replicas].tolist()

    def __len__(self) -> int:
        return self.num_samples

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch
