"""Convolution layers.

They do not extend MindSpore's, whose `padding` has another form and whose 1-d weight has four axes.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mindspore import Tensor
from mindspore.nn import Cell

from ..._shared.spatial_layers import Convolving
from ..._shared.windows import Size
from .._support import parameters
from .._support.convolution import convolved, transposed
from .functional._padding import pad


class _Weighted(Convolving, Cell):
    def __init__(self, bias: bool, device: Any, dtype: Any, *options: Any) -> None:
        """MindSpore has one device for the process, so `device` has no effect."""
        super().__init__()
        self._configure(*options)
        self.weight = parameters.uniform(self._weight_shape(), self._bound(), dtype)
        self.bias = parameters.uniform([self.out_channels], self._bound(), dtype) if bias else None

    def reset_parameters(self) -> None:
        for tensor in (self.weight, self.bias):
            if tensor is not None:
                fresh = parameters.uniform(tensor.shape, self._bound(), tensor.dtype)
                tensor.set_data(fresh.value())


class _Plain(_Weighted):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Size,
        stride: Size = 1,
        padding: Size | str = 0,
        dilation: Size = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        options = kernel_size, stride, padding, dilation, groups, padding_mode
        super().__init__(bias, device, dtype, (in_channels, out_channels), *options)

    def construct(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        """Subclasses written for torch call it with a weight of their own."""
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = pad(input, self._amounts, self.padding_mode), 0
        return convolved(
            self._rank, input, weight, bias, self.stride, padding, self.dilation, self.groups
        )


class _Transposed(_Weighted):
    transposed = True

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Size,
        stride: Size = 1,
        padding: Size = 0,
        output_padding: Size = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Size = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        options = kernel_size, stride, padding, dilation, groups, padding_mode, output_padding
        super().__init__(bias, device, dtype, (in_channels, out_channels), *options)

    def construct(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        window = self.stride, self.padding, self._extra(input.shape, output_size), self.dilation
        return transposed(input, self.weight, self.bias, *window, self.groups)


class Conv1d(_Plain):
    _rank = 1


class Conv2d(_Plain):
    _rank = 2


class Conv3d(_Plain):
    _rank = 3


class ConvTranspose1d(_Transposed):
    _rank = 1


class ConvTranspose2d(_Transposed):
    _rank = 2


class ConvTranspose3d(_Transposed):
    _rank = 3
