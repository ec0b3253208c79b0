"""Comparisons and clamping, for tensors of any dtypes and for Python numbers."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from ._support.overwriting import apply_in_place
from ._support.promotion import COMPLEX, FLOATING, as_dtype, promote, result_dtype


def lt(input: Tensor, other: Any) -> Tensor:
    """Also for `input < other`."""
    x, y = promote(input, other)
    return x < y


def gt(input: Tensor, other: Any) -> Tensor:
    x, y = promote(input, other)
    return x > y


def ne(input: Tensor, other: Any) -> Tensor:
    x, y = promote(input, other)
    if x.dtype in COMPLEX:
        return ne(x.real(), y.real()) | ne(x.imag(), y.imag())
    # Paddle takes floats within 1e-8 as equal, but its tests of order have no tolerance.
    return ~((x <= y) & (x >= y)) if x.dtype in FLOATING else x != y


def equal(input: Tensor, other: Tensor) -> bool:
    """One verdict for the whole tensors, where `paddle.equal` gives one for each element."""
    return input.shape == other.shape and not ne(input, other).any()


def clamp(input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    bounds = _kernel_bounds(input, min, max)
    if bounds:
        return paddle.clip(input, bounds[0], bounds[1])
    dtype = result_dtype(*[operand for operand in (input, min, max) if operand is not None])
    x = input.astype(dtype)
    if min is not None:
        x = paddle.maximum(x, as_dtype(min, dtype))
    if max is not None:
        x = paddle.minimum(x, as_dtype(max, dtype))
    return x


def clamp_(input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    bounds = _kernel_bounds(input, min, max)
    if bounds and paddle.in_dynamic_mode():
        return input.clip_(bounds[0], bounds[1])
    return apply_in_place(clamp, input, min, max)


clip_ = clamp_


def _kernel_bounds(input: Tensor, min: Any, max: Any) -> tuple[float, ...]:
    """Empty unless `clip` takes them. Given only one, it would make infinity finite."""
    if min is None and max is None:
        raise ValueError("clamp needs min or max")
    low, high = -math.inf if min is None else min, math.inf if max is None else max
    are_numbers = isinstance(low, (int, float)) and isinstance(high, (int, float))
    is_taken = are_numbers and input.dtype in FLOATING and low <= high
    return (float(low), float(high)) if is_taken else ()
