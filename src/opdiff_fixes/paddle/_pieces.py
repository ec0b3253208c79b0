"""Joining tensors, and cutting them into pieces."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import paddle
from paddle import Tensor

from .._shared.sizes import axis_of, chunk_sizes, cuts, split_sizes, spread
from ._support.promotion import promote
from ._support.writing import is_tracked


def cat(tensors: Sequence[Tensor], dim: int = 0, *, axis: int | None = None) -> Tensor:
    promoted = promote(*tensors)
    # In torch a tensor of shape (0,) joins one of any rank, and caches often start as one.
    kept = [x for x in promoted if x.ndim != 1 or x.shape[0] != 0]
    return paddle.concat(kept, dim if axis is None else axis) if kept else promoted[0].clone()


def stack(tensors: Sequence[Tensor], dim: int = 0, *, axis: int | None = None) -> Tensor:
    return paddle.stack(promote(*tensors), dim if axis is None else axis)


def block_diag(*tensors: Tensor) -> Tensor:
    return paddle.block_diag(promote(*[paddle.atleast_2d(x) for x in tensors]))


def meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Tensor, ...]:
    if indexing not in (None, "ij", "xy"):
        raise ValueError(f"indexing must be 'ij' or 'xy', but is {indexing!r}")
    vectors = spread(tensors)
    if len(vectors) == 1:
        # The kernel has no gradient for a single tensor.
        return (vectors[0].reshape([-1]),)
    return tuple(paddle.meshgrid(*vectors, indexing=indexing or "ij"))


def split(
    tensor: Tensor, split_size_or_sections: Any = None, dim: int = 0, *, split_size: Any = None
) -> tuple[Tensor, ...]:
    """An int is the size of a piece. In Paddle it is their number."""
    sizes = split_size_or_sections if split_size is None else split_size
    axis = axis_of(dim, tensor.ndim)
    return _split(tensor, split_sizes(tensor.shape[axis], sizes), axis)


def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    axis = axis_of(dim, input.ndim)
    return _split(input, chunk_sizes(input.shape[axis], chunks), axis)


def tensor_split(input: Tensor, indices_or_sections: Any, dim: int = 0) -> tuple[Tensor, ...]:
    axis = axis_of(dim, input.ndim)
    places = indices_or_sections
    pieces = cuts(input.shape[axis], places.tolist() if paddle.is_tensor(places) else places)
    sizes = [length for _, length in pieces]
    if sum(sizes) == input.shape[axis]:
        return _split(input, sizes, axis)
    return tuple([paddle.slice(input, [axis], [start], [start + n]) for start, n in pieces])


def narrow(input: Tensor, dim: int, start: Any, length: int) -> Tensor:
    """Paddle's goes through `as_strided`, whose gradient is wrong for a non-contiguous tensor."""
    axis = axis_of(dim, input.ndim)
    size, start = input.shape[axis], int(start)
    first = start + size if start < 0 else start
    if not 0 <= first <= first + length <= size:
        raise IndexError(f"an axis of {size} has no {length} elements from {start} on")
    return paddle.slice(input, [axis], [first], [first + length])


def _split(x: Tensor, sizes: list[int], axis: int) -> tuple[Tensor, ...]:
    """Slices are views, as in torch, but each would make a gradient of the whole tensor's size."""
    if is_tracked(x) and 0 not in (*sizes, *x.shape):
        return tuple(paddle.split(x, sizes, axis))
    ends = accumulate(sizes)
    return tuple([paddle.slice(x, [axis], [end - n], [end]) for n, end in zip(sizes, ends)])
