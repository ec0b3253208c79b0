"""The arithmetic of making, cutting and joining tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any


def spread(items: Sequence[Any], named: Any = None) -> tuple[Any, ...]:
    """Sizes or axes that were given one by one, as one sequence, or by keyword."""
    given = items if named is None else (named,)
    if len(given) == 1 and isinstance(given[0], (tuple, list)):
        return tuple(given[0])
    return tuple(given)


def axis_of(dim: int, ndim: int) -> int:
    """Counted from the front. A 0-d tensor passes for a 1-d one."""
    rank = max(ndim, 1)
    if not -rank <= dim < rank:
        raise IndexError(f"dim must lie between {-rank} and {rank - 1}, but is {dim}")
    return dim % rank


def resized(shape: Sequence[int], axis: int, lengths: Sequence[int]) -> tuple[int, ...]:
    """The shape with any number of axes in the place of one."""
    return tuple(shape[:axis]) + tuple(lengths) + tuple(shape[axis + 1 :])


def inverse(order: Sequence[int]) -> tuple[int, ...]:
    places = [0] * len(order)
    for at in range(len(order)):
        places[order[at]] = at
    return tuple(places)


def split_sizes(length: int, sizes: Any) -> list[int]:
    if isinstance(sizes, (tuple, list)):
        if sum(sizes) != length or min(sizes) < 0:
            raise ValueError(f"the sizes {sizes} do not add up to the axis's length {length}")
        return list(sizes)
    if sizes < 0 or (sizes == 0 and length > 0):
        raise ValueError(f"split_size must be positive, but is {sizes}")
    return [min(sizes, length - start) for start in range(0, length, sizes)] if length else [0]


def chunk_sizes(length: int, chunks: int) -> list[int]:
    """There may be fewer of them than were asked for."""
    if chunks < 1:
        raise ValueError(f"chunks must be positive, but is {chunks}")
    return split_sizes(length, (length + chunks - 1) // chunks) if length else [0] * chunks


def clamped(place: int, length: int) -> int:
    """As the bound of a slice."""
    return max(place + length, 0) if place < 0 else min(place, length)


def cuts(length: int, places: Any) -> list[tuple[int, int]]:
    """The start and length of each piece of `tensor_split`."""
    if isinstance(places, (tuple, list)):
        inner = [clamped(place, length) for place in places]
    elif places < 1:
        raise ValueError(f"the number of sections must be positive, but is {places}")
    else:
        inner = [n * (length // places) + min(n, length % places) for n in range(1, places)]
    ends = [0] + inner + [length]  # noqa: RUF005 (MindSpore's compiler takes no stars here)
    return [(ends[n], max(ends[n + 1] - ends[n], 0)) for n in range(len(inner) + 1)]


def series_length(start: float, end: float, step: float, inclusive: bool = False) -> int:
    if step == 0 or (end - start) * step < 0:
        raise ValueError(f"steps of {step} do not lead from {start} to {end}")
    steps = (end - start) / step
    return math.floor(steps) + 1 if inclusive else math.ceil(steps)


def window_count(length: int, size: int, step: int) -> int:
    if not 0 <= size <= length or step < 1:
        raise ValueError(f"an axis of {length} has no windows of size {size} and step {step}")
    return (length - size) // step + 1


def diagonal_span(rows: int, columns: int, offset: int) -> tuple[int, int]:
    """Where a diagonal starts in the flattened matrix, and its length."""
    if offset >= 0:
        return offset, max(min(rows, columns - offset), 0)
    return -offset * columns, max(min(rows + offset, columns), 0)


def planes_last(ndim: int, dim1: int, dim2: int) -> tuple[int, ...]:
    """The order that moves these two axes to the end."""
    pair = axis_of(dim1, ndim), axis_of(dim2, ndim)
    if pair[0] == pair[1]:
        raise ValueError(f"dim1 and dim2 must differ, but both are axis {pair[0]}")
    return tuple([axis for axis in range(ndim) if axis not in pair]) + pair
