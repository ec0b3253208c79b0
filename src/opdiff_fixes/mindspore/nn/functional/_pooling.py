"""Average pooling. MindSpore's stride is 1 by default, and torch's the kernel's size."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mindspore import Tensor, ops

from ...._shared.window_tables import average_factors
from ...._shared.windows import (
    Axes,
    Size,
    adaptive_lengths,
    area,
    convolution_sides,
    covering_sides,
    lacks_batch,
    last_axis_first,
    pooling_window,
    rounding,
)
from ..._support.kernels import cached
from ._padding import pad

_Window = tuple[Axes, Axes, Axes]


def avg_pool1d(
    input: Tensor,
    kernel_size: Size,
    stride: Size | None = None,
    padding: Size = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    window = pooling_window(1, kernel_size, stride, padding)
    return _averaged(input, window, ceil_mode, count_include_pad, None)


def avg_pool2d(
    input: Tensor,
    kernel_size: Size,
    stride: Size | None = None,
    padding: Size = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    window = pooling_window(2, kernel_size, stride, padding)
    return _averaged(input, window, ceil_mode, count_include_pad, divisor_override)


def avg_pool3d(
    input: Tensor,
    kernel_size: Size,
    stride: Size | None = None,
    padding: Size = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    window = pooling_window(3, kernel_size, stride, padding)
    return _averaged(input, window, ceil_mode, count_include_pad, divisor_override)


def adaptive_avg_pool1d(input: Tensor, output_size: Size) -> Tensor:
    # The native function takes only a size that divides the length.
    lacks_batch(input.ndim, 1)
    (size,) = adaptive_lengths(input.shape[-1:], output_size)
    return ops.adaptive_avg_pool2d(input.unsqueeze(-2), (1, size)).squeeze(-2)


def adaptive_avg_pool2d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    return ops.adaptive_avg_pool2d(input, adaptive_lengths(input.shape[-2:], output_size))


def _averaged(
    input: Tensor, window: _Window, ceil_mode: bool, count_include_pad: bool, divisor: int | None
) -> Tensor:
    kernel, steps, pads = window
    if divisor is not None and divisor == 0:
        raise ValueError("divisor_override must not be 0")
    is_single = lacks_batch(input.ndim, len(kernel))
    x = input.unsqueeze(0) if is_single else input
    lengths = x.shape[2:]
    way = rounding(lengths, kernel, steps, pads, ceil_mode)
    counts_input_only = divisor is None and (not count_include_pad or max(pads) == 0)
    if way == "down" or (way == "up" and counts_input_only):
        result = _natively(x, window, way == "up", not counts_input_only)
    else:
        # The native gradient has other divisors here.
        whole = pad(x, last_axis_first(covering_sides(lengths, kernel, steps, pads)))
        result = _natively(whole, (kernel, steps, (0,) * len(kernel)), False, True)
        if divisor is None:
            result = result * _factors(lengths, window, count_include_pad, result.dtype)
    if divisor is not None:
        result = result * (area(kernel) / divisor)
    return result.squeeze(0) if is_single else result


def _natively(x: Tensor, window: _Window, ceil_mode: bool, count_include_pad: bool) -> Tensor:
    """Only the kernel for volumes takes a padding."""
    kernel, steps, pads = window
    added = 3 - len(kernel)
    sides = (0, 0) * added + convolution_sides(pads, kernel, steps)
    ones = (1,) * added
    build = cached(ops.AvgPool3D)
    average = build(ones + kernel, ones + steps, "pad", sides, ceil_mode, count_include_pad)
    if added == 0:
        return average(x)
    result = average(x.reshape(x.shape[:2] + ones + x.shape[2:]))
    return result.reshape(result.shape[:2] + result.shape[2 + added :])


@ops.constexpr(reuse_result=False)
def _factors(lengths: Axes, window: _Window, count_include_pad: bool, dtype: Any) -> Tensor:
    return Tensor(average_factors(lengths, *window, count_include_pad), dtype)
