"""Arithmetic on tensors of any dtypes and on Python numbers, with torch's type promotion."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from ._support.overwriting import apply_in_place, store
from ._support.promotion import (
    COMPLEX,
    FLOATING,
    INTEGRAL,
    as_dtype,
    is_number,
    promote,
    promote_to_float,
)


def add(input: Any, other: Any, *, alpha: Any = 1) -> Tensor:
    """Also for `input + other`, which in Paddle refuses to mix integers with another dtype."""
    if _is_float_and_number(input, other):
        return input + float(other * alpha)
    x, y = promote(input, other)
    if x.dtype in INTEGRAL and isinstance(alpha, float):
        raise TypeError("alpha must not be a float for integer operands")
    return x + y if alpha == 1 else x + y * as_dtype(alpha, y.dtype)


def add_(input: Tensor, other: Any, *, alpha: Any = 1) -> Tensor:
    if paddle.in_dynamic_mode() and _is_float_and_number(input, other):
        return input.scale_(1.0, float(other * alpha))
    if _has_in_place_kernel(input, other):
        return input.add_(other, alpha=alpha)
    return store(input, add(input, other, alpha=alpha))


def mul(input: Any, other: Any) -> Tensor:
    """Also for `input * other`."""
    if _is_float_and_number(input, other):
        return input * float(other)
    x, y = promote(input, other)
    return x * y


multiply = mul


def mul_(input: Tensor, other: Any) -> Tensor:
    if paddle.in_dynamic_mode() and _is_float_and_number(input, other):
        return input.scale_(float(other))
    if _has_in_place_kernel(input, other):
        return input.multiply_(other)
    return apply_in_place(mul, input, other)


def div(input: Any, other: Any, *, rounding_mode: str | None = None) -> Tensor:
    return _quotient(input, other, rounding_mode)


def div_(input: Tensor, other: Any, *, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode is None and _is_float_and_number(input, other) and other != 0:
        return mul_(input, 1 / other)
    return apply_in_place(_quotient, input, other, rounding_mode)


divide_ = div_


def pow(input: Any, exponent: Any) -> Tensor:
    # The kernel for a number holds it as a float32.
    if _is_float_and_number(input, exponent) and input.dtype != paddle.float64:
        return paddle.pow(input, float(exponent))
    x, y = promote(input, exponent)
    if x.dtype in INTEGRAL and is_number(exponent):
        if exponent < 0:
            raise ValueError("integers cannot be raised to a negative integer power")
        # This kernel is exact beyond 2**53.
        return paddle.pow(x, int(exponent))
    return _complex_power(x, y) if x.dtype in COMPLEX else paddle.pow(x, y)


def remainder(input: Any, other: Any) -> Tensor:
    x, y = _division_operands(input, other)
    return paddle.remainder(x, y)


def fmod(input: Tensor, other: Any) -> Tensor:
    """The remainder with the sign of `input`. Paddle's `mod` has that of `other`."""
    x, y = promote(input, other)
    if x.dtype in INTEGRAL:
        rest = remainder(x, y)
        return rest - y * ((rest != 0) & ((x < 0) != (y < 0))).astype(x.dtype)
    sign = 1 - 2 * (x < 0).astype(x.dtype)
    return sign * paddle.remainder(x * sign, y.abs())


def fmod_(input: Tensor, other: Any) -> Tensor:
    return apply_in_place(fmod, input, other)


def lerp(input: Tensor, end: Tensor, weight: Any) -> Tensor:
    if is_number(weight):
        return paddle.lerp(input, end, as_dtype(weight, input.dtype))
    # The kernel gives `weight` no gradient. Measuring from the nearer end keeps both ends exact.
    span = end - input
    return paddle.where(weight.abs() < 0.5, input + weight * span, end - (1 - weight) * span)


def lerp_(input: Tensor, end: Tensor, weight: Any) -> Tensor:
    return apply_in_place(lerp, input, end, weight)


def bitwise_and(input: Any, other: Any) -> Tensor:
    """Also for `input & other`."""
    x, y = promote(input, other)
    return paddle.bitwise_and(x, y)


def _is_float_and_number(input: Any, other: Any) -> bool:
    return isinstance(other, (int, float)) and not is_number(input) and input.dtype in FLOATING


def _has_in_place_kernel(input: Tensor, other: Any) -> bool:
    is_alike = not is_number(other) and other.dtype == input.dtype
    return is_alike and input.dtype in FLOATING and paddle.in_dynamic_mode()


def _quotient(input: Any, other: Any, rounding_mode: str | None) -> Tensor:
    if rounding_mode is not None:
        x, y = _division_operands(input, other)
        return paddle.divide(x, y, rounding_mode=rounding_mode)
    if _is_float_and_number(input, other) and other != 0:
        return input / float(other)
    x, y = promote_to_float(input, other)
    return x / y


def _complex_power(x: Tensor, y: Tensor) -> Tensor:
    # The kernel's gradient lacks a conjugate.
    is_zero = x.abs() == 0
    power = paddle.exp(y * paddle.where(is_zero, paddle.ones_like(x), x).log())
    return paddle.where(is_zero, paddle.pow(x.detach(), y.detach()), power)


def _division_operands(input: Any, other: Any) -> tuple[Tensor, Tensor]:
    """The kernels kill the process for the lowest integer by -1, and for a 0 in a larger `y`."""
    x, y = promote(input, other)
    if x.dtype in INTEGRAL and y.ndim > x.ndim:
        x, y = paddle.broadcast_tensors([x, y])
    if x.dtype not in (paddle.int32, paddle.int64) or (is_number(other) and other != -1):
        return x, y
    sign = 1 - 2 * (y == -1).astype(y.dtype)
    return x * sign, y * sign
