"""Convolutions, and the sliding blocks that they are made of."""

from __future__ import annotations

from typing import Any

from paddle import Tensor
from paddle.nn import functional as native

from ...._shared.windows import (
    Size,
    check_fits,
    convolution_sides,
    lacks_batch,
    per_axis,
    spans,
)


def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Size = 1,
    padding: Size | str = 0,
    dilation: Size = 1,
    groups: int = 1,
) -> Tensor:
    return _convolved(native.conv1d, 1, input, weight, bias, stride, padding, dilation, groups)


def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Size = 1,
    padding: Size | str = 0,
    dilation: Size = 1,
    groups: int = 1,
) -> Tensor:
    return _convolved(native.conv2d, 2, input, weight, bias, stride, padding, dilation, groups)


def conv3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Size = 1,
    padding: Size | str = 0,
    dilation: Size = 1,
    groups: int = 1,
) -> Tensor:
    return _convolved(native.conv3d, 3, input, weight, bias, stride, padding, dilation, groups)


def unfold(
    input: Tensor, kernel_size: Size, dilation: Size = 1, padding: Size = 0, stride: Size = 1
) -> Tensor:
    blocks = _blocks(kernel_size, stride, padding, dilation)
    if lacks_batch(input.ndim, 2):
        return native.unfold(input.unsqueeze(0), *blocks).squeeze(0)
    return native.unfold(input, *blocks)


def fold(
    input: Tensor,
    output_size: Size,
    kernel_size: Size,
    dilation: Size = 1,
    padding: Size = 0,
    stride: Size = 1,
) -> Tensor:
    size = list(per_axis(output_size, 2, "output_size"))
    blocks = _blocks(kernel_size, stride, padding, dilation)
    if lacks_batch(input.ndim, 1):
        return native.fold(input.unsqueeze(0), size, *blocks).squeeze(0)
    return native.fold(input, size, *blocks)


def _convolved(
    convolve: Any,
    rank: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Size,
    padding: Size | str,
    dilation: Size,
    groups: int,
) -> Tensor:
    steps, gaps = per_axis(stride, rank, "stride"), per_axis(dilation, rank, "dilation")
    reach = spans(weight.shape[2:], gaps)
    # Paddle's own "same" drops the dilation, and its kernel crashes on a window that does not fit.
    sides = convolution_sides(padding, reach, steps)
    check_fits(input.shape[-rank:], reach, sides[::2], sides[1::2])
    if lacks_batch(input.ndim, rank):
        return convolve(input.unsqueeze(0), weight, bias, steps, sides, gaps, groups).squeeze(0)
    return convolve(input, weight, bias, steps, sides, gaps, groups)


def _blocks(kernel_size: Size, stride: Size, padding: Size, dilation: Size) -> list[Any]:
    """In Paddle's order."""
    return [
        list(per_axis(kernel_size, 2, "kernel_size")),
        list(per_axis(stride, 2, "stride")),
        list(per_axis(padding, 2, "padding", 0)),
        list(per_axis(dilation, 2, "dilation")),
    ]
