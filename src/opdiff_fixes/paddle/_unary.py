"""Maths of one operand."""

from __future__ import annotations

import paddle
from paddle import Tensor

from ._support.promotion import to_float


def abs(input: Tensor) -> Tensor:
    return paddle.abs(input)


def floor(input: Tensor) -> Tensor:
    return paddle.floor(input)


def isfinite(input: Tensor) -> Tensor:
    return paddle.isfinite(input)


def sign(input: Tensor) -> Tensor:
    return paddle.sign(input)


def round(input: Tensor, *, decimals: int = 0) -> Tensor:
    return paddle.round(input, decimals)


def cos(input: Tensor) -> Tensor:
    return paddle.cos(to_float(input))


def exp(input: Tensor) -> Tensor:
    return paddle.exp(to_float(input))


def expm1(input: Tensor) -> Tensor:
    return paddle.expm1(to_float(input))


def log(input: Tensor) -> Tensor:
    return paddle.log(to_float(input))


def log2(input: Tensor) -> Tensor:
    return paddle.log2(to_float(input))


def rsqrt(input: Tensor) -> Tensor:
    return paddle.rsqrt(to_float(input))


def sigmoid(input: Tensor) -> Tensor:
    return paddle.sigmoid(to_float(input))


def sin(input: Tensor) -> Tensor:
    return paddle.sin(to_float(input))


def sqrt(input: Tensor) -> Tensor:
    return paddle.sqrt(to_float(input))


def tanh(input: Tensor) -> Tensor:
    return paddle.tanh(to_float(input))
