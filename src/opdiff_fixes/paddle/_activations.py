"""The activations that torch has at its top level."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._shared.activations import check_slopes
from ._support.promotion import FLOATING
from ._support.reducing import widened


def softmax(input: Tensor, dim: int, dtype: Any = None) -> Tensor:
    return paddle.nn.functional.softmax(input if dtype is None else input.astype(dtype), dim)


def log_softmax(input: Tensor, dim: int, dtype: Any = None) -> Tensor:
    """Paddle's CPU kernel never falls more than 64 below the largest element, even if masked."""
    x = input if dtype is None else input.astype(dtype)
    if x.dtype not in FLOATING:
        raise TypeError(f"log_softmax takes floats, not {x.dtype}")
    if 0 in x.shape:
        return x.clone()
    wide = widened(x)
    shifted = wide - paddle.max(wide.detach(), dim, keepdim=True)
    return (shifted - shifted.exp().sum(dim, keepdim=True).log()).astype(x.dtype)


def rrelu(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False
) -> Tensor:
    check_slopes(lower, upper)
    if not training:
        return paddle.nn.functional.leaky_relu(input, (lower + upper) / 2)
    slopes = paddle.rand_like(input, dtype=paddle.float32) * (upper - lower) + lower
    return paddle.where(input > 0, input, input * slopes.astype(input.dtype))
