"""Convolution layers. Paddle's start from a normal weight and a bias of 0."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from paddle import Tensor, nn
from paddle.nn import functional as native

from ..._shared.spatial_layers import Convolving
from ..._shared.windows import Size, convolution_sides, lacks_batch, spans
from .functional._convolution import conv1d, conv2d, conv3d
from .functional._padding import pad

_PLAIN = (conv1d, conv2d, conv3d)
_TRANSPOSED: tuple[Any, ...] = (
    native.conv1d_transpose,
    native.conv2d_transpose,
    native.conv3d_transpose,
)


class _Weighted(Convolving):
    """Stands ahead of the native layer, and builds it."""

    weight: Any
    bias: Any

    def __init__(self, bias: bool, device: Any, dtype: Any, *options: Any) -> None:
        # The native layer needs these results, and takes no attribute before it is built.
        plan = Convolving()
        plan._rank, plan.transposed = self._rank, self.transposed
        plan._configure(*options)
        uniform = nn.initializer.Uniform(-plan._bound(), plan._bound())
        build: Any = super().__init__
        build(
            *(plan.in_channels, plan.out_channels, plan.kernel_size, plan.stride),
            padding=convolution_sides(
                plan.padding, spans(plan.kernel_size, plan.dilation), plan.stride
            ),
            dilation=plan.dilation,
            groups=plan.groups,
            weight_attr=uniform,
            bias_attr=uniform if bias else False,
        )
        self._configure(*options)
        if device is not None or dtype is not None:
            nn.Layer.to(self, device=device, dtype=dtype)

    def reset_parameters(self) -> None:
        for tensor in (self.weight, self.bias):
            if tensor is not None:
                nn.initializer.Uniform(-self._bound(), self._bound())(tensor)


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

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        """Subclasses written for torch call it with a weight of their own."""
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = pad(input, self._amounts, self.padding_mode), 0
        convolve = _PLAIN[self._rank - 1]
        return convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)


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

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        is_single = lacks_batch(input.ndim, self._rank)
        x = input.unsqueeze(0) if is_single else input
        extra = self._extra(input.shape, output_size)
        if self._rank == 1 and extra[0] >= self.stride[0]:
            # Paddle refuses it. A stride of output padding is one more zero of input.
            x, extra = pad(x, (0, extra[0] // self.stride[0])), (extra[0] % self.stride[0],)
        options = self.weight, self.bias, self.stride, self.padding, extra
        spread = _TRANSPOSED[self._rank - 1]
        result: Tensor = spread(x, *options, groups=self.groups, dilation=self.dilation)
        return result.squeeze(0) if is_single else result


class Conv1d(_Plain, nn.Conv1D):
    _rank = 1


class Conv2d(_Plain, nn.Conv2D):
    _rank = 2


class Conv3d(_Plain, nn.Conv3D):
    _rank = 3


class ConvTranspose1d(_Transposed, nn.Conv1DTranspose):
    _rank = 1


class ConvTranspose2d(_Transposed, nn.Conv2DTranspose):
    _rank = 2


class ConvTranspose3d(_Transposed, nn.Conv3DTranspose):
    _rank = 3
