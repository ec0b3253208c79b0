"""The shapes that normalisation accepts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


def as_shape(normalized_shape: Any) -> tuple[int, ...]:
    if isinstance(normalized_shape, (tuple, list)):
        return tuple(normalized_shape)
    return (int(normalized_shape),)


def check_trailing(shape: Sequence[int], trailing: tuple[int, ...]) -> None:
    if tuple(shape[-len(trailing) :]) != trailing:
        raise ValueError(f"expected an input whose shape ends in {trailing}")


def check_rank(rank: int, ranks: tuple[int, ...]) -> None:
    if rank not in ranks:
        raise ValueError(f"the input's number of axes must be one of {ranks}, not {rank}")


def check_groups(channels: int, groups: int) -> None:
    if channels % groups:
        raise ValueError(f"{channels} channels cannot be divided into {groups} groups")


def positions(shape: Sequence[Any]) -> Any:
    """Of one channel of one sample."""
    count = 1
    for size in shape[2:]:
        count = count * size
    return count


def check_samples(count: Any) -> None:
    # Under a compiler, a dynamic size is no int.
    if isinstance(count, int) and count == 1:
        raise ValueError("expected more than 1 value per channel when training")


def is_constant_along(shape: Sequence[int], dim: int, rank: int) -> bool:
    """Whether broadcasting to `rank` axes leaves one value along `dim`."""
    axis = dim % max(rank, 1) - rank + len(shape)
    size = shape[axis] if 0 <= axis < len(shape) else 1
    return isinstance(size, int) and size == 1
