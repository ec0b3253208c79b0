"""Replacing elements by a mask or condition."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._shared.sizes import axis_of, resized
from ._support.promotion import as_dtype, promote
from ._support.writing import is_tracked, overwrite


def where(condition: Tensor, input: Any = None, other: Any = None) -> Any:
    if input is None and other is None:
        return paddle.where(condition if condition.ndim else condition.reshape([1]))
    return paddle.where(condition, *promote(input, other))


def masked_fill(input: Tensor, mask: Tensor, value: Any) -> Tensor:
    value = as_dtype(value, input.dtype)
    if is_tracked(value):
        # Paddle's `masked_fill` gives the value a gradient of 0.
        return paddle.where(mask, value, input)
    return paddle.masked_fill(input, mask, value)


def masked_fill_(input: Tensor, mask: Tensor, value: Any) -> Tensor:
    value = as_dtype(value, input.dtype)
    if is_tracked(value) or not paddle.in_dynamic_mode():
        return overwrite(input, masked_fill(input.clone(), mask, value))
    return paddle.masked_fill_(input, mask, value)


def index_fill(input: Tensor, dim: int, index: Tensor, value: Any) -> Tensor:
    """Paddle's counts the value's gradient again for each repeat of a position."""
    return masked_fill(input, _slices(input, dim, index), value)


def index_fill_(input: Tensor, dim: int, index: Tensor, value: Any) -> Tensor:
    return masked_fill_(input, _slices(input, dim, index), value)


def _slices(x: Tensor, dim: int, index: Tensor) -> Tensor:
    """A mask of the slices that the index names."""
    axis = axis_of(dim, x.ndim)
    length = x.shape[axis] if x.ndim else 1
    hits = paddle.zeros([length], paddle.int64)
    if 0 not in index.shape:
        # `index_select` checks the positions and wraps negative ones.
        positions = paddle.index_select(paddle.arange(length), index.flatten())
        hits = paddle.scatter(hits, positions, paddle.ones_like(positions))
    shape = resized([1] * x.ndim, axis, [length]) if x.ndim else ()
    return hits.astype(paddle.bool).reshape(shape)
