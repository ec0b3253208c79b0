"""Max pooling."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, ops

from ...._shared.windows import Axes, Size, lacks_batch, per_axis, pooling_window, rounding, spans
from ..._support.kernels import cached

_Window = tuple[Axes, Axes, Axes]


def max_pool1d(
    input: Tensor,
    kernel_size: Size,
    stride: Size | None = None,
    padding: Size = 0,
    dilation: Size = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    window = pooling_window(1, kernel_size, stride, padding)
    return _pooled(input, window, per_axis(dilation, 1, "dilation"), ceil_mode, return_indices)


def max_pool2d(
    input: Tensor,
    kernel_size: Size,
    stride: Size | None = None,
    padding: Size = 0,
    dilation: Size = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    window = pooling_window(2, kernel_size, stride, padding)
    return _pooled(input, window, per_axis(dilation, 2, "dilation"), ceil_mode, return_indices)


def max_pool3d(
    input: Tensor,
    kernel_size: Size,
    stride: Size | None = None,
    padding: Size = 0,
    dilation: Size = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    window = pooling_window(3, kernel_size, stride, padding)
    return _pooled(input, window, per_axis(dilation, 3, "dilation"), ceil_mode, return_indices)


def _pooled(
    input: Tensor, window: _Window, dilation: Axes, ceil_mode: bool, return_indices: bool
) -> Any:
    kernel, steps, pads = window
    rank, shape = len(kernel), input.shape
    outer = (1, shape[0]) if lacks_batch(input.ndim, rank) else shape[:2]
    lengths = shape[-rank:]
    rounds_up = rounding(lengths, spans(kernel, dilation), steps, pads, ceil_mode) != "down"
    is_plain = max(pads) == 0 and max(dilation) == 1 and not (rounds_up or return_indices)
    is_plain = is_plain and input.dtype in (mindspore.float32, mindspore.float16)
    is_float = input.is_floating_point()
    if rank == 3 and not is_float:
        raise NotImplementedError("MindSpore's 3-d max pooling never finds a negative integer")
    # With options, the kernel for volumes has by far the faster gradient.
    added = (3 if rank == 3 or (is_float and not is_plain) else 2) - rank
    ones = (1,) * added
    x = _reshaped(input, outer + ones + lengths)
    if is_plain:
        build = cached(ops.MaxPool3D if rank == 3 else ops.MaxPool)
        values = build(ones + kernel, ones + steps)(x)
        return _reshaped(values, shape[:-rank] + values.shape[-rank:])
    build = cached(ops.MaxPool3DWithArgmax if is_float else ops.MaxPoolWithArgmaxV2)
    largest = build(ones + kernel, ones + steps, (0,) * added + pads, ones + dilation, rounds_up)
    values, indices = largest(x)
    final = shape[:-rank] + values.shape[-rank:]
    if return_indices:
        return _reshaped(values, final), _reshaped(indices, final)
    return _reshaped(values, final)


def _reshaped(x: Tensor, shape: Axes) -> Tensor:
    """Only axes of length 1 come or go."""
    return x if x.ndim == len(shape) else x.reshape(shape)
