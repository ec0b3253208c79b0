"""Dropout's argument checks, and which elements share one draw."""

from __future__ import annotations

from collections.abc import Sequence


def check_rate(p: float) -> None:
    if p < 0 or p > 1:
        raise ValueError(f"dropout probability has to be between 0 and 1, but got {p}")


def channel_shape(shape: Sequence[int], sides: int = 2) -> tuple[int, ...]:
    """That of a mask with one draw a channel, for `dropout1d`, `dropout2d` or `dropout3d`."""
    rank = len(shape)
    # `dropout2d` alone takes any input as batched.
    drawn = 2 if sides == 2 or rank == sides + 2 else 1
    if rank < drawn or (sides == 1 and rank not in (2, 3)):
        raise ValueError(f"dropping {sides}-d channels is not defined for a {rank}-d input")
    return tuple(shape[:drawn]) + (1,) * (rank - drawn)
