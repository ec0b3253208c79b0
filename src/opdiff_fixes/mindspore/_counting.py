"""The distinct elements of a tensor, and how many fall into each bin."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore
from mindspore import Tensor, mint, ops

from .._shared.reducing import Histogram, axis_of, requested
from ._ranks import sort
from ._support.promotion import as_dtype
from ._support.reducing import comparable, divided, is_empty, widened
from ._support.results import named


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """Always sorted, as torch's is."""
    x = comparable(ops.stop_gradient(input))
    x, axis = (x.reshape(-1), 0) if dim is None else (x, axis_of(dim, x.ndim))
    if is_empty(x):
        if x.shape[axis] > 0:
            raise ValueError("unique cannot compare empty slices")
        values, inverse = x, ops.zeros((0,), mindspore.int64)
        counts = inverse.copy()
    elif dim is None and not (return_inverse or return_counts):
        return as_dtype(sort(ops.unique(x)[0])[0], input.dtype)
    elif dim is None:
        values, inverse = _distinct(x)
        counts = _tally(inverse, values) if return_counts else None
    else:
        ranks, inverse = _distinct_rows(ops.movedim(x, axis, 0).reshape(x.shape[axis], -1))
        counts = _tally(inverse, ranks)
        last_of_each = ops.gather(sort(inverse)[1], ops.cumsum(counts, 0) - 1, 0)
        values = ops.gather(x, last_of_each, axis)
    if dim is None:
        inverse = inverse.reshape(input.shape)
    return requested(as_dtype(values, input.dtype), inverse, counts, return_inverse, return_counts)


def histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0) -> Tensor:
    if is_empty(input):
        return ops.zeros((bins,), input.dtype)
    x = as_dtype(ops.stop_gradient(input), mindspore.float32)
    return as_dtype(ops.histc(x, bins, min, max), input.dtype)


def histogram(
    input: Tensor,
    bins: int | Tensor = 100,
    *,
    range: Sequence[float] | None = None,
    weight: Tensor | None = None,
    density: bool = False,
) -> Any:
    if weight is not None and weight.shape != input.shape:
        raise ValueError("weight must have the shape of input")
    x = widened(ops.stop_gradient(input)).reshape(-1)
    edges = widened(bins) if isinstance(bins, Tensor) else _even_edges(x, bins, range)
    count = edges.shape[0] - 1
    if is_empty(x):
        hist = ops.zeros((count,), x.dtype)
    else:
        weights = ops.ones_like(x) if weight is None else widened(weight).reshape(-1)
        is_inside = ops.logical_and(x >= edges[0], x <= edges[-1])
        places = ops.clamp(ops.searchsorted(edges, x, right=True) - 1, 0, count - 1)
        weights = ops.select(is_inside, weights, ops.zeros_like(weights))
        hist = ops.unsorted_segment_sum(weights, places, count)
    if density:
        hist = hist / ops.sum(hist) / (edges[1:] - edges[:-1])
    return named(Histogram, as_dtype(hist, input.dtype), as_dtype(edges, input.dtype))


def _distinct(x: Tensor) -> tuple[Tensor, Tensor]:
    """The values of a vector in rising order, and each element's place among them."""
    found, places = ops.unique(x)
    values, order = sort(found)
    return values, ops.gather(sort(order)[1], places, 0)


def _distinct_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    """The same for numbers that are ordered as the rows are. Each round halves the columns."""
    count, width = rows.shape
    keys, ranks = _distinct(rows.reshape(-1))
    while width > 1:
        ranks = ranks.reshape(count, width)
        if width % 2:
            ranks = ops.cat([ranks, ops.zeros((count, 1), mindspore.int64)], 1)
        pairs = ranks.reshape(-1, 2)
        keys, ranks = _distinct(pairs[:, 0] * (count * width) + pairs[:, 1])
        width = (width + 1) // 2
    return keys, ranks


def _tally(places: Tensor, values: Tensor) -> Tensor:
    return ops.unsorted_segment_sum(ops.ones_like(places), places, values.shape[0])


def _even_edges(x: Tensor, bins: int, bounds: Sequence[float] | None) -> Tensor:
    if bins < 1 or (bounds is not None and bounds[0] > bounds[1]):
        raise ValueError("a histogram needs a bin at least, and a range that rises")
    if bounds is None and not is_empty(x):
        low, high = mint.min(x), mint.max(x)
    else:
        ends = (0.0, 1.0) if bounds is None else bounds
        low, high = as_dtype(ends[0], x.dtype), as_dtype(ends[1], x.dtype)
    margin = ops.cast(low == high, x.dtype) / 2
    low, high = low - margin, high + margin
    starts = low + ops.cast(ops.arange(bins), x.dtype) * divided(high - low, bins)
    return ops.cat([starts, high.reshape(1)])
