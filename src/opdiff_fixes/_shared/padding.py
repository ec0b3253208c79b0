"""The amounts of `pad`, and where the elements of a padded axis come from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np


def check_amounts(ndim: int, pad: Sequence[int], mode: str, value: float | None) -> None:
    if mode not in ("constant", "reflect", "replicate", "circular"):
        raise ValueError(f"pad has no mode '{mode}'")
    if len(pad) % 2 == 1 or len(pad) > 2 * ndim:
        raise ValueError(f"pad must have two amounts for each of at most {ndim} axes")
    if mode != "constant" and value is not None and value != 0:
        raise ValueError(f"mode '{mode}' takes no value")
    if mode != "constant" and ndim - len(pad) // 2 not in (1, 2):
        raise ValueError(f"mode '{mode}' pads all axes but the first one or two")


def kept(n: int, before: int, after: int) -> tuple[int, int]:
    """Where the part of an axis that negative amounts leave starts and stops."""
    start, stop = max(-before, 0), n + min(after, 0)
    if stop < start:
        raise ValueError(f"pad cannot remove more than a length of {n}")
    return start, stop


def sources(n: int, before: int, after: int, mode: str) -> Any:
    """For a mode that repeats elements of an axis of length `n`."""
    most = {"reflect": n - 1, "circular": n}.get(mode, np.inf)
    if max(before, after) > most or n == 0 or n + before + after < (mode != "circular"):
        raise ValueError(f"mode '{mode}' cannot pad a length of {n} by {before} and {after}")
    places = np.arange(-before, n + after, dtype="int64")
    if mode == "replicate":
        return places.clip(0, n - 1)
    if mode == "reflect":
        return n - 1 - abs(n - 1 - abs(places))
    # torch crops before it wraps around.
    start, stop = kept(n, before, after)
    return start + (places - start) % max(stop - start, 1)
