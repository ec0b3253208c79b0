"""Sums and scans that stay accurate along millions of float32 terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import paddle
from paddle import Tensor

from ..._shared.reducing import BLOCK, LONG, around, count_of, reduced_shape
from .promotion import HALF, INTEGRAL

_COMPARABLE = (paddle.float32, paddle.int64, paddle.int32, paddle.float64)


def widened(x: Tensor) -> Tensor:
    return x.astype(paddle.float32) if x.dtype in HALF else x


def comparable(x: Tensor) -> Tensor:
    """The same numbers, in a dtype that every comparing kernel takes."""
    if x.dtype in _COMPARABLE:
        return x
    return x.astype(paddle.int32) if x.dtype in INTEGRAL else widened(x)


def known_shape(x: Tensor) -> list[int]:
    """With 1 for a size that a compiled function learns only when it runs."""
    return [size if isinstance(size, int) and size >= 0 else 1 for size in x.shape]


def is_long(x: Tensor, axes: Sequence[int]) -> bool:
    shape = known_shape(x)
    return count_of(shape, axes) > LONG and 0 not in shape and x.dtype not in INTEGRAL


def long_sum(x: Tensor, axes: Sequence[int], keepdim: bool) -> Tensor:
    """In float32 at least."""
    x = widened(x)
    if len(axes) == x.ndim:
        # The kernel for all axes is accurate.
        return paddle.sum(x, keepdim=keepdim)
    shape = reduced_shape(x.shape, axes, keepdim)
    for axis in axes[::-1]:
        x = _sum_in_blocks(x, axis) if is_long(x, [axis]) else x.sum(axis, keepdim=True)
    return x.reshape(shape)


def scan_in_blocks(
    x: Tensor,
    axis: int,
    scan: Callable[[Tensor, int], Tensor],
    combine: Callable[[Tensor, Tensor], Tensor],
) -> Tensor:
    """Scans each block, and combines it with the scan of the blocks before it."""
    # With loops, because `to_static` cannot convert a function that calls itself.
    levels = []
    while x.shape[axis] > BLOCK:
        within = scan(_blocks(x, axis), 2)
        levels.append((within, x.shape, x.shape[axis]))
        x, axis = within[:, :-1, -1:], 1
    scanned = scan(x, axis)
    for within, shape, length in levels[::-1]:
        whole = paddle.concat([within[:, :1], combine(within[:, 1:], scanned)], 1)
        scanned = whole.flatten(1, 2)[:, :length].reshape(shape)
    return scanned


def _sum_in_blocks(x: Tensor, axis: int) -> Tensor:
    shape = reduced_shape(x.shape, [axis], True)
    while x.shape[axis] > BLOCK:
        x, axis = _blocks(x, axis).sum(2), 1
    return x.sum(axis).reshape(shape)


def _blocks(x: Tensor, axis: int) -> Tensor:
    """[before, blocks, BLOCK, after], where zeros fill the last block."""
    before, after = around(x.shape, axis)
    length = x.shape[axis]
    x = x.reshape([before, length, after])
    lacking = -length % BLOCK
    if lacking:
        x = paddle.concat([x, x.new_zeros([before, lacking, after])], 1)
    return x.reshape([before, (length + lacking) // BLOCK, BLOCK, after])
