"""Sums and means, whole and running."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._shared.reducing import Dims, axes_of, axis_of, count_of
from ._support.promotion import COMPLEX, FLOATING, INTEGRAL
from ._support.reducing import is_long, long_sum, scan_in_blocks, widened


def sum(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    axes = axes_of(dim, input.ndim)
    x = _terms(input, dtype)
    if x.dtype in INTEGRAL:
        # Paddle adds narrow integers up in their own dtype.
        wide = x if x.dtype == paddle.bool else x.astype(paddle.int64)
        return paddle.sum(wide, axes, keepdim=keepdim).astype(dtype or paddle.int64)
    if is_long(x, axes):
        return long_sum(x, axes, keepdim).astype(x.dtype)
    return paddle.sum(x, axes, keepdim=keepdim)


def mean(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    axes = axes_of(dim, input.ndim)
    x = _terms(input, dtype)
    if x.dtype in INTEGRAL:
        raise TypeError("mean needs a floating-point or complex input, or such a dtype")
    if is_long(x, axes):
        return (long_sum(x, axes, keepdim) / count_of(x.shape, axes)).astype(x.dtype)
    return paddle.mean(x, axes, keepdim)


def nansum(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    if input.dtype in INTEGRAL:
        return sum(input, dim, keepdim, dtype=dtype)
    x = widened(input)
    numbers = paddle.where(x.isnan(), paddle.zeros_like(x), x)
    return sum(numbers, dim, keepdim, dtype=dtype or input.dtype)


def nanmean(input: Tensor, dim: Dims = None, keepdim: bool = False, *, dtype: Any = None) -> Tensor:
    if input.dtype not in FLOATING and input.dtype not in COMPLEX:
        raise TypeError("nanmean needs a floating-point or complex input")
    x = _terms(input, dtype)
    total = nansum(widened(x), dim, keepdim)
    return (total / sum(~input.isnan(), dim, keepdim).astype(total.dtype)).astype(x.dtype)


def cumsum(input: Tensor, dim: int, *, dtype: Any = None) -> Tensor:
    axis = axis_of(dim, input.ndim)
    dtype = dtype or (paddle.int64 if input.dtype in INTEGRAL else input.dtype)
    x = widened(input.astype(dtype))
    if x.dtype == paddle.bool:
        x = x.astype(paddle.int64)
    if x.ndim and is_long(x, [axis]):
        return scan_in_blocks(x, axis, paddle.cumsum, paddle.add).astype(dtype)
    return paddle.cumsum(x, axis).astype(dtype)


def logcumsumexp(input: Tensor, dim: int) -> Tensor:
    axis = axis_of(dim, input.ndim)
    x = widened(input)
    if x.ndim and is_long(x, [axis]):
        return scan_in_blocks(x, axis, paddle.logcumsumexp, paddle.logaddexp).astype(input.dtype)
    return paddle.logcumsumexp(x, axis).astype(input.dtype)


def _terms(x: Tensor, dtype: Any) -> Tensor:
    """Torch casts before it adds."""
    return x if dtype is None else x.astype(dtype)
