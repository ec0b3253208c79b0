"""Vectors of unit length, and what compares them."""

from __future__ import annotations

import math
from collections.abc import Sequence

from mindspore import Tensor, ops

from ...._shared.normalisation import is_constant_along
from ..._support.losses import zero_unless
from ..._support.promotion import COMPLEX, as_dtype, promote
from ..._support.reducing import is_empty, widened


def normalize(
    input: Tensor, p: float = 2.0, dim: int | Sequence[int] = 1, eps: float = 1e-12
) -> Tensor:
    if is_empty(input):
        return input.copy()
    x = widened(input)
    lengths = _lengths(ops.abs(x) if x.dtype in COMPLEX else x, p, dim)
    if lengths.shape == x.shape and p != 0 and x.dtype not in COMPLEX:
        # A vector of one element becomes its sign, whose gradient a quotient rounds badly.
        x = ops.select(lengths < eps, x, ops.stop_gradient(x))
        lengths = ops.stop_gradient(lengths)
    bounded = ops.masked_fill(lengths, lengths < eps, as_dtype(eps, lengths.dtype))
    return as_dtype(x / as_dtype(bounded, x.dtype), input.dtype)


def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    first, second = promote(x1, x2)
    if first.shape != second.shape:
        # MindSpore takes the lengths before it broadcasts.
        first, second = first + ops.zeros_like(second), second + ops.zeros_like(first)
    if is_empty(first):
        axis = dim % first.ndim
        return ops.zeros(first.shape[:axis] + first.shape[axis + 1 :], first.dtype)
    one = _direction(widened(first), dim, eps, is_constant_along(x1.shape, dim, first.ndim))
    other = _direction(widened(second), dim, eps, is_constant_along(x2.shape, dim, first.ndim))
    return as_dtype((one * other).sum(dim), first.dtype)


def _direction(x: Tensor, dim: int, eps: float, is_constant: bool) -> Tensor:
    lengths = _lengths(x, 2, dim)
    # torch hides this bound from the gradient.
    bounded = lengths - ops.stop_gradient(lengths) + eps
    direction = x / ops.select(lengths < eps, bounded, lengths)
    if is_constant:
        # Only its sign counts, so its gradient is 0, of which a quotient would leave noise.
        return ops.where(lengths < eps, direction, ops.stop_gradient(direction))
    return direction


def _lengths(x: Tensor, p: float, dim: int | Sequence[int]) -> Tensor:
    axes = tuple(dim) if isinstance(dim, (tuple, list)) else (dim,)
    axes = axes if x.ndim else ()
    if p == 2:
        return _power((x * x).sum(axes, keepdims=True), 0.5)
    sizes = ops.abs(x)
    if p == math.inf:
        return ops.amax(sizes, axes, True)
    if p == -math.inf:
        return ops.amin(sizes, axes, True)
    if p == 0:
        return ops.cast(sizes != 0, x.dtype).sum(axes, keepdims=True)
    return _power(_power(sizes, p).sum(axes, keepdims=True), 1 / p)


def _power(x: Tensor, exponent: float) -> Tensor:
    """With a gradient of 0 at 0."""
    if exponent < 0 or exponent >= 1:
        return x ** as_dtype(exponent, x.dtype)
    is_positive = x != 0
    base = ops.select(is_positive, x, ops.ones_like(x))
    return zero_unless(is_positive, ops.sqrt(base) if exponent == 0.5 else base**exponent)
