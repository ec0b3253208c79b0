"""Joining tensors, and cutting them into pieces."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mindspore import Tensor, mint, ops

from .._shared.sizes import axis_of, cuts, resized, spread
from ._support.making import cloned
from ._support.promotion import promote


def cat(tensors: Sequence[Tensor], dim: int = 0, *, axis: int | None = None) -> Tensor:
    promoted = promote(*tensors)
    # In torch a tensor of shape (0,) joins one of any rank, and caches often start as one.
    kept = [x for x in promoted if x.shape != (0,)]
    return mint.cat(kept, dim if axis is None else axis) if kept else cloned(promoted[0])


def stack(tensors: Sequence[Tensor], dim: int = 0, *, axis: int | None = None) -> Tensor:
    return ops.stack(promote(*tensors), dim if axis is None else axis)


def meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Tensor, ...]:
    """MindSpore's default is "xy"."""
    if indexing not in (None, "ij", "xy"):
        raise ValueError(f"indexing must be 'ij' or 'xy', but is {indexing!r}")
    vectors = spread(tensors)
    axes = list(range(len(vectors)))
    if indexing == "xy" and len(vectors) > 1:
        axes[0], axes[1] = 1, 0
    shape = tuple([vectors[axis].shape[0] if vectors[axis].ndim else 1 for axis in axes])
    lines = [x.reshape(resized((1,) * len(axes), n, (shape[n],))) for x, n in zip(vectors, axes)]
    return tuple([mint.broadcast_to(line, shape) for line in lines])


def split(
    tensor: Tensor, split_size_or_sections: Any = None, dim: int = 0, *, split_size: Any = None
) -> tuple[Tensor, ...]:
    sizes = split_size_or_sections if split_size is None else split_size
    return tuple(mint.split(tensor, sizes, dim))


def tensor_split(input: Tensor, indices_or_sections: Any, dim: int = 0) -> tuple[Tensor, ...]:
    axis = axis_of(dim, input.ndim)
    places = indices_or_sections
    pieces = cuts(input.shape[axis], places.tolist() if isinstance(places, Tensor) else places)
    return tuple([_piece(input, axis, start, length) for start, length in pieces])


def _piece(x: Tensor, axis: int, start: int, length: int) -> Tensor:
    shape = resized(x.shape, axis, (length,))
    # The gradient of an empty slice raises.
    return mint.zeros(shape, dtype=x.dtype) if 0 in shape else mint.narrow(x, axis, start, length)
