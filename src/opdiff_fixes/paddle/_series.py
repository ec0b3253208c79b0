"""Evenly spaced numbers."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._shared.sizes import series_length
from ._support.promotion import INTEGRAL, default_float, is_number


def arange(
    start: Any = 0,
    end: Any = None,
    step: Any = 1,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    if end is None:
        start, end = 0, start
    if _is_whole(start) and _is_whole(end) and _is_whole(step):
        if is_number(start) and is_number(end) and is_number(step):
            series_length(start, end, step)
        series = paddle.arange(start, end, step, paddle.int64, device=device)
        return _finished(series, dtype, requires_grad)
    count = series_length(float(start), float(end), float(step))
    return _finished(_stepped(start, step, count, dtype, device), dtype, requires_grad)


def range(
    start: Any,
    end: Any,
    step: Any = 1,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    """Unlike `arange`, it includes `end`."""
    count = series_length(float(start), float(end), float(step), inclusive=True)
    if dtype in INTEGRAL:
        series = int(start) + int(step) * paddle.arange(count, device=device)
    else:
        series = _stepped(start, step, count, dtype, device)
    return _finished(series, dtype, requires_grad)


def linspace(
    start: Any,
    end: Any,
    steps: int,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    return paddle.linspace(start, end, steps, dtype, device=device, requires_grad=requires_grad)


def _is_whole(bound: Any) -> bool:
    return isinstance(bound, (int, np.integer)) if is_number(bound) else bound.dtype in INTEGRAL


def _stepped(start: Any, step: Any, count: int, dtype: Any, device: Any) -> Tensor:
    """Paddle adds the step again and again, so that its rounding piles up."""
    dtype = default_float() if dtype is None else dtype
    wide = paddle.float64 if dtype == paddle.float64 else paddle.float32
    counted = paddle.arange(count, device=device).astype(wide)
    return paddle.scale(counted, float(step), float(start)).astype(dtype)


def _finished(series: Tensor, dtype: Any, requires_grad: bool) -> Tensor:
    series = series if dtype is None else series.astype(dtype)
    series.stop_gradient = not requires_grad
    return series
