"""Convolutions, and the sliding blocks that they are made of."""

from __future__ import annotations

import mindspore
from mindspore import Tensor, ops

from ...._shared.windows import Axes, Size, lacks_batch, per_axis
from ..._support.convolution import convolved


def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Size = 1,
    padding: Size | str = 0,
    dilation: Size = 1,
    groups: int = 1,
) -> Tensor:
    return convolved(1, input, weight, bias, stride, padding, dilation, groups)


def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Size = 1,
    padding: Size | str = 0,
    dilation: Size = 1,
    groups: int = 1,
) -> Tensor:
    return convolved(2, input, weight, bias, stride, padding, dilation, groups)


def conv3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Size = 1,
    padding: Size | str = 0,
    dilation: Size = 1,
    groups: int = 1,
) -> Tensor:
    return convolved(3, input, weight, bias, stride, padding, dilation, groups)


def unfold(
    input: Tensor, kernel_size: Size, dilation: Size = 1, padding: Size = 0, stride: Size = 1
) -> Tensor:
    blocks = _blocks(kernel_size, dilation, padding, stride)
    if lacks_batch(input.ndim, 2):
        return ops.unfold(input.unsqueeze(0), *blocks).squeeze(0)
    return ops.unfold(input, *blocks)


def fold(
    input: Tensor,
    output_size: Size,
    kernel_size: Size,
    dilation: Size = 1,
    padding: Size = 0,
    stride: Size = 1,
) -> Tensor:
    size = Tensor(per_axis(output_size, 2, "output_size"), mindspore.int32)
    blocks = _blocks(kernel_size, dilation, padding, stride)
    if lacks_batch(input.ndim, 1):
        return ops.fold(input.unsqueeze(0), size, *blocks).squeeze(0)
    return ops.fold(input, size, *blocks)


def _blocks(kernel_size: Size, dilation: Size, padding: Size, stride: Size) -> tuple[Axes, ...]:
    return (
        per_axis(kernel_size, 2, "kernel_size"),
        per_axis(dilation, 2, "dilation"),
        per_axis(padding, 2, "padding", 0),
        per_axis(stride, 2, "stride"),
    )
