"""Reading and writing elements at the positions in an index tensor, or by a condition."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, mint, ops

from .._shared.sizes import axis_of, resized
from ._creation import full
from ._indexing import copy_
from ._support.making import cloned, nonzero_positions
from ._support.promotion import promote


def where(condition: Tensor, input: Any = None, other: Any = None) -> Any:
    if input is None and other is None:
        return tuple(nonzero_positions(_with_axis(condition)))
    chosen, rest = promote(input, other)
    return mint.where(condition, chosen, rest)


def gather(input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False) -> Tensor:
    """`ops.gather` is TensorFlow's, which takes whole slices."""
    return mint.gather(input, dim, index)


def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    if dim is None:
        return mint.gather(input.reshape(-1), 0, indices.reshape(-1))
    if input.ndim != indices.ndim:
        raise ValueError("input and indices must have the same number of axes")
    axis = axis_of(dim, input.ndim)
    both = tuple([m if n == 1 else n for n, m in zip(input.shape, indices.shape)])
    length = input.shape[axis]
    # The kernel would wrap negative entries in the caller's tensor.
    indices = mint.where(indices < 0, indices + length, indices)
    source = _broadcast(input, resized(both, axis, (length,)))
    return mint.gather(
        source, axis, _broadcast(indices, resized(both, axis, (indices.shape[axis],)))
    )


def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    selected = ops.index_select(_with_axis(input), dim, _with_axis(index))
    return selected if input.ndim else selected.reshape(())


def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Any = None,
    *,
    value: Any = None,
    reduce: str | None = None,
) -> Tensor:
    """The kernel of `ops.scatter` keeps the sizes of an earlier call, so this uses another."""
    if reduce == "multiply":
        raise NotImplementedError("MindSpore has no kernel that scatters by multiplying")
    if reduce not in (None, "add"):
        raise ValueError(f"reduce must be 'add' or 'multiply', but is {reduce!r}")
    axis = axis_of(dim, input.ndim)
    if 0 in index.shape:
        return cloned(input)
    updates = value if src is None else src
    if not isinstance(updates, Tensor):
        updates = full(index.shape, updates, dtype=input.dtype)
    elif updates.shape != index.shape:
        updates = ops.slice(updates, (0,) * index.ndim, index.shape)
    result = ops.tensor_scatter_elements(
        _with_axis(input), _with_axis(index), _with_axis(updates), axis, reduce or "none"
    )
    return result if input.ndim else result.reshape(())


def scatter_(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Any = None,
    *,
    value: Any = None,
    reduce: str | None = None,
) -> Tensor:
    return copy_(input, scatter(input, dim, index, src, value=value, reduce=reduce))


def _with_axis(x: Tensor) -> Tensor:
    return x if x.ndim else x.reshape(1)


def _broadcast(x: Tensor, shape: tuple[int, ...]) -> Tensor:
    return x if x.shape == shape else mint.broadcast_to(x, shape)
