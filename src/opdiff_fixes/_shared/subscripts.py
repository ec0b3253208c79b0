"""Torch's reading of a subscript: ints and slices apply first, and tensors to what is left."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .sizes import inverse

BASIC = -1
"""The span of a part that is an int, a slice, None or `...`."""


def separated(
    parts: Sequence[Any], spans: Sequence[int], ndim: int
) -> tuple[tuple[Any, ...], list[int]]:
    """A subscript without tensors or `...`, and the axes of its result that the tensors index.

    A tensor's span is the number of axes that it uses up. A 0-d mask indexes a new axis.
    """
    free = ndim
    for at in range(len(parts)):
        if spans[at] != BASIC:
            free -= spans[at]
        elif parts[at] is not None and not _is_ellipsis(parts[at]):
            free -= 1
    if free < 0:
        raise IndexError(f"too many indices for a tensor of {ndim} axes")
    basic: list[Any] = []
    axes: list[int] = []
    axis = 0
    for at in range(len(parts)):
        part, span = parts[at], spans[at]
        if span != BASIC:
            added = [slice(None)] * span if span else [None]
            axes = axes + list(range(axis, axis + len(added)))
        elif _is_ellipsis(part):
            added, free = [slice(None)] * free, 0
        else:
            added = [part]
        basic = basic + added
        if span != BASIC or part is None or _is_ellipsis(part) or isinstance(part, slice):
            axis += len(added)
    return tuple(basic + [slice(None)] * free), axes


def _is_ellipsis(part: Any) -> bool:
    return isinstance(part, type(...))


def leading(axes: Sequence[int], ndim: int) -> tuple[int, ...]:
    """The order that moves the indexed axes to the front."""
    return tuple(axes) + tuple([axis for axis in range(ndim) if axis not in axes])


def result_order(axes: Sequence[int], rank: int, others: int) -> tuple[int, ...]:
    """From the `rank` axes of the positions and then the others, to the order of torch's result.

    The positions' axes stand where the indexed ones stood, unless something stood between those.
    """
    before = axes[0] if axes[-1] - axes[0] == len(axes) - 1 else 0
    rest = tuple(range(rank, rank + others))
    return rest[:before] + tuple(range(rank)) + rest[before:]


def selection(
    shape: Sequence[int], axes: Sequence[int], block: Sequence[int]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The shape that positions of shape `block` select, and the order that puts theirs first."""
    lengths = tuple(block) + tuple([shape[n] for n in range(len(shape)) if n not in axes])
    order = result_order(axes, len(block), len(shape) - len(axes))
    return tuple([lengths[axis] for axis in order]), inverse(order)


def trimmed(shape: Sequence[int], ndim: int) -> tuple[int, ...]:
    """A value's shape without the leading 1s that torch drops when it assigns."""
    extra = max(len(shape) - ndim, 0)
    if tuple(shape[:extra]) != (1,) * extra:
        raise ValueError(f"a value of shape {shape} does not fit a selection of {ndim} axes")
    return tuple(shape[extra:])


def check_mask(mask: Sequence[int], indexed: Sequence[int]) -> None:
    if tuple(mask) != tuple(indexed):
        raise IndexError(f"a mask of shape {mask} does not fit axes of {indexed}")
