"""The greatest and least elements, and where they are."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, mint, ops

from .._shared.reducing import Dims, MinAndMax, ValuesAndIndices, axes_of, axis_of, reduced_shape
from ._support.promotion import as_dtype, promote
from ._support.reducing import comparable, is_empty
from ._support.results import named


def max(
    input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None
) -> Any:
    """The greatest element, those along `dim` with their indices, or the greater of two tensors."""
    return _extreme(input, dim, keepdim, other, mint.max, ops.maximum)


def min(
    input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None
) -> Any:
    """The least element, those along `dim` with their indices, or the lesser of two tensors."""
    return _extreme(input, dim, keepdim, other, mint.min, ops.minimum)


def amax(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    return as_dtype(ops.amax(comparable(input), axes_of(dim, input.ndim), keepdim), input.dtype)


def amin(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    return as_dtype(ops.amin(comparable(input), axes_of(dim, input.ndim), keepdim), input.dtype)


def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False) -> Any:
    if dim is not None:
        return named(MinAndMax, min(input, dim, keepdim)[0], max(input, dim, keepdim)[0])
    shape = (1,) * input.ndim if keepdim else ()
    return named(MinAndMax, min(input).reshape(shape), max(input).reshape(shape))


def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position(input, dim, keepdim, mint.max)


def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position(input, dim, keepdim, mint.min)


def _extreme(
    input: Tensor, dim: Any, keepdim: bool, other: Tensor | None, reduce: Any, choose: Any
) -> Any:
    if other is not None or isinstance(dim, Tensor):
        x, y = promote(input, dim if other is None else other)
        if is_empty(x) or is_empty(y):
            return x * y
        return as_dtype(choose(comparable(x), comparable(y)), x.dtype)
    if dim is None:
        if is_empty(input):
            raise ValueError("an empty tensor has no extreme")
        return as_dtype(reduce(comparable(input)), input.dtype)
    values, indices = _along(comparable(input), dim, keepdim, reduce)
    return named(ValuesAndIndices, as_dtype(values, input.dtype), indices)


def _along(x: Tensor, dim: int, keepdim: bool, reduce: Any) -> Any:
    axis = axis_of(dim, x.ndim)
    if not is_empty(x):
        return reduce(x, axis, keepdim)
    if x.shape[axis] == 0:
        raise ValueError("an empty axis has no extreme")
    shape = reduced_shape(x.shape, (axis,), keepdim)
    return x.reshape(shape), ops.zeros(shape, mindspore.int64)


def _position(input: Tensor, dim: int | None, keepdim: bool, reduce: Any) -> Tensor:
    x = comparable(input)
    if dim is not None:
        return _along(x, dim, keepdim, reduce)[1]
    index = _along(x.reshape(-1), 0, False, reduce)[1]
    return index.reshape((1,) * x.ndim) if keepdim else index
