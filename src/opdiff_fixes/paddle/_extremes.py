"""The greatest and least elements, and where they are."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._shared.reducing import Dims, ValuesAndIndices, axes_of, axis_of, reduced_shape
from ._support.promotion import FLOATING, is_number, promote
from ._support.reducing import comparable

_Kernel = Callable[..., Tensor]


def max(
    input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None
) -> Any:
    """The greatest element, those along `dim` with their indices, or the greater of two tensors."""
    return _extreme(input, dim, keepdim, other, paddle.max, paddle.argmax, paddle.maximum)


def min(
    input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Tensor | None = None
) -> Any:
    """The least element, those along `dim` with their indices, or the lesser of two tensors."""
    return _extreme(input, dim, keepdim, other, paddle.min, paddle.argmin, paddle.minimum)


def amax(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    return _extreme_values(input, dim, keepdim, paddle.amax)


def amin(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    return _extreme_values(input, dim, keepdim, paddle.amin)


def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position(input, dim, keepdim, paddle.argmax)


def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    return _position(input, dim, keepdim, paddle.argmin)


def _extreme(
    input: Tensor,
    dim: Any,
    keepdim: bool,
    other: Tensor | None,
    reduce: _Kernel,
    locate: _Kernel,
    choose: _Kernel,
) -> Any:
    if other is not None or not (dim is None or is_number(dim)):
        x, y = promote(input, dim if other is None else other)
        return choose(comparable(x), comparable(y)).astype(x.dtype)
    x = comparable(input)
    if dim is None:
        return reduce(x).astype(input.dtype)
    axis = axis_of(dim, x.ndim)
    if x.ndim == 0:
        return ValuesAndIndices(input.clone(), paddle.zeros_like(x, paddle.int64))
    indices = locate(x, axis, keepdim=True)
    if x.dtype in FLOATING:
        # Paddle's search passes over NaN, where torch's ends at the first.
        is_nan = x.isnan()
        first_nan = paddle.argmax(is_nan.astype(paddle.uint8), axis, keepdim=True)
        has_nan = paddle.any(is_nan, axis, keepdim=True)
        indices = paddle.where(has_nan, first_nan, indices)
    values = paddle.take_along_axis(x, indices, axis, broadcast=False)
    if not keepdim:
        values, indices = values.squeeze(axis), indices.squeeze(axis)
    return ValuesAndIndices(values.astype(input.dtype), indices)


def _extreme_values(input: Tensor, dim: Dims, keepdim: bool, reduce: _Kernel) -> Tensor:
    axes = axes_of(dim, input.ndim)
    x = comparable(input)
    if x.ndim <= 4 or len(axes) in (1, x.ndim):
        return reduce(x, axes, keepdim).astype(input.dtype)
    # Above 4 dimensions, the gradient over several axes goes to the wrong elements.
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    rows = x.transpose([*kept, *axes]).flatten(len(kept))
    return reduce(rows, -1).reshape(reduced_shape(x.shape, axes, keepdim)).astype(input.dtype)


def _position(input: Tensor, dim: int | None, keepdim: bool, locate: _Kernel) -> Tensor:
    return locate(comparable(input), dim, keepdim=keepdim and input.ndim > 0)
