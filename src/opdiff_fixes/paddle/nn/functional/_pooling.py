"""Average and power-average pooling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import functional as native

from ...._shared.window_tables import average_factors
from ...._shared.windows import (
    Axes,
    Size,
    adaptive_lengths,
    area,
    covering_sides,
    lacks_batch,
    last_axis_first,
    pooling_window,
    rounding,
)
from ._max_pooling import max_pool1d, max_pool2d
from ._padding import pad

_Window = tuple[Axes, Axes, Axes]
_AVERAGES: tuple[Any, ...] = (native.avg_pool1d, native.avg_pool2d, native.avg_pool3d)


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
    return _adapted(native.adaptive_avg_pool1d, 1, input, output_size)


def adaptive_avg_pool2d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    return _adapted(native.adaptive_avg_pool2d, 2, input, output_size)


def lp_pool1d(
    input: Tensor,
    norm_type: float,
    kernel_size: Size,
    stride: Size | None = None,
    ceil_mode: bool = False,
) -> Tensor:
    return _norms(input, norm_type, pooling_window(1, kernel_size, stride, 0), ceil_mode)


def lp_pool2d(
    input: Tensor,
    norm_type: float,
    kernel_size: Size,
    stride: Size | None = None,
    ceil_mode: bool = False,
) -> Tensor:
    return _norms(input, norm_type, pooling_window(2, kernel_size, stride, 0), ceil_mode)


def _averaged(
    input: Tensor, window: _Window, ceil_mode: bool, count_include_pad: bool, divisor: int | None
) -> Tensor:
    kernel, steps, pads = window
    rank = len(kernel)
    if divisor == 0:
        raise ValueError("divisor_override must not be 0")
    is_single = lacks_batch(input.ndim, rank)
    x = input.unsqueeze(0) if is_single else input
    average, lengths = _AVERAGES[rank - 1], x.shape[2:]
    way = rounding(lengths, kernel, steps, pads, ceil_mode)
    counts_input_only = divisor is None and (not count_include_pad or max(pads) == 0)
    if way == "down" or (way == "up" and counts_input_only):
        result = average(x, kernel, steps, pads, ceil_mode=way == "up", exclusive=counts_input_only)
    else:
        # Paddle's ceil_mode has other windows or divisors here.
        whole = pad(x, last_axis_first(covering_sides(lengths, kernel, steps, pads)))
        result = average(whole, kernel, steps)
        if divisor is None:
            factors = average_factors(lengths, kernel, steps, pads, count_include_pad)
            result = result * paddle.to_tensor(factors.tolist(), result.dtype)
    if divisor is not None:
        result = result * (area(kernel) / divisor)
    return result.squeeze(0) if is_single else result


def _adapted(average: Any, rank: int, input: Tensor, output_size: Any) -> Tensor:
    sizes = adaptive_lengths(input.shape[-rank:], output_size)
    if lacks_batch(input.ndim, rank):
        return average(input.unsqueeze(0), sizes).squeeze(0)
    return average(input, sizes)


def _norms(input: Tensor, power: float, window: _Window, ceil_mode: bool) -> Tensor:
    """torch scales a window that `ceil_mode` cuts short up to the kernel's area."""
    kernel, steps, _ = window
    if power == 0:
        raise ValueError("norm_type must not be 0")
    if math.isinf(power):
        largest, sign = max_pool1d if len(kernel) == 1 else max_pool2d, math.copysign(1, power)
        result: Tensor = largest(input.abs() * sign, kernel, steps, ceil_mode=ceil_mode) * sign
        return result
    totals = _averaged(input**power, window, ceil_mode, True, None) * area(kernel)
    # The root's slope at 0 is infinite, and torch's gradient there is 0.
    is_zero = ~totals.astype("bool")  # Paddle's `==` has a tolerance.
    roots = totals.masked_fill(is_zero, 1.0) ** (1 / power)
    return roots.masked_fill(is_zero, 0.0 if power > 0 else math.inf)
