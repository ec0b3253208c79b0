"""Pooling layers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from paddle import Tensor
from paddle.nn import Layer

from ..._shared.spatial_layers import AdaptivePooling, AveragePooling, AveragePooling1d, MaxPooling
from ..._shared.windows import Size
from .functional._fractional_pooling import fractional_max_pool2d, fractional_max_pool3d
from .functional._max_pooling import max_pool1d, max_pool2d, max_pool3d
from .functional._pooling import (
    adaptive_avg_pool1d,
    adaptive_avg_pool2d,
    avg_pool1d,
    avg_pool2d,
    avg_pool3d,
    lp_pool1d,
    lp_pool2d,
)


class AvgPool1d(AveragePooling1d, Layer):
    def forward(self, input: Tensor) -> Tensor:
        return avg_pool1d(input, *self._options())


class AvgPool2d(AveragePooling, Layer):
    def forward(self, input: Tensor) -> Tensor:
        return avg_pool2d(input, *self._options(), self.divisor_override)


class AvgPool3d(AveragePooling, Layer):
    def forward(self, input: Tensor) -> Tensor:
        return avg_pool3d(input, *self._options(), self.divisor_override)


class AdaptiveAvgPool1d(AdaptivePooling, Layer):
    def forward(self, input: Tensor) -> Tensor:
        return adaptive_avg_pool1d(input, self.output_size)


class AdaptiveAvgPool2d(AdaptivePooling, Layer):
    def forward(self, input: Tensor) -> Tensor:
        return adaptive_avg_pool2d(input, self.output_size)


class MaxPool1d(MaxPooling, Layer):
    def forward(self, input: Tensor) -> Any:
        return max_pool1d(input, *self._options())


class MaxPool2d(MaxPooling, Layer):
    def forward(self, input: Tensor) -> Any:
        return max_pool2d(input, *self._options())


class MaxPool3d(MaxPooling, Layer):
    def forward(self, input: Tensor) -> Any:
        return max_pool3d(input, *self._options())


class _PowerPooling(Layer):
    def __init__(
        self,
        norm_type: float,
        kernel_size: Size,
        stride: Size | None = None,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        self.norm_type, self.kernel_size = norm_type, kernel_size
        self.stride, self.ceil_mode = stride, ceil_mode


class LPPool1d(_PowerPooling):
    def forward(self, input: Tensor) -> Tensor:
        return lp_pool1d(input, self.norm_type, self.kernel_size, self.stride, self.ceil_mode)


class LPPool2d(_PowerPooling):
    def forward(self, input: Tensor) -> Tensor:
        return lp_pool2d(input, self.norm_type, self.kernel_size, self.stride, self.ceil_mode)


class _FractionalPooling(Layer):
    def __init__(
        self,
        kernel_size: Size,
        output_size: Size | None = None,
        output_ratio: float | Sequence[float] | None = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> None:
        super().__init__()
        if (output_size is None) == (output_ratio is None):
            raise ValueError("exactly one of output_size and output_ratio must be given")
        self.kernel_size, self.return_indices = kernel_size, return_indices
        self.output_size, self.output_ratio = output_size, output_ratio
        self._random_samples: Any
        self.register_buffer("_random_samples", _random_samples)


class FractionalMaxPool2d(_FractionalPooling):
    def forward(self, input: Tensor) -> Any:
        window = self.kernel_size, self.output_size, self.output_ratio
        return fractional_max_pool2d(input, *window, self.return_indices, self._random_samples)


class FractionalMaxPool3d(_FractionalPooling):
    def forward(self, input: Tensor) -> Any:
        window = self.kernel_size, self.output_size, self.output_ratio
        return fractional_max_pool3d(input, *window, self.return_indices, self._random_samples)
