"""Dropout layers."""

from __future__ import annotations

import paddle
from paddle import Tensor

from ..._shared.dropout import check_rate
from .functional._dropout import dropout, dropout1d, dropout2d, dropout3d


class Dropout(paddle.nn.Dropout):
    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        check_rate(p)
        super().__init__(p, inplace)

    def forward(self, input: Tensor) -> Tensor:
        return dropout(input, self.p, self.training, self.inplace)


class _ChannelDropout(paddle.nn.Layer):
    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        check_rate(p)
        super().__init__()
        self.p, self.inplace = p, inplace

    def extra_repr(self) -> str:
        return f"p={self.p}, inplace={self.inplace}"


class Dropout1d(_ChannelDropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropout1d(input, self.p, self.training, self.inplace)


class Dropout2d(_ChannelDropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropout2d(input, self.p, self.training, self.inplace)


class Dropout3d(_ChannelDropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropout3d(input, self.p, self.training, self.inplace)
