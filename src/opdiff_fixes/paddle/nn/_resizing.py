"""The layer that resizes."""

from __future__ import annotations

from paddle import Tensor
from paddle.nn import Layer

from ..._shared.spatial_layers import Resizing
from .functional._resizing import interpolate


class Upsample(Resizing, Layer):
    def forward(self, input: Tensor) -> Tensor:
        return interpolate(input, *self._options())
