"""Norms of vectors."""

from __future__ import annotations

import math
from typing import Any

import mindspore
from mindspore import Tensor, ops

from ..._shared.reducing import axes_of, reduced_shape
from .._support.promotion import COMPLEX, FLOATING, HALF, as_dtype
from .._support.reducing import is_empty


def vector_norm(
    input: Tensor, ord: float = 2, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Tensor:
    x = input if dtype is None else input.astype(dtype)
    if x.dtype in COMPLEX:
        x = _power(ops.square(ops.real(x)) + ops.square(ops.imag(x)), 0.5)
    if x.dtype not in FLOATING:
        raise TypeError(f"a norm needs a float or complex tensor, not {x.dtype}")
    axes = axes_of(dim, x.ndim)
    if ord >= 0 and is_empty(x):
        return ops.zeros(reduced_shape(x.shape, axes, keepdim), x.dtype)
    if not axes:
        return _norm(x.reshape(1), ord, (0,), False)
    if x.dtype in HALF:
        return _norm(x.astype(mindspore.float32), ord, axes, keepdim).astype(x.dtype)
    return _norm(x, ord, axes, keepdim)


def _norm(x: Tensor, order: float, axes: tuple[int, ...], keepdim: bool) -> Tensor:
    if order == 2:
        return _power(ops.sum(ops.square(x), axes, keepdim), 0.5)
    if order == 0:
        return ops.sum((x != 0).astype(x.dtype), axes, keepdim)
    sizes = ops.abs(x)
    if order == 1:
        return ops.sum(sizes, axes, keepdim)
    if order == math.inf:
        return ops.amax(sizes, axes, keepdim)
    if order == -math.inf:
        return ops.amin(sizes, axes, keepdim)
    return _power(ops.sum(_power(sizes, order), axes, keepdim), 1 / order)


def _power(base: Tensor, exponent: float) -> Tensor:
    """At 0 its gradient is 0, as that of torch's norms. MindSpore's is NaN."""
    is_zero = base == 0
    safe = ops.where(is_zero, as_dtype(1, base.dtype), base)
    result = ops.sqrt(safe) if exponent == 0.5 else ops.pow(safe, as_dtype(exponent, base.dtype))
    return ops.where(is_zero, as_dtype(0 if exponent > 0 else math.inf, base.dtype), result)
