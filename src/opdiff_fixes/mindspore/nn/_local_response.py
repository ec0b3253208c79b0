"""Scaling by the neighbouring channels."""

from __future__ import annotations

import mindspore
from mindspore import Tensor, ops
from mindspore.nn import Cell

from .._support.kernels import cached
from .functional._padding import pad


class LocalResponseNorm(Cell):
    def __init__(self, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> None:
        super().__init__()
        if size < 1:
            raise ValueError(f"size must be positive, not {size}")
        self.size, self.alpha, self.beta, self.k = size, alpha, beta, k

    def construct(self, input: Tensor) -> Tensor:
        if input.ndim < 3:
            raise ValueError(f"the input must have at least 3 axes, not {input.ndim}")
        # MindSpore's alpha scales the sum of the squares, and torch's their mean.
        size, alpha = self.size, self.alpha / self.size
        if input.ndim == 4 and size % 2 == 1 and input.dtype == mindspore.float32:
            return cached(ops.LRN)(size // 2, float(self.k), alpha, float(self.beta))(input)
        squares = pad(input * input, (0, 0) * (input.ndim - 2) + (size // 2, (size - 1) // 2))
        channels = input.shape[1]
        total = squares[:, :channels]
        for at in range(1, size):
            total = total + squares[:, at : at + channels]
        return input / (total * alpha + self.k) ** self.beta
