"""Reading and writing elements at the positions in an index tensor."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._shared.sizes import axis_of
from ._support.promotion import as_dtype, is_number
from ._support.writing import overwrite

_REDUCTIONS = {"sum": "add", "prod": "multiply", "mean": "mean", "amax": "amax", "amin": "amin"}


def gather(input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False) -> Tensor:
    if input.ndim == 0 or index.ndim == 0:
        return gather(_with_axis(input), dim, _with_axis(index)).reshape(index.shape)
    return paddle.take_along_axis(input, index, dim, broadcast=False)


def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    if dim is None:
        input, indices, dim = input.flatten(), indices.flatten(), 0
    return paddle.take_along_axis(input, indices, dim)


def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    if input.ndim == 0:
        return index_select(_with_axis(input), dim, index).reshape([])
    return paddle.index_select(input, _with_axis(index), dim)


def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Any = None,
    *,
    value: Any = None,
    reduce: str | None = None,
) -> Tensor:
    if reduce not in (None, "add", "multiply"):
        raise ValueError(f"reduce must be 'add' or 'multiply', but is {reduce!r}")
    return _put(input, dim, index, value if src is None else src, reduce or "assign")


def scatter_(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Any = None,
    *,
    value: Any = None,
    reduce: str | None = None,
) -> Tensor:
    if input.ndim and paddle.in_dynamic_mode() and input.is_contiguous() and reduce is None:
        src = _source(value if src is None else src, input, index)
        return input.put_along_axis_(index, src, dim, "assign", True, False)
    # The backward pass reads the old elements.
    return overwrite(input, scatter(input.clone(), dim, index, src, value=value, reduce=reduce))


def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    return _put(input, dim, index, src, "add")


def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    return scatter_(input, dim, index, src, reduce="add")


def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    if reduce not in _REDUCTIONS:
        raise ValueError(f"reduce must be one of {list(_REDUCTIONS)}, but is {reduce!r}")
    return _put(input, dim, index, src, _REDUCTIONS[reduce], include_self)


def _put(
    x: Tensor, dim: int, index: Tensor, src: Any, reduce: str, include_self: bool = True
) -> Tensor:
    axis = axis_of(dim, x.ndim)
    # Left to itself, Paddle broadcasts the index over the other axes.
    operands = _with_axis(x), _with_axis(index), _with_axis(_source(src, x, index))
    result = paddle.put_along_axis(*operands, axis, reduce, include_self, broadcast=False)
    return result if x.ndim else result.reshape([])


def _source(src: Any, x: Tensor, index: Tensor) -> Tensor:
    return as_dtype(src, x.dtype).expand(index.shape) if is_number(src) else src


def _with_axis(x: Tensor) -> Tensor:
    return x if x.ndim else x.reshape([1])
