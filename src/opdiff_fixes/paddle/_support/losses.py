"""What losses share. They compute in at least single precision, and round once."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .promotion import HALF


def widened(x: Tensor) -> Tensor:
    return x.astype("float32") if x.dtype in HALF else x


def reduced(losses: Tensor, reduction: str, dtype: Any) -> Tensor:
    if reduction != "none":
        losses = losses.mean() if reduction == "mean" else losses.sum()
    return losses.astype(dtype)


def zero_unless(kept: Tensor, x: Tensor) -> Tensor:
    """A product with the mask would turn an infinity into NaN."""
    return paddle.where(kept, x, paddle.zeros_like(x))
