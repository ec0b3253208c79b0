"""Layers that only move elements."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .functional._convolution import unfold


class Flatten(paddle.nn.Layer):
    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim, self.end_dim = start_dim, end_dim

    def forward(self, input: Tensor) -> Tensor:
        return paddle.flatten(input, self.start_dim, self.end_dim)


class Unfold(paddle.nn.Layer):
    def __init__(
        self, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1
    ) -> None:
        super().__init__()
        self.kernel_size, self.dilation = kernel_size, dilation
        self.padding, self.stride = padding, stride

    def forward(self, input: Tensor) -> Tensor:
        return unfold(input, self.kernel_size, self.dilation, self.padding, self.stride)
