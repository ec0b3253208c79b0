"""Pooling layers."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor
from mindspore.nn import Cell

from ..._shared.spatial_layers import AdaptivePooling, AveragePooling, AveragePooling1d, MaxPooling
from .functional._max_pooling import max_pool1d, max_pool2d, max_pool3d
from .functional._pooling import (
    adaptive_avg_pool1d,
    adaptive_avg_pool2d,
    avg_pool1d,
    avg_pool2d,
    avg_pool3d,
)


class AvgPool1d(AveragePooling1d, Cell):
    def construct(self, input: Tensor) -> Tensor:
        return avg_pool1d(input, *self._options())


class AvgPool2d(AveragePooling, Cell):
    def construct(self, input: Tensor) -> Tensor:
        return avg_pool2d(input, *self._options(), self.divisor_override)


class AvgPool3d(AveragePooling, Cell):
    def construct(self, input: Tensor) -> Tensor:
        return avg_pool3d(input, *self._options(), self.divisor_override)


class AdaptiveAvgPool1d(AdaptivePooling, Cell):
    def construct(self, input: Tensor) -> Tensor:
        return adaptive_avg_pool1d(input, self.output_size)


class AdaptiveAvgPool2d(AdaptivePooling, Cell):
    def construct(self, input: Tensor) -> Tensor:
        return adaptive_avg_pool2d(input, self.output_size)


class MaxPool1d(MaxPooling, Cell):
    def construct(self, input: Tensor) -> Any:
        return max_pool1d(input, *self._options())


class MaxPool2d(MaxPooling, Cell):
    def construct(self, input: Tensor) -> Any:
        return max_pool2d(input, *self._options())


class MaxPool3d(MaxPooling, Cell):
    def construct(self, input: Tensor) -> Any:
        return max_pool3d(input, *self._options())
