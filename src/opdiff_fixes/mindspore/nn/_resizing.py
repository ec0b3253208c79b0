"""The layer that resizes."""

from __future__ import annotations

from mindspore import Tensor
from mindspore.nn import Cell

from ..._shared.spatial_layers import Resizing
from .functional._resizing import interpolate


class Upsample(Resizing, Cell):
    def construct(self, input: Tensor) -> Tensor:
        return interpolate(input, *self._options())
