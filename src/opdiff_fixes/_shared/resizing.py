"""The sizes of `interpolate`, and the neighbours that each new element mixes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .windows import Axes

_BLENDED_RANKS = {"linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}


def check_mode(rank: int, mode: str, align_corners: bool | None, antialias: bool) -> None:
    if mode in ("nearest", "nearest-exact", "area"):
        if align_corners is not None:
            raise ValueError(f"mode '{mode}' takes no align_corners")
        if rank not in (1, 2, 3):
            raise ValueError(f"the input must have 3, 4 or 5 axes, not {rank + 2}")
    elif _BLENDED_RANKS.get(mode, -1) != rank:
        raise ValueError(f"there is no mode '{mode}' for an input with {rank + 2} axes")
    if antialias and mode not in ("bilinear", "bicubic"):
        raise ValueError("antialias needs mode 'bilinear' or 'bicubic'")


def extent(
    lengths: Sequence[int], size: Any, scale_factor: Any, recompute: bool | None
) -> tuple[Axes, tuple[float, ...] | None]:
    """The new lengths, and the factors if they place the samples otherwise than the lengths do."""
    if (size is None) == (scale_factor is None):
        raise ValueError("exactly one of size and scale_factor must be given")
    if size is not None and recompute:
        raise ValueError("recompute_scale_factor needs scale_factor")
    given = scale_factor if size is None else size
    entries = tuple(given) if isinstance(given, (tuple, list)) else (given,) * len(lengths)
    if len(entries) != len(lengths):
        raise ValueError(f"size or scale_factor must have {len(lengths)} entries")
    sizes, is_exact = entries, True
    if size is None:
        sizes = tuple([int(n * factor) for n, factor in zip(lengths, entries)])
        for n, m, factor in zip(lengths, sizes, entries):
            is_exact = is_exact and (factor == int(factor) or m == n * factor)
    for m in sizes:
        if isinstance(m, int) and m < 1:
            raise ValueError(f"the new lengths must be positive, not {sizes}")
    return sizes, None if is_exact or recompute else entries


def shrinks_to_one(sizes: Axes) -> bool:
    return any([isinstance(m, int) and m == 1 for m in sizes])  # noqa: C419 (for the compilers)


def neighbours(
    lengths: Sequence[int],
    sizes: Axes,
    factors: Sequence[float] | None,
    mode: str,
    align_corners: bool,
    antialias: bool,
) -> list[tuple[Any, Any]]:
    """For each axis, positions and their weights, both [neighbours, new length].

    The modes that copy an element have one row of positions, and None for weights.
    """
    if antialias and sizes[1] == 1 and sizes[0] not in (1, lengths[0]):
        raise NotImplementedError("antialias to a width of 1: torch gives every row the same value")
    tables = []
    for at, (n, m) in enumerate(zip(lengths, sizes)):
        step = n / m if factors is None else 1 / factors[at]
        if align_corners:
            step = (n - 1) / (m - 1) if m > 1 else 0.0
        if mode.startswith("nearest"):
            # torch's kernel for small images ignores the factor where an axis stays or doubles.
            if mode == "nearest" and len(sizes) == 2 and sum(sizes) <= 128 and m in (n, 2 * n):
                step = n / m
            places, weights = _nearest(m, step, 0.0 if mode == "nearest" else 0.5), None
        elif antialias:
            places, weights = _filtered(n, m, 1.0 if m == n else step, mode == "bicubic")
        else:
            step = 1.0 if m == n and mode != "bicubic" else step
            places, weights = _blended(m, step, mode == "bicubic", align_corners)
        tables.append((places.clip(0, n - 1).astype("int64"), weights))
    return tables


def cubic_near(distance: Any, a: float = -0.75) -> Any:
    """Keys's cubic kernel up to a distance of 1."""
    return ((a + 2) * distance - (a + 3)) * distance * distance + 1


def cubic_far(distance: Any, a: float = -0.75) -> Any:
    """The same from 1 to 2."""
    return a * (distance - 1) * (distance - 2) * (distance - 2)


def _nearest(m: int, step: float, offset: float) -> Any:
    """torch rounds the coordinate to float32, which can choose another element."""
    return np.floor((np.arange(m, dtype="float32") + np.float32(offset)) * np.float32(step))[None]


def _blended(m: int, step: float, is_cubic: bool, align_corners: bool) -> tuple[Any, Any]:
    centres = np.arange(m) * step if align_corners else (np.arange(m) + 0.5) * step - 0.5
    places = np.floor(centres) + np.array([-1, 0, 1, 2] if is_cubic else [0, 1])[:, None]
    return places, _kernel(abs(places - centres), is_cubic, -0.75)


def _filtered(n: int, m: int, step: float, is_cubic: bool) -> tuple[Any, Any]:
    """The kernel widens with the step, and stops at the input's ends."""
    width = max(step, 1.0)
    centres, radius = (np.arange(m) + 0.5) * step, width * (2 if is_cubic else 1)
    starts = np.floor(centres - radius + 0.5).clip(0, None)
    stops = np.floor(centres + radius + 0.5).clip(None, n)
    places = starts + np.arange((stops - starts).max())[:, None]
    weights = _kernel(abs(places + 0.5 - centres) / width, is_cubic, -0.5) * (places < stops)
    return np.minimum(places, stops - 1), weights / weights.sum(0)


def _kernel(distance: Any, is_cubic: bool, a: float) -> Any:
    if not is_cubic:
        return (1 - distance).clip(0, None)
    return np.where(distance < 1, cubic_near(distance, a), cubic_far(distance.clip(1, 2), a))
