"""Maths of one operand."""

from __future__ import annotations

import mindspore
from mindspore import Tensor, ops

from ._support.overwriting import overwrite
from ._support.promotion import COMPLEX, INTEGRAL, as_dtype, to_float
from ._support.reducing import widened


def abs(input: Tensor) -> Tensor:
    length = ops.abs(input)
    return ops.real(length) if input.dtype in COMPLEX else length


def bitwise_not(input: Tensor) -> Tensor:
    """Also for `~input`, which MindSpore takes as a logical not whatever the dtype."""
    return ops.logical_not(input) if input.dtype == mindspore.bool_ else ops.invert(input)


def round(input: Tensor, *, decimals: int = 0) -> Tensor:
    if decimals == 0:
        return ops.deepcopy(input) if input.dtype in INTEGRAL else ops.round(input)
    if input.dtype in INTEGRAL:
        raise TypeError("round takes decimals only for floats")
    # The CPU kernel takes no decimals.
    x = widened(input)
    scale = as_dtype(10.0 ** max(decimals, -decimals), x.dtype)
    rounded = ops.round(x * scale) / scale if decimals > 0 else ops.round(x / scale) * scale
    return as_dtype(rounded, input.dtype)


def floor(input: Tensor) -> Tensor:
    return ops.floor(input)


def isfinite(input: Tensor) -> Tensor:
    return ops.isfinite(input)


def sign(input: Tensor) -> Tensor:
    return ops.sign(input)


def cos(input: Tensor) -> Tensor:
    return ops.cos(to_float(input))


def exp(input: Tensor) -> Tensor:
    return ops.exp(to_float(input))


def exp_(input: Tensor) -> Tensor:
    return overwrite(input, exp(input))


def expm1(input: Tensor) -> Tensor:
    return ops.expm1(to_float(input))


def log(input: Tensor) -> Tensor:
    return ops.log(to_float(input))


def log2(input: Tensor) -> Tensor:
    return ops.log2(to_float(input))


def rsqrt(input: Tensor) -> Tensor:
    return ops.rsqrt(to_float(input))


def sigmoid(input: Tensor) -> Tensor:
    return ops.sigmoid(to_float(input))


def sin(input: Tensor) -> Tensor:
    return ops.sin(to_float(input))


def sqrt(input: Tensor) -> Tensor:
    return ops.sqrt(to_float(input))


def tanh(input: Tensor) -> Tensor:
    return ops.tanh(to_float(input))
