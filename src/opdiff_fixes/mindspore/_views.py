"""Reshaping, reordering and repeating."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore
from mindspore import Tensor, mint, ops

from .._shared.sizes import axis_of, resized, spread, window_count
from ._support.making import cloned


def reshape(input: Tensor, shape: Sequence[int]) -> Tensor:
    return mint.reshape(input, tuple(shape))


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    return mint.flatten(input, start_dim, end_dim)


def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    return mint.transpose(input, dim0, dim1)


def permute(input: Tensor, *axes: Any, dims: Sequence[int] | None = None) -> Tensor:
    return mint.permute(input, spread(axes, dims))


def flip(input: Tensor, *axes: Any, dims: Sequence[int] | None = None) -> Tensor:
    flipped = tuple([axis_of(dim, input.ndim) for dim in spread(axes, dims)])
    return mint.flip(input, flipped) if flipped and input.ndim else cloned(input)


def fliplr(input: Tensor) -> Tensor:
    return mint.flip(input, (1,))


def flipud(input: Tensor) -> Tensor:
    return mint.flip(input, (0,))


def rot90(input: Tensor, k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    if len(dims) != 2 or axis_of(dims[0], input.ndim) == axis_of(dims[1], input.ndim):
        raise ValueError(f"dims must be two different axes, but is {dims}")
    turned = flip(input, ((), dims[1:], dims, dims[:1])[k % 4])
    return mint.transpose(turned, dims[0], dims[1]) if k % 2 else turned


def roll(input: Tensor, shifts: Any, dims: Any = ()) -> Tensor:
    """MindSpore has no kernel for it on the CPU."""
    amounts, axes = spread((shifts,)), () if dims is None else spread((dims,))
    if not axes:
        return roll(input.reshape(-1), shifts, 0).reshape(input.shape)
    if len(amounts) != len(axes):
        raise ValueError(f"there are {len(amounts)} shifts for {len(axes)} axes")
    rolled, is_copy = input, False
    for shift, dim in zip(amounts, axes):
        axis = axis_of(dim, input.ndim)
        length = input.shape[axis]
        if 0 not in input.shape and shift % length:
            head, tail = ops.split(rolled, (length - shift % length, shift % length), axis)
            rolled, is_copy = ops.cat((tail, head), axis), True
    return rolled if is_copy else cloned(input)


def repeat_interleave(
    input: Tensor, repeats: Any = None, dim: int | None = None, *, output_size: int | None = None
) -> Tensor:
    if repeats is None:
        input, repeats = ops.arange(input.shape[0], dtype=input.dtype), input
    if dim is None:
        input, dim = input.reshape(-1), 0
    axis = axis_of(dim, input.ndim)
    if isinstance(repeats, Tensor):
        return _repeated_each(input, repeats, axis, output_size)
    shape = resized(input.shape, axis, (input.shape[axis] * repeats,))
    if 0 in shape:
        return mint.zeros(shape, dtype=input.dtype)
    copies = resized((1,) * input.ndim, axis, (1, int(repeats)))
    return mint.tile(ops.expand_dims(input, axis + 1), copies).reshape(shape)


def _repeated_each(x: Tensor, repeats: Tensor, axis: int, output_size: int | None) -> Tensor:
    if x.shape[axis] == 0:
        return x
    counts = mint.broadcast_to(ops.cast(repeats, mindspore.int64), (x.shape[axis],))
    total = int(counts.sum()) if output_size is None else output_size
    if total == 0 or 0 in x.shape:
        return mint.zeros(resized(x.shape, axis, (total,)), dtype=x.dtype)
    positions = ops.searchsorted(ops.cumsum(counts, 0), ops.range(0, total, 1), right=True)
    return ops.gather(x, positions, axis)


def unfold(input: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """A copy. MindSpore's method of this name is `nn.functional.unfold`."""
    axis = axis_of(dimension, input.ndim)
    if input.ndim == 0:
        return unfold(input.reshape(1), 0, size, step).reshape(size)
    count = window_count(input.shape[axis], size, step)
    if size == 0 or 0 in input.shape:
        return mint.zeros((*resized(input.shape, axis, (count,)), size), dtype=input.dtype)
    positions = ops.range(0, count * step, step).reshape(count, 1) + ops.range(0, size, 1)
    return ops.movedim(ops.gather(input, positions, axis), axis + 1, -1)
