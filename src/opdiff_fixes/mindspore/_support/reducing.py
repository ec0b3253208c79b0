"""Sums and running sums that stay accurate along millions of float32 terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore
from mindspore import Tensor, ops

from ..._shared.reducing import BLOCK, LONG, around, count_of, reduced_shape
from .promotion import HALF, INTEGRAL, as_dtype


def widened(x: Tensor) -> Tensor:
    return ops.cast(x, mindspore.float32) if x.dtype in HALF else x


def comparable(x: Tensor) -> Tensor:
    """The same numbers, in a dtype that the comparing kernels take."""
    if x.dtype == mindspore.bool_:
        return ops.cast(x, mindspore.int32)
    return ops.cast(x, mindspore.float32) if x.dtype == mindspore.bfloat16 else x


def is_empty(x: Tensor) -> bool:
    """Most kernels then raise, or return uninitialised memory."""
    return bool(ops.isconstant(x.shape)) and 0 in x.shape


def is_long(x: Tensor, axes: Sequence[int]) -> bool:
    if not ops.isconstant(x.shape):
        return False
    return count_of(x.shape, axes) > LONG and x.dtype not in INTEGRAL


def divided(x: Tensor, count: Any) -> Tensor:
    # A Python number would be rounded to float32.
    return x / (as_dtype(count, x.dtype) if ops.isconstant(count) else count)


def long_sum(x: Tensor, axes: Sequence[int], keepdim: bool) -> Tensor:
    """In float32 at least."""
    shape = reduced_shape(x.shape, axes, keepdim)
    x = widened(x)
    for axis in axes[::-1]:
        x = _sum_in_blocks(x, axis) if x.shape[axis] > LONG else ops.sum(x, axis, True)
    return x.reshape(shape)


def cumsum_in_blocks(x: Tensor, axis: int) -> Tensor:
    """Adds the total of the blocks before it to each block's own running sum."""
    if x.shape[axis] <= BLOCK:
        return ops.cumsum(x, axis)
    within = ops.cumsum(_blocks(x, axis), 2)
    totals = ops.narrow(within, 2, BLOCK - 1, 1)
    earlier = ops.narrow(totals, 1, 0, totals.shape[1] - 1)
    shifted = ops.cat([ops.zeros_like(ops.narrow(totals, 1, 0, 1)), earlier], 1)
    whole = (within + cumsum_in_blocks(shifted, 1)).reshape(within.shape[0], -1, within.shape[3])
    return ops.narrow(whole, 1, 0, x.shape[axis]).reshape(x.shape)


def _sum_in_blocks(x: Tensor, axis: int) -> Tensor:
    if x.shape[axis] <= BLOCK:
        return ops.sum(x, axis, True)
    blocks = _blocks(x, axis)
    before, count, _, after = blocks.shape
    # The kernel is ten times as fast on a matrix.
    if after == 1:
        partial = ops.sum(blocks.reshape(-1, BLOCK), 1)
    elif before == 1:
        partial = ops.sum(blocks.reshape(BLOCK, -1), 0)
    else:
        partial = ops.sum(blocks, 2)
    total = _sum_in_blocks(partial.reshape(before, count, after), 1)
    return total.reshape(reduced_shape(x.shape, (axis,), True))


def _blocks(x: Tensor, axis: int) -> Tensor:
    """[before, blocks, BLOCK, after], where zeros fill the last block."""
    before, after = around(x.shape, axis)
    length = x.shape[axis]
    x = x.reshape(before, length, after)
    if length % BLOCK:
        x = ops.cat([x, ops.zeros((before, BLOCK - length % BLOCK, after), x.dtype)], 1)
    return x.reshape(before, -1, BLOCK, after)
