"""Padding."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral

import paddle
from paddle import Tensor
from paddle.compat.nn import functional as compat

from ...._shared.padding import check_amounts, kept


def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None
) -> Tensor:
    check_amounts(input.ndim, pad, mode, value)
    if mode in ("constant", "circular") and _crops(pad):
        # Paddle refuses some negative amounts, and wraps around before it crops.
        input, pad = _cropped(input, pad), [max(amount, 0) for amount in pad]
    fill = 0.0 if value is None else value
    if input.dtype in (paddle.bool, paddle.uint8, paddle.int8, paddle.int16):
        # These have no kernel.
        return compat.pad(input.astype("int32"), list(pad), mode, fill).astype(input.dtype)
    return compat.pad(input, list(pad), mode, fill)


def _crops(pad: Sequence[int]) -> bool:
    """An amount that is not known while compiling is taken to add."""
    return len([amount for amount in pad if isinstance(amount, Integral) and amount < 0]) > 0


def _cropped(x: Tensor, pad: Sequence[int]) -> Tensor:
    for at in range(len(pad) // 2):
        axis = x.ndim - 1 - at
        start, stop = kept(x.shape[axis], pad[2 * at], pad[2 * at + 1])
        x = paddle.slice(x, [axis], [start], [stop])
    return x
