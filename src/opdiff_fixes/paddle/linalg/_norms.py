"""Norms of vectors and matrices."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from ..._shared.matrices import moved_last
from ..._shared.reducing import axes_of, axis_of, reduced_shape
from ._spectral import svdvals

_BLOCK = 1024
_LONG = 16 * _BLOCK


def vector_norm(
    input: Tensor, ord: float = 2, dim: Any = None, keepdim: bool = False, *, dtype: Any = None
) -> Tensor:
    x = input if dtype is None else input.astype(dtype)
    axes = axes_of(dim, x.ndim)
    if len(axes) == 1:
        return _along(x, ord, axes[0], keepdim)
    first = x.ndim - len(axes)
    norms = _along(x.transpose(moved_last(axes, x.ndim)).flatten(first), ord, first, False)
    return norms.unsqueeze(list(axes)) if keepdim and axes else norms


def norm(
    input: Tensor,
    ord: float | str | None = None,
    dim: Any = None,
    keepdim: bool = False,
    *,
    dtype: Any = None,
) -> Tensor:
    """A matrix norm over two axes, and a vector norm over one."""
    x = input if dtype is None else input.astype(dtype)
    axes = axes_of(dim, x.ndim)
    if ord is None or (ord == "fro" and len(axes) == 2):
        return vector_norm(x, 2, axes, keepdim)
    if len(axes) < 2 and not isinstance(ord, str):
        return vector_norm(x, ord, axes, keepdim)
    if len(axes) != 2:
        raise ValueError(f"there is no norm of order {ord!r} over {len(axes)} axes")
    rows_and_columns = axes if dim is None else [axis_of(axis, x.ndim) for axis in dim]
    norms = _of_matrices(x.transpose(moved_last(rows_and_columns, x.ndim)), ord)
    return norms.reshape(reduced_shape(x.shape, axes, keepdim))


def _of_matrices(x: Tensor, order: Any) -> Tensor:
    if order == "nuc":
        return svdvals(x).sum(-1)
    if order in (2, -2):
        candidates = svdvals(x)
    elif order in (1, -1, math.inf, -math.inf):
        candidates = vector_norm(x, 1, -2 if order in (1, -1) else -1)
    else:
        raise ValueError(f"there is no matrix norm of order {order!r}")
    return candidates.amax(-1) if order > 0 else candidates.amin(-1)


def _along(x: Tensor, order: float, axis: int, keepdim: bool) -> Tensor:
    length = x.shape[axis]
    if length > _LONG and order not in (0, math.inf, -math.inf):
        # Paddle keeps one running sum, which loses digits. A norm of norms is the same norm.
        whole = length - length % _BLOCK
        head = x if whole == length else x.slice([axis], [0], [whole])
        blocks = paddle.linalg.vector_norm(head.unflatten(axis, [-1, _BLOCK]), order, axis + 1)
        if whole < length:
            tail = paddle.linalg.vector_norm(x.slice([axis], [whole], [length]), order, axis, True)
            blocks = paddle.concat([blocks, tail], axis)
        return _along(blocks, order, axis, keepdim)
    return paddle.linalg.vector_norm(x, order, axis, keepdim)
