"""The axes, shapes and results of reductions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Optional, Union

Dims = Optional[Union[int, Sequence[int]]]

LONG = 1 << 16
"""The native kernels add terms one by one, and beyond this many float32 keeps 3 digits or fewer."""
BLOCK = 128
"""How many of them are then added at a time."""


class ValuesAndIndices(NamedTuple):
    values: Any
    indices: Any


class MinAndMax(NamedTuple):
    min: Any
    max: Any


class Histogram(NamedTuple):
    hist: Any
    bin_edges: Any


def axis_of(dim: int, rank: int) -> int:
    """Counted from the front. A 0-d tensor takes 0 and -1."""
    bound = max(rank, 1)
    if dim < -bound or dim >= bound:
        raise IndexError(f"dim {dim} is out of range for a tensor of {rank} dimensions")
    return int(dim) % bound


def axes_of(dim: Dims, rank: int) -> tuple[int, ...]:
    """In rising order. None and an empty sequence mean all."""
    if dim is None:
        return tuple(range(rank))
    given: Any = dim if isinstance(dim, (tuple, list)) else (dim,)
    named = [axis_of(one, rank) for one in given]
    axes = tuple([axis for axis in range(max(rank, 1)) if axis in named])
    if len(axes) < len(named):
        raise ValueError("dim names an axis twice")
    return axes if rank > 0 and len(axes) > 0 else tuple(range(rank))


def names_no_axis(dim: Dims) -> bool:
    return isinstance(dim, (tuple, list)) and len(dim) == 0


def count_of(shape: Sequence[int], axes: Sequence[int]) -> int:
    count = 1
    for axis in axes:
        count = count * shape[axis]
    return count


def around(shape: Sequence[int], axis: int) -> tuple[int, int]:
    """The number of positions before an axis, and after it."""
    return count_of(shape, range(axis)), count_of(shape, range(axis + 1, len(shape)))


def axes_and_freedom(
    shape: Sequence[int], dim: Dims, unbiased: bool | None, correction: float | None
) -> tuple[tuple[int, ...], float]:
    """For a variance: its axes, and what it divides by."""
    if isinstance(dim, bool):
        # Torch's overload without `dim`.
        dim, unbiased = None, dim
    if correction is None:
        correction = 1 if unbiased is None or unbiased else 0
    elif unbiased is not None:
        raise TypeError("give either unbiased or correction")
    axes = axes_of(dim, len(shape))
    return axes, max(count_of(shape, axes) - correction, 0)


def reduced_shape(shape: Sequence[int], axes: Sequence[int], keepdim: bool) -> tuple[int, ...]:
    kept = [axis for axis in range(len(shape)) if keepdim or axis not in axes]
    return tuple([1 if axis in axes else shape[axis] for axis in kept])


def check_k(k: int, length: int) -> None:
    if k < 0 or k > length:
        raise ValueError(f"k is {k}, but the axis has {length} elements")


def requested(values: Any, inverse: Any, counts: Any, has_inverse: bool, has_counts: bool) -> Any:
    """What `unique` returns."""
    if has_inverse:
        return (values, inverse, counts) if has_counts else (values, inverse)
    return (values, counts) if has_counts else values
