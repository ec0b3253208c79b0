"""Evenly spaced numbers."""

from __future__ import annotations

from typing import Any

import mindspore
import numpy as np
from mindspore import Tensor, mint, ops

from .._shared.sizes import series_length
from ._support.making import placed
from ._support.promotion import INTEGRAL, as_dtype

_length = ops.constexpr(series_length)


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
        series = ops.range(_whole(start), _whole(end), _whole(step))
    else:
        series = _stepped(start, step, _length(float(start), float(end), float(step)), dtype)
    return placed(series if dtype is None else as_dtype(series, dtype), device, requires_grad)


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
    count = _length(float(start), float(end), float(step), True)
    if dtype in INTEGRAL:
        series = ops.range(0, count, 1) * int(step) + int(start)
    else:
        series = _stepped(start, step, count, dtype)
    return placed(series if dtype is None else as_dtype(series, dtype), device, requires_grad)


def linspace(
    start: Any,
    end: Any,
    steps: int,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
) -> Tensor:
    if steps == 0:
        return placed(mint.zeros((0,), dtype=dtype), device, requires_grad)
    if dtype in INTEGRAL:
        # Torch cuts the ends to integers first.
        start, end = int(start), int(end)
    wide = _wide(dtype)
    series = ops.linspace(as_dtype(start, wide), as_dtype(end, wide), steps)
    return placed(series if dtype is None else as_dtype(series, dtype), device, requires_grad)


def _is_whole(bound: Any) -> bool:
    return (
        bound.dtype in INTEGRAL
        if isinstance(bound, Tensor)
        else isinstance(bound, (int, np.integer))
    )


def _whole(bound: Any) -> Any:
    return bound if isinstance(bound, int) else int(bound)


def _wide(dtype: Any) -> Any:
    return mindspore.float64 if dtype == mindspore.float64 else mindspore.float32


def _stepped(start: Any, step: Any, count: int, dtype: Any) -> Tensor:
    """The length is torch's only if it is worked out in Python's floats."""
    wide = _wide(dtype)
    counted = ops.cast(ops.range(0, count, 1), wide)
    return counted * as_dtype(step, wide) + as_dtype(start, wide)
