"""The distinct elements of a tensor, and how many fall into each bin."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._shared.reducing import axis_of, requested
from ._ranks import sort
from ._support.reducing import comparable, known_shape


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """Always sorted, as torch's is."""
    x = comparable(input.detach())
    if dim is None and x.is_floating_point() and 0 not in x.shape:
        # With NaN, the kernel leaves some of its indices unwritten.
        ordered, order = sort(x.flatten())
        values, places, counts = unique_consecutive(
            ordered, return_inverse=True, return_counts=True
        )
        inverse = paddle.scatter(places, order, places).reshape(input.shape)
        return requested(values.astype(input.dtype), inverse, counts, return_inverse, return_counts)
    # Along a later axis, Paddle orders the slices by their elements in another sequence.
    slices = x.flatten() if dim is None else x.moveaxis(dim, 0)
    found = paddle.unique(slices, False, return_inverse, return_counts, None if dim is None else 0)
    parts = list(found) if return_inverse or return_counts else [found]
    if dim is not None:
        parts[0] = parts[0].moveaxis(0, dim)
    elif return_inverse:
        parts[1] = parts[1].reshape(input.shape)
    values = parts[0].astype(input.dtype)
    return (values, *parts[1:]) if len(parts) > 1 else values


def unique_consecutive(
    input: Tensor,
    *,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The flags are keywords only: by position, torch takes each for the other."""
    # Paddle's kernel overruns its output when it meets NaN.
    x = comparable(input.detach())
    x, axis = (x.flatten(), 0) if dim is None else (x, axis_of(dim, x.ndim))
    if known_shape(x)[axis] == 0:
        values, inverse = x, x.new_zeros([0], dtype=paddle.int64)
        counts = inverse.clone()
    else:
        rows = x.moveaxis(axis, 0).unsqueeze(-1).flatten(1)
        # `not_equal` has a tolerance of 1e-8.
        is_new = ~((rows[1:] >= rows[:-1]) & (rows[1:] <= rows[:-1])).all(1)
        mark = is_new.new_ones([1])
        bounds = paddle.concat([mark, is_new, mark]).nonzero().flatten()
        values, counts = x.index_select(bounds[:-1], axis), bounds[1:] - bounds[:-1]
        inverse = paddle.concat([~mark, is_new]).astype(paddle.int64).cumsum(0)
    if dim is None:
        inverse = inverse.reshape(input.shape)
    return requested(values.astype(input.dtype), inverse, counts, return_inverse, return_counts)


def histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0) -> Tensor:
    return paddle.histogram(comparable(input.detach()), bins, min, max).astype(input.dtype)
