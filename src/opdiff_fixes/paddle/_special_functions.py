"""Special functions, and the neighbouring float."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .._shared import special
from ._support.overwriting import apply_in_place
from ._support.promotion import promote, promote_to_float, to_float
from ._support.reducing import widened


def sinc(input: Tensor) -> Tensor:
    x = to_float(input)
    return special.sinc(paddle, widened(x)).astype(x.dtype)


def sinc_(input: Tensor) -> Tensor:
    return apply_in_place(sinc, input)


def igamma(input: Tensor, other: Tensor) -> Tensor:
    return _incomplete_gamma(input, other, True)


def igamma_(input: Tensor, other: Tensor) -> Tensor:
    return apply_in_place(igamma, input, other)


def igammac(input: Tensor, other: Tensor) -> Tensor:
    return _incomplete_gamma(input, other, False)


def igammac_(input: Tensor, other: Tensor) -> Tensor:
    return apply_in_place(igammac, input, other)


def nextafter(input: Tensor, other: Tensor) -> Tensor:
    x, y = promote(input, other)
    neighbour = paddle.nextafter(x.detach(), y.detach())
    if x.stop_gradient:
        return neighbour
    # The kernel has no gradient. One step is exact, so adding it gives the same value.
    step = neighbour - x.detach()
    return paddle.where(step.isfinite() & ((x < y) | (x > y)), x + step, neighbour)


def _incomplete_gamma(input: Tensor, other: Tensor, is_lower: bool) -> Tensor:
    """Paddle's kernel does not broadcast, and is wrong at 0. As in torch, `input` is constant."""
    first, second = promote_to_float(input.detach(), other)
    is_regular, a, x = special.gamma_operands(paddle, widened(first), widened(second))
    limit = special.gamma_limit(paddle, widened(first), widened(second))
    value = paddle.gammaincc(a, x)
    if is_lower:
        value = special.small_lower_gamma(paddle, a, x, 1 - value)
    elif x.dtype == paddle.float32:
        value = special.small_upper_gamma(paddle, a, x, value)
    return paddle.where(is_regular, value, limit if is_lower else 1 - limit).astype(first.dtype)
