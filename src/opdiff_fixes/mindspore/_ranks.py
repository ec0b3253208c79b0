"""Sorting, and elements chosen by their rank."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, mint, ops

from .._shared.reducing import ValuesAndIndices, axis_of, check_k, reduced_shape
from ._support.promotion import INTEGRAL, as_dtype
from ._support.reducing import comparable, is_empty
from ._support.results import named


def sort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    """MindSpore's sort is always stable."""
    axis = axis_of(dim, input.ndim)
    if input.ndim == 0 or is_empty(input):
        return _unmoved(input.copy())
    x = comparable(input)
    if x.dtype in INTEGRAL:
        values, indices = ops.sort(x, axis, descending)
    else:
        indices = _order(x, axis, descending)
        values = ops.gather_d(x, axis, indices)
    return _result(values, indices, input)


def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    axis = axis_of(dim, input.ndim)
    if ops.isconstant(input.shape):
        check_k(k, input.shape[axis] if input.ndim else 1)
    if input.ndim == 0:
        return _unmoved(input.copy())
    if k == 0 or is_empty(input):
        shape = tuple([k if at == axis else input.shape[at] for at in range(input.ndim)])
        return _unmoved(ops.zeros(shape, input.dtype))
    x = comparable(input)
    if largest or x.dtype not in INTEGRAL:
        values, indices = ops.topk(x, k, axis, largest, sorted)
        return _result(values, indices, input)
    # MindSpore would negate the elements, which wraps around for some integers.
    values, indices = ops.topk(-1 - as_dtype(x, mindspore.int64), k, axis, True, sorted)
    return _result(-1 - values, indices, input)


def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """The lower of two middle elements. Along `dim`, it comes with its index."""
    return _median(input, dim, keepdim, False)


def nanmedian(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    return _median(input, dim, keepdim, True)


def _result(values: Tensor, indices: Tensor, input: Tensor) -> Any:
    values, indices = as_dtype(values, input.dtype), as_dtype(indices, mindspore.int64)
    return named(ValuesAndIndices, values, indices)


def _unmoved(values: Tensor) -> Any:
    return named(ValuesAndIndices, values, ops.zeros(values.shape, mindspore.int64))


def _order(x: Tensor, axis: int, descending: bool) -> Tensor:
    keys = ops.stop_gradient(x)
    if x.dtype not in INTEGRAL:
        # One NaN would leave the numbers around it out of order.
        keys = ops.masked_fill(keys, ops.isnan(keys), as_dtype(float("inf"), x.dtype))
    if x.dtype == mindspore.float64:
        # `sort` rounds its keys to float32.
        return ops.topk(keys, x.shape[axis], axis, descending)[1]
    return ops.sort(keys, axis, descending)[1]


def _median(input: Tensor, dim: int | None, keepdim: bool, skips_nan: bool) -> Any:
    if dim is None and is_empty(input):
        return as_dtype(float("nan"), input.dtype)
    axis = 0 if dim is None else axis_of(dim, input.ndim)
    shape = () if dim is None else reduced_shape(input.shape, (axis,), keepdim)
    x = comparable(input.reshape(-1) if dim is None or input.ndim == 0 else input)
    if x.shape[axis] == 0:
        raise ValueError("an empty axis has no median")
    if is_empty(x):
        return _unmoved(input.reshape(shape))
    indices = _middle(x, axis, skips_nan)
    found = _result(ops.gather_d(x, axis, indices).reshape(shape), indices.reshape(shape), input)
    return found[0] if dim is None else found


def _middle(x: Tensor, axis: int, skips_nan: bool) -> Tensor:
    """By sorting, since MindSpore's `median` crashes on elements that lie close together."""
    order = ops.cast(_order(x, axis, False), mindspore.int64)
    middle = ops.narrow(order, axis, (x.shape[axis] - 1) // 2, 1)
    if x.dtype in INTEGRAL:
        return middle
    is_nan = ops.cast(ops.isnan(x), mindspore.int32)
    if skips_nan:
        last = ops.maximum(x.shape[axis] - 1 - ops.sum(is_nan, axis, True), 0)
        return ops.gather_d(order, axis, last // 2)
    has_nan, first_nan = mint.max(is_nan, axis, True)
    return ops.select(has_nan > 0, first_nan, middle)
