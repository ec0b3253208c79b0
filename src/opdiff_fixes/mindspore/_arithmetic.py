"""Arithmetic with torch's type promotion, and in-place forms that do change their receiver."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, mint, ops

from ._support.overwriting import apply_in_place, overwrite
from ._support.promotion import (
    COMPLEX,
    HALF,
    INTEGRAL,
    as_dtype,
    is_number,
    promote,
    promote_to_float,
)


def add_(input: Tensor, other: Any, *, alpha: Any = 1) -> Tensor:
    x, y = _scaled_operands(input, other, alpha)
    return overwrite(input, x + y)


def sub_(input: Tensor, other: Any, *, alpha: Any = 1) -> Tensor:
    x, y = _scaled_operands(input, other, alpha)
    return overwrite(input, x - y)


def multiply(input: Any, other: Any) -> Tensor:
    if _is_float_and_number(input, other):
        return input * float(other)
    x, y = promote(input, other)
    return x * y


def mul_(input: Tensor, other: Any) -> Tensor:
    if is_number(other):
        return overwrite(input, multiply(input, other))
    return apply_in_place(multiply, input, other)


def div(input: Any, other: Any, *, rounding_mode: str | None = None) -> Tensor:
    return _quotient(input, other, rounding_mode)


def div_(input: Tensor, other: Any, *, rounding_mode: str | None = None) -> Tensor:
    if is_number(other):
        return overwrite(input, _quotient(input, other, rounding_mode))
    return apply_in_place(_quotient, input, other, rounding_mode)


def floor_divide_(input: Tensor, other: Any) -> Tensor:
    return div_(input, other, rounding_mode="floor")


def remainder_(input: Tensor, other: Any) -> Tensor:
    return apply_in_place(_remainder, input, other)


def _remainder(input: Tensor, other: Any) -> Tensor:
    return mint.remainder(*promote(input, other))


def pow(input: Any, exponent: Any) -> Tensor:
    if _is_float_and_number(input, exponent):
        return mint.pow(input, float(exponent))
    x, y = promote(input, exponent)
    if x.dtype in INTEGRAL and is_number(exponent) and exponent < 0:
        raise ValueError("integers cannot be raised to a negative integer power")
    return ops.pow(x, y)


def _is_float_and_number(input: Any, other: Any) -> bool:
    """MindSpore takes a number as a float32, which outranks a 0-d half and is short of float64."""
    if not isinstance(other, (int, float)) or is_number(input):
        return False
    return input.dtype in (mindspore.float32,) or (input.dtype in HALF and input.ndim > 0)


def _scaled_operands(input: Tensor, other: Any, alpha: Any) -> tuple[Tensor, Any]:
    if _is_float_and_number(input, other):
        return input, float(other * alpha)
    x, y = promote(input, other)
    if x.dtype in INTEGRAL and isinstance(alpha, float):
        raise TypeError("alpha must not be a float for integer operands")
    return x, y if alpha == 1 else y * as_dtype(alpha, y.dtype)


def _quotient(input: Any, other: Any, rounding_mode: str | None) -> Tensor:
    if rounding_mode is not None:
        x, y = promote(input, other)
        return ops.div(x, y, rounding_mode=rounding_mode)
    if _is_float_and_number(input, other):
        return input / float(other)
    x, y = promote_to_float(input, other)
    return _complex_quotient(x, y) if x.dtype in COMPLEX else ops.div(x, y)


def _complex_quotient(x: Tensor, y: Tensor) -> Tensor:
    # The kernel's gradient lacks a conjugate.
    a, b, c, d = ops.real(x), ops.imag(x), ops.real(y), ops.imag(y)
    square = c * c + d * d
    return ops.Complex()((a * c + b * d) / square, (b * c - a * d) / square)
