"""Reshaping, reordering and repeating."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._shared.sizes import axis_of, resized, spread, window_count
from ._support.writing import is_tracked


def reshape(input: Tensor, shape: Sequence[int]) -> Tensor:
    return paddle.reshape(input, shape)


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    return paddle.flatten(input, start_dim, end_dim)


def squeeze_(input: Tensor, dim: int | Sequence[int] | None = None) -> Tensor:
    dims = range(input.ndim) if dim is None else spread((dim,))
    axes = [axis_of(n, input.ndim) for n in dims]
    axes = [axis for axis in axes if input.ndim and input.shape[axis] == 1]
    # Given a longer axis, Paddle spoils the strides of a non-contiguous tensor.
    return input.squeeze_(axes) if axes else input


def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    order = list(range(input.ndim))
    first, second = axis_of(dim0, input.ndim), axis_of(dim1, input.ndim)
    if order:
        order[first], order[second] = second, first
    return paddle.transpose(input, order)


def permute(input: Tensor, *axes: Any, dims: Sequence[int] | None = None) -> Tensor:
    return paddle.transpose(input, list(spread(axes, dims)))


def flip(input: Tensor, *axes: Any, dims: Sequence[int] | None = None) -> Tensor:
    flipped = [axis_of(dim, input.ndim) for dim in spread(axes, dims)]
    return paddle.flip(input, flipped) if flipped and input.ndim else input.clone()


def roll(input: Tensor, shifts: Any, dims: Any = None) -> Tensor:
    return paddle.roll(input, shifts, None if dims in ((), []) else dims)


def tile(input: Tensor, *counts: Any, dims: Sequence[int] | None = None) -> Tensor:
    return paddle.tile(input, spread(counts, dims))


def repeat(input: Tensor, *counts: Any, repeats: Sequence[int] | None = None) -> Tensor:
    counts = spread(counts, repeats)
    if len(counts) < input.ndim:
        raise ValueError(f"a tensor of {input.ndim} axes needs as many repeats, not {counts}")
    return paddle.tile(input, counts)


def repeat_interleave(
    input: Tensor, repeats: Any = None, dim: int | None = None, *, output_size: int | None = None
) -> Tensor:
    if repeats is None:
        input, repeats = paddle.arange(input.shape[0], dtype=input.dtype), input
    if dim is None:
        input, dim = input.reshape([-1]), 0
    axis = axis_of(dim, input.ndim)
    is_counted = paddle.is_tensor(repeats)
    if input.shape[axis] == 0 or (not is_counted and repeats == 0):
        return paddle.slice(input, [axis], [0], [0])
    if is_counted and repeats.shape in ([], [1]):
        repeats = repeats.expand([input.shape[axis]])
    return paddle.repeat_interleave(input, repeats, axis, output_size=output_size)


def unfold(input: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """Overlapping windows are a copy if a gradient is needed: Paddle's view does not add it up."""
    axis = axis_of(dimension, input.ndim)
    if input.ndim == 0:
        return unfold(input.reshape([1]), 0, size, step)[0]
    count = window_count(input.shape[axis], size, step)
    if step >= size or not is_tracked(input):
        return paddle.unfold(input, axis, size, step)
    windows = paddle.index_select(input, _positions((count, size), (step, 1), 0), axis)
    return windows.reshape(resized(input.shape, axis, (count, size))).moveaxis(axis + 1, -1)


def as_strided(
    input: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    """A copy if a gradient is needed: Paddle's is wrong where either tensor is strided."""
    own = input.offset // input.element_size()
    offset = own if storage_offset is None else storage_offset
    if len(size) != len(stride) or min(offset, *size, *stride, 0) < 0:
        raise ValueError(f"no view has size {size}, stride {stride} and offset {offset}")
    if not is_tracked(input):
        return paddle.as_strided(input, size, stride, offset * input.element_size())
    stored = input.transpose(sorted(range(input.ndim), key=lambda axis: -input.strides[axis]))
    extent = 1 + sum((length - 1) * step for length, step in zip(input.shape, input.strides))
    if extent != input.size or offset < own:
        raise NotImplementedError("as_strided has no gradient for storage that its input skips")
    positions = _positions(size, stride, offset - own)
    return paddle.index_select(stored.reshape([-1]), positions).reshape(size)


def _positions(size: Sequence[int], stride: Sequence[int], offset: int) -> Tensor:
    positions = paddle.full([], offset, paddle.int64)
    for length, step in zip(size, stride):
        positions = positions.unsqueeze(-1) + paddle.arange(length) * step
    return positions.flatten()
