"""Dropout layers. They start in training mode, where MindSpore's start in eval mode."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, nn, ops

from ..._shared.dropout import channel_shape, check_rate
from .._support.overwriting import overwrite
from .functional._dropout import dropout


class Dropout(nn.Dropout):
    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        check_rate(p)
        # MindSpore's first parameter is the rate of keeping, and it refuses to drop everything.
        built_p = float(p) if p < 1 else 0.0
        super().__init__(p=built_p)
        self.p, self.inplace, self._built_p = p, inplace, built_p
        self.set_train()

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        # With the original's seeds, a compiled copy would drop the same elements.
        self.dropout = nn.Dropout(p=self._built_p).dropout

    def construct(self, input: Tensor) -> Tensor:
        # The function builds a kernel for each call, which the layer's own spares.
        if self.training and self.p > 0 and self.p == self._built_p and not self.inplace:
            return self.dropout(input)[0]
        return dropout(input, self.p, self.training, self.inplace)


class _ChannelDropout(nn.Cell):
    _sides: int

    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        check_rate(p)
        super().__init__()
        self.p, self.inplace = p, inplace
        self.set_train()

    def construct(self, input: Tensor) -> Tensor:
        if not self.training or self.p == 0:
            return input
        ones = ops.ones(channel_shape(input.shape, self._sides), input.dtype)
        result = input * dropout(ones, self.p)
        return overwrite(input, result) if self.inplace else result

    def extend_repr(self) -> str:
        return f"p={self.p}, inplace={self.inplace}"


class Dropout2d(_ChannelDropout):
    _sides = 2


class Dropout3d(_ChannelDropout):
    _sides = 3
