"""Sums and means, and running sums and products."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, ops

from .._shared.reducing import Dims, axes_of, axis_of, count_of, reduced_shape
from ._support.promotion import COMPLEX, INTEGRAL, as_dtype
from ._support.reducing import (
    comparable,
    cumsum_in_blocks,
    divided,
    is_empty,
    is_long,
    long_sum,
    widened,
)


def sum(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    axes = axes_of(dim, input.ndim)
    dtype = _result_dtype(input, dtype)
    if is_empty(input):
        return ops.zeros(reduced_shape(input.shape, axes, keepdim), dtype)
    x = comparable(as_dtype(input, dtype))
    if _loses_digits(x, axes):
        return as_dtype(long_sum(x, axes, keepdim), dtype)
    return as_dtype(ops.sum(x, axes, keepdim), dtype)


def mean(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    axes = axes_of(dim, input.ndim)
    dtype = _result_dtype(input, dtype)
    if dtype in INTEGRAL:
        raise TypeError("mean needs a floating-point or complex input, or such a dtype")
    if is_empty(input):
        shape = reduced_shape(input.shape, axes, keepdim)
        return ops.cast(ops.full(shape, float("nan"), dtype=mindspore.float32), dtype)
    x = comparable(as_dtype(input, dtype))
    if _loses_digits(x, axes):
        return as_dtype(divided(long_sum(x, axes, keepdim), count_of(x.shape, axes)), dtype)
    return as_dtype(ops.mean(x, axes, keepdim), dtype)


def nansum(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    if input.dtype in INTEGRAL or is_empty(input):
        return sum(input, dim, keepdim, dtype=dtype)
    x = comparable(input)
    numbers = ops.select(_is_nan(x), ops.zeros_like(x), x)
    return sum(numbers, dim, keepdim, dtype=_result_dtype(input, dtype))


def nanmean(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    if input.dtype in INTEGRAL:
        raise TypeError("nanmean needs a floating-point or complex input")
    if is_empty(input):
        return mean(input, dim, keepdim, dtype=dtype)
    dtype = _result_dtype(input, dtype)
    x = widened(as_dtype(input, dtype))
    count = sum(ops.logical_not(_is_nan(x)), dim, keepdim)
    return as_dtype(nansum(x, dim, keepdim) / ops.cast(count, x.dtype), dtype)


def cumsum(input: Tensor, dim: int, *, dtype: Any = None) -> Tensor:
    return _running(input, dim, dtype, _cumsum)


def cumprod(input: Tensor, dim: int, *, dtype: Any = None) -> Tensor:
    return _running(input, dim, dtype, ops.cumprod)


def _result_dtype(x: Tensor, dtype: Any) -> Any:
    if dtype is not None:
        return dtype
    return mindspore.int64 if x.dtype in INTEGRAL else x.dtype


def _loses_digits(x: Tensor, axes: tuple[int, ...]) -> bool:
    """The kernel for all axes is accurate."""
    return len(axes) < x.ndim and is_long(x, axes)


def _is_nan(x: Tensor) -> Tensor:
    return ops.not_equal(x, x) if x.dtype in COMPLEX else ops.isnan(x)


def _running(input: Tensor, dim: int, dtype: Any, scan: Any) -> Tensor:
    axis = axis_of(dim, input.ndim)
    dtype = _result_dtype(input, dtype)
    x = as_dtype(input, dtype)
    if is_empty(x):
        return x
    # MindSpore would round every partial result to 16 bits.
    x = comparable(widened(x))
    return as_dtype(scan(x, axis) if x.ndim else scan(x.reshape(1), 0).reshape(()), dtype)


def _cumsum(x: Tensor, axis: int) -> Tensor:
    return cumsum_in_blocks(x, axis) if is_long(x, (axis,)) else ops.cumsum(x, axis)
