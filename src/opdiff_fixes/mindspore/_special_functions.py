"""Special functions, polar coordinates and the neighbouring float."""

from __future__ import annotations

import math
from typing import Any

import mindspore
from mindspore import Tensor, ops

from .._shared import special
from ._support.overwriting import apply_in_place
from ._support.promotion import COMPLEX, as_dtype, promote, promote_to_float, to_float
from ._support.reducing import widened


def sinc(input: Tensor) -> Tensor:
    x = to_float(input)
    return ops.sinc(x) if x.dtype in COMPLEX else as_dtype(special.sinc(ops, widened(x)), x.dtype)


def erfinv(input: Tensor) -> Tensor:
    """The kernel loses digits above 0.99, and never exceeds 2.44."""
    given = to_float(input)
    x = widened(given)
    size = ops.abs(x)
    is_tail = (size > 0.9) & (size < 1)
    rest = ops.where(is_tail, 1 - size, ops.full_like(x, 0.1))
    # The first terms of the expansion at 1, and then Halley's steps on erfc.
    logarithm = -ops.log(rest)
    tail = ops.sqrt(logarithm - 0.5 * ops.log(math.pi * logarithm))
    for _ in range(3 if x.dtype == mindspore.float64 else 2):
        step = (ops.erfc(tail) - rest) * ops.exp(tail * tail) * (math.sqrt(math.pi) / 2)
        tail = tail + step / (1 - tail * step)
    return as_dtype(ops.where(is_tail, ops.sign(x) * tail, ops.erfinv(x)), given.dtype)


def erfinv_(input: Tensor) -> Tensor:
    return apply_in_place(erfinv, input)


def xlogy(input: Any, other: Any) -> Tensor:
    x, y = promote_to_float(input, other)
    # The kernel gives NaN for 0 times a logarithm that is not finite.
    is_void = (x == 0) & ((y <= 0) | ops.isinf(y))
    return ops.xlogy(x, ops.where(is_void, ops.ones_like(y), y))


def logaddexp2(input: Tensor, other: Tensor) -> Tensor:
    x, y = promote_to_float(input, other)
    return ops.logaddexp2(x, y)


def igamma(input: Tensor, other: Tensor) -> Tensor:
    return _incomplete_gamma(input, other, True)


def igammac(input: Tensor, other: Tensor) -> Tensor:
    return _incomplete_gamma(input, other, False)


def polar(abs: Tensor, angle: Tensor) -> Tensor:
    # The kernel does not broadcast.
    return ops.polar(abs + ops.zeros_like(angle), angle + ops.zeros_like(abs))


def nextafter(input: Tensor, other: Tensor) -> Tensor:
    """MindSpore's CPU kernel neither broadcasts nor moves a float32.

    A step of just over half the spacing rounds to the neighbour. In the two lowest binades of
    normal numbers it may round to the float after that.
    """
    x, y = promote(input, other)
    half_spacing, least, largest = _limits(x.dtype)
    start, goal = ops.stop_gradient(x), ops.stop_gradient(y)
    is_finite = ops.isfinite(start)
    size = ops.where(is_finite, ops.abs(start), ops.zeros_like(start))
    step = size * as_dtype(half_spacing, x.dtype) + as_dtype(least, x.dtype)
    moved = x + ops.where(goal > start, step, -step)
    moved = ops.where(is_finite, moved, ops.sign(start) * as_dtype(largest, x.dtype))
    return ops.where(
        (goal > start) | (goal < start), moved, ops.where(start == goal, goal, x + goal)
    )


@ops.constexpr
def _limits(dtype: Any) -> tuple[float, float, float]:
    digits, top = {
        mindspore.float16: (11, 15),
        mindspore.bfloat16: (8, 127),
        mindspore.float32: (24, 127),
        mindspore.float64: (53, 1023),
    }[dtype]
    epsilon = 2.0 ** (1 - digits)
    return epsilon / 2 * (1 + epsilon), 2.0 ** (1 - top) * epsilon, 2.0**top * (2 - epsilon)


def _incomplete_gamma(input: Tensor, other: Tensor, is_lower: bool) -> Tensor:
    """The kernels give NaN where an operand is 0 or infinite."""
    first, second = promote_to_float(input, other)
    is_regular, a, x = special.gamma_operands(ops, widened(first), widened(second))
    limit = special.gamma_limit(ops, widened(first), widened(second))
    value = ops.igamma(a, x) if is_lower else ops.igammac(a, x)
    if not is_lower and x.dtype == mindspore.float32:
        value = special.small_upper_gamma(ops, a, x, value)
    return as_dtype(ops.where(is_regular, value, limit if is_lower else 1 - limit), first.dtype)
