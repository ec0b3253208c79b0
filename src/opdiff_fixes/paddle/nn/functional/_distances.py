"""Vectors of unit length, and what compares them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import paddle
from paddle import Tensor

from ...._shared.normalisation import is_constant_along
from ..._support.losses import paired
from ..._support.promotion import COMPLEX
from ..._support.reducing import widened


def normalize(
    input: Tensor, p: float = 2.0, dim: int | Sequence[int] = 1, eps: float = 1e-12
) -> Tensor:
    x = widened(input)
    lengths = _lengths(x.abs() if x.dtype in COMPLEX else x, p, dim)
    if p != 0 and x.dtype not in COMPLEX and _is_single(x, dim):
        # A vector of one element becomes its sign, whose gradient a quotient rounds badly.
        x, lengths = paddle.where(lengths < eps, x, x.detach()), lengths.detach()
    return (x / _at_least(lengths, eps).astype(x.dtype)).astype(input.dtype)


def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    # Paddle takes the lengths before it broadcasts, and bounds their product and not each.
    first, second = paired(x1, x2)
    one = _direction(widened(first), dim, eps, is_constant_along(x1.shape, dim, first.ndim))
    other = _direction(widened(second), dim, eps, is_constant_along(x2.shape, dim, first.ndim))
    return (one * other).sum(dim).astype(first.dtype)


def _direction(x: Tensor, dim: int, eps: float, is_constant: bool) -> Tensor:
    lengths = _lengths(x, 2, dim)
    # torch hides this bound from the gradient.
    bounded = lengths - lengths.detach() + eps
    direction = x / paddle.where(lengths < eps, bounded, lengths)
    if is_constant:
        # Only its sign counts, so its gradient is 0, of which a quotient would leave noise.
        return paddle.where(
            (lengths < eps).broadcast_to(direction.shape), direction, direction.detach()
        )
    return direction


def _is_single(x: Tensor, dim: int | Sequence[int]) -> bool:
    axes = dim if isinstance(dim, (tuple, list)) else (dim,)
    is_single = len(axes) > 0
    for axis in axes:
        is_single = is_single and is_constant_along(x.shape, axis, x.ndim)
    return is_single


def _at_least(x: Tensor, least: float) -> Tensor:
    return paddle.where(x < least, paddle.full_like(x, least), x)


def _lengths(x: Tensor, p: float, dim: int | Sequence[int]) -> Tensor:
    """The native norm adds an epsilon in its gradient, which shows for short vectors."""
    if p == 2:
        return _power((x * x).sum(dim, keepdim=True), 0.5)
    sizes = x.abs()
    if p == math.inf:
        return sizes.amax(dim, keepdim=True)
    if p == -math.inf:
        return sizes.amin(dim, keepdim=True)
    if p == 0:
        return (sizes > 0).astype(x.dtype).sum(dim, keepdim=True)
    return _power(_power(sizes, p).sum(dim, keepdim=True), 1 / p)


def _power(x: Tensor, exponent: float) -> Tensor:
    """With a gradient of 0 at 0."""
    if exponent < 0 or exponent >= 1:
        return x**exponent
    # Paddle's `==` takes anything below 1e-8 for 0.
    is_zero = x <= 0
    return (x.masked_fill(is_zero, 1) ** exponent).masked_fill(is_zero, 0)
