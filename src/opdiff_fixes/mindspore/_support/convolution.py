"""The convolution kernels, for any number of axes. One axis goes through those for two."""

from __future__ import annotations

from mindspore import Tensor, ops

from ..._shared.windows import (
    Axes,
    Size,
    convolution_sides,
    lacks_batch,
    per_axis,
    spans,
    transposed_lengths,
)
from .kernels import cached


def convolved(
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
    sides = convolution_sides(padding, spans(weight.shape[2:], gaps), steps)
    is_single = lacks_batch(input.ndim, rank)
    x = input.unsqueeze(0) if is_single else input
    if rank == 1:
        x, weight = x.unsqueeze(2), weight.unsqueeze(2)
        steps, sides, gaps = (1, steps[0]), (0, 0, sides[0], sides[1]), (1, gaps[0])
    build = cached(ops.Conv3D if rank == 3 else ops.Conv2D)
    convolve = build(weight.shape[0], weight.shape[2:], 1, "pad", sides, steps, gaps, groups)
    return _finished(convolve(x, weight), bias, rank, is_single)


def transposed(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    steps: Axes,
    pads: Axes,
    extra: Axes,
    gaps: Axes,
    groups: int,
) -> Tensor:
    """The gradient of a convolution. The native layer fills its output padding with zeros."""
    rank = len(steps)
    is_single = lacks_batch(input.ndim, rank)
    x = input.unsqueeze(0) if is_single else input
    if rank == 1:
        x, weight = x.unsqueeze(2), weight.unsqueeze(2)
        steps, pads, extra, gaps = (1, steps[0]), (0, pads[0]), (0, extra[0]), (1, gaps[0])
    kernel = weight.shape[2:]
    reach = spans(kernel, gaps)
    sides = convolution_sides(pads, reach, steps)
    lengths = transposed_lengths(x.shape[2:], reach, steps, pads, extra)
    for at in range(len(steps)):
        if extra[at] >= steps[at]:
            # The convolution of so long an output has more windows than the input has elements.
            block = x.shape[: at + 2] + (extra[at] // steps[at],) + x.shape[at + 3 :]  # noqa: RUF005
            x = ops.cat([x, ops.zeros(block, x.dtype)], at + 2)
    channels = weight.shape[0], weight.shape[1] * groups
    if rank == 3:
        rest = tuple([more % step for more, step in zip(extra, steps)])
        build = cached(ops.Conv3DTranspose)
        result = build(*channels, kernel, 1, "pad", sides, steps, gaps, groups, rest)(x, weight)
    else:
        build = cached(ops.Conv2DTranspose)
        spread = build(channels[0], kernel, "pad", sides, None, 1, steps, gaps, groups)
        result = spread(x, weight, (x.shape[0], channels[1], lengths[0], lengths[1]))
    return _finished(result, bias, rank, is_single)


def _finished(result: Tensor, bias: Tensor | None, rank: int, is_single: bool) -> Tensor:
    # While there are four axes: with three, the bias's gradient fails on a length of 1.
    if bias is not None:
        result = ops.bias_add(result, bias)
    if rank == 1:
        result = result.squeeze(2)
    return result.squeeze(0) if is_single else result
