"""Sorting, and elements chosen by their rank."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._shared.reducing import ValuesAndIndices, axis_of
from ._support.promotion import INTEGRAL, is_number
from ._support.reducing import comparable


def sort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False
) -> ValuesAndIndices:
    x = comparable(input) if input.dtype in INTEGRAL else input
    values, indices = paddle.compat.sort(x, dim, descending, bool(stable))
    return ValuesAndIndices(values.astype(input.dtype), indices)


def topk(
    input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True
) -> ValuesAndIndices:
    if is_number(k) and k == 0 and input.ndim:
        # Paddle refuses to choose nothing.
        values = paddle.slice(input, [axis_of(dim, input.ndim)], [0], [0])
        return ValuesAndIndices(values, paddle.zeros_like(values, paddle.int64))
    x = input if input.dtype == paddle.float16 else comparable(input)
    values, indices = paddle.topk(x, k, dim, largest, sorted)
    return ValuesAndIndices(values.astype(input.dtype), indices)


def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """The lower of two middle elements. Along `dim`, it comes with its index."""
    return _middle(input, dim, keepdim, paddle.compat.median)


def nanmedian(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    return _middle(input, dim, keepdim, paddle.compat.nanmedian)


def quantile(
    input: Tensor,
    q: Tensor | float,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
) -> Tensor:
    return _quantiles(input, q, dim, keepdim, interpolation, paddle.quantile)


def nanquantile(
    input: Tensor,
    q: Tensor | float,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
) -> Tensor:
    return _quantiles(input, q, dim, keepdim, interpolation, paddle.nanquantile)


def _middle(input: Tensor, dim: int | None, keepdim: bool, native: Callable[..., Any]) -> Any:
    if dim is None:
        return native(comparable(input)).astype(input.dtype)
    values, indices = native(comparable(input), dim, keepdim)
    return ValuesAndIndices(values.astype(input.dtype), indices)


def _quantiles(
    input: Tensor,
    q: Any,
    dim: int | None,
    keepdim: bool,
    interpolation: str,
    native: Callable[..., Tensor],
) -> Tensor:
    axis = None if dim is None else axis_of(dim, input.ndim)
    found = native(input, q, axis if input.ndim else None, keepdim, interpolation)
    # Paddle drops the axis of a `q` that has one element.
    return found.unsqueeze(0) if not is_number(q) and list(q.shape) == [1] else found
