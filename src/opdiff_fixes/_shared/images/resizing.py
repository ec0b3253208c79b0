"""Resizing. For planes it is a product with one matrix of weights for each axis."""

from __future__ import annotations

from enum import Enum
from typing import Any

import numpy as np
from PIL import Image

from .planes import as_floats, constant, is_pil, pick, rounded_like, size_of, takes_pixels


class InterpolationMode(Enum):
    NEAREST = "nearest"
    NEAREST_EXACT = "nearest-exact"
    BILINEAR = "bilinear"
    BICUBIC = "bicubic"
    BOX = "box"
    HAMMING = "hamming"
    LANCZOS = "lanczos"


NEAREST, BILINEAR = InterpolationMode.NEAREST, InterpolationMode.BILINEAR
_PIL_FILTERS = ("nearest", "lanczos", "bilinear", "bicubic", "box", "hamming")
"""In the order of PIL's numbers for them."""


def mode_of(interpolation: Any) -> str:
    """Also takes a name as Paddle does, a member of MindSpore's `Inter`, or PIL's number."""
    name = getattr(interpolation, "name", interpolation)
    name = _PIL_FILTERS[name] if isinstance(name, int) else name.lower().replace("_", "-")
    return InterpolationMode({"linear": "bilinear", "cubic": "bicubic"}.get(name, name)).value


def pil_filter(interpolation: Any) -> Any:
    return getattr(Image, mode_of(interpolation).partition("-")[0].upper())


@takes_pixels
def resize(
    img: Any,
    size: Any,
    interpolation: Any = BILINEAR,
    max_size: int | None = None,
    antialias: bool | None = True,
) -> Any:
    old = size_of(img)
    new = _new_size(old, size, max_size)
    if new == old:
        return img
    if is_pil(img):
        return img.resize(new[::-1], pil_filter(interpolation))
    mode, x = mode_of(interpolation), as_floats(img)
    if mode in ("nearest", "nearest-exact"):
        rows, columns = (_nearest(*sides, mode != "nearest") for sides in zip(old, new))
        return rounded_like(pick(x, rows, columns), img)
    if mode not in ("bilinear", "bicubic"):
        raise NotImplementedError(f"{mode} interpolation is for PIL images only")
    down, across = (_weights(*sides, mode == "bicubic", bool(antialias)) for sides in zip(old, new))
    return rounded_like(constant(down, x) @ (x @ constant(across.T, x)), img)


def _new_size(old: tuple[int, int], size: Any, max_size: int | None) -> tuple[int, int]:
    """One number is the length of the shorter side."""
    sides = list(size) if isinstance(size, (tuple, list)) else [size]
    if len(sides) not in (1, 2) or min(sides) <= 0:
        raise ValueError(f"size must be one or two positive numbers, not {size}")
    if max_size is not None and (len(sides) == 2 or max_size <= sides[0]):
        raise ValueError("max_size needs a size that is one smaller number")
    if len(sides) == 2:
        return sides[0], sides[1]
    short, long = sides[0], sides[0] * max(old) // min(old)
    if max_size is not None and long > max_size:
        short, long = max_size * short // long, max_size
    return (short, long) if old[0] < old[1] else (long, short)


def _nearest(old: int, new: int, from_centres: bool) -> Any:
    # In float32, whose rounding decides in torch which pixel a boundary falls to.
    places = (np.arange(new, dtype="float32") + 0.5 * from_centres) * np.float32(old / new)
    return places.astype("int64").clip(max=old - 1)


def _weights(old: int, new: int, cubic: bool, antialias: bool) -> Any:
    """[new, old]."""
    centres = (np.arange(new)[:, None] + 0.5) * (old / new) - 0.5
    if antialias:
        # As in PIL: the filter widens with the reduction, and ends at the border.
        distances = abs(np.arange(old) - centres) / max(old / new, 1)
        weights = _cubic(distances, -0.5) if cubic else (1 - distances).clip(0)
        return weights / weights.sum(1, keepdims=True)
    taps = np.floor(centres).astype("int64") + np.arange(-1, 3)
    distances = abs(taps - centres)
    shares = _cubic(distances, -0.75) if cubic else (1 - distances).clip(0)
    weights = np.zeros((new, old))
    np.add.at(weights, (np.arange(new)[:, None], taps.clip(0, old - 1)), shares)
    return weights


def _cubic(d: Any, slope: float) -> Any:
    """Keys's kernel."""
    near = 1 + d * d * ((slope + 2) * d - slope - 3)
    return np.where(d < 1, near, slope * (d - 1) * (d - 2) ** 2 * (d < 2))
