"""What losses share. They compute in at least single precision, and round once."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .promotion import promote
from .reducing import known_shape


def reduced(losses: Tensor, reduction: str, dtype: Any) -> Tensor:
    if reduction != "none":
        # The kernel for a mean keeps one running sum, which loses digits.
        total = losses.sum()
        losses = total / losses.numel().astype(total.dtype) if reduction == "mean" else total
    return losses.astype(dtype)


def paired(one: Tensor, other: Tensor) -> tuple[Tensor, ...]:
    """Of one shape and dtype. As in torch, a 0-d operand counts in full towards the dtype."""
    if known_shape(one) != known_shape(other):
        # The gradient of `broadcast_tensors` crashes if only one of them wants it.
        shape = paddle.shape(one.detach().astype("bool") & other.detach().astype("bool"))
        one, other = one.broadcast_to(shape), other.broadcast_to(shape)
    return promote(one, other)


def zero_unless(kept: Tensor, x: Tensor) -> Tensor:
    """A product with the mask would turn an infinity into NaN."""
    return paddle.where(kept, x, paddle.zeros_like(x))
