"""What losses share. They compute in at least single precision, and round once."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .promotion import as_dtype


def total(x: Tensor) -> Tensor:
    if 0 in x.shape:
        # The native sum of nothing is uninitialised memory.
        return ops.zeros((), x.dtype)
    return x.sum()


def reduced(losses: Tensor, reduction: str, dtype: Any) -> Tensor:
    if reduction == "sum":
        losses = total(losses)
    elif reduction == "mean":
        losses = total(losses) * float("nan") if 0 in losses.shape else losses.mean()
    return as_dtype(losses, dtype)


def zero_unless(kept: Tensor, x: Tensor) -> Tensor:
    """A product with the mask would turn an infinity into NaN."""
    return ops.select(kept, x, ops.zeros_like(x))
