"""Rotations, and affine and perspective warps.

Each is a 3x3 matrix that takes a point of the result to its source. As in PIL, a pixel's centre
lies half a unit from its corner.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from . import planes
from .planes import colour, constant, is_pil, size_of, takes_pixels
from .resizing import BILINEAR, NEAREST, mode_of, pil_filter


@takes_pixels
def rotate(
    img: Any,
    angle: float,
    interpolation: Any = NEAREST,
    expand: bool = False,
    center: Sequence[float] | None = None,
    fill: Any = None,
) -> Any:
    if is_pil(img):
        pivot = None if center is None else tuple(center)
        return img.rotate(angle, pil_filter(interpolation), expand, pivot, None, colour(fill, img))
    height, width = size_of(img)
    matrix = _shift(*_pivot(img, center)) @ _turn(angle) @ _shift(*-_pivot(img, center))
    if not expand:
        return _sampled(img, matrix, (height, width), interpolation, fill)
    corners = (matrix @ [[0, 0, width, width], [0, height, 0, height], [1, 1, 1, 1]]).round(4)
    wider, higher, _ = (np.ceil(corners.max(1)) - np.floor(corners.min(1))).astype(int).tolist()
    matrix = matrix @ _shift((width - wider) / 2, (height - higher) / 2)
    return _sampled(img, matrix, (higher, wider), interpolation, fill)


@takes_pixels
def affine(
    img: Any,
    angle: float,
    translate: Sequence[float],
    scale: float,
    shear: float | Sequence[float],
    interpolation: Any = NEAREST,
    fill: Any = None,
    center: Sequence[float] | None = None,
) -> Any:
    if scale <= 0:
        raise ValueError(f"scale must be positive, not {scale}")
    shears = list(shear) if isinstance(shear, Sequence) else [shear, 0]
    across, down = np.tan(np.radians([shears[0], shears[-1]]))
    unshear = [[1 + across * down, across, 0], [down, 1, 0], [0, 0, 1]]
    linear = np.diag([1 / scale, 1 / scale, 1]) @ unshear @ _turn(-angle)
    pivot = _pivot(img, center)
    matrix = _shift(*pivot) @ linear @ _shift(*-(pivot + translate))
    if not is_pil(img):
        return _sampled(img, matrix, size_of(img), interpolation, fill)
    return _transformed(img, Image.AFFINE, matrix.ravel()[:6], interpolation, fill)


@takes_pixels
def perspective(
    img: Any,
    startpoints: Sequence[Sequence[int]],
    endpoints: Sequence[Sequence[int]],
    interpolation: Any = BILINEAR,
    fill: Any = None,
) -> Any:
    if len(startpoints) != 4 or len(endpoints) != 4:
        raise ValueError("startpoints and endpoints must be four corners each")
    equations = []
    for (u, v), (x, y) in zip(startpoints, endpoints):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    # torch rounds them to float32, which decides the nearest pixel at a tie.
    terms = np.linalg.lstsq(equations, np.ravel(startpoints), rcond=None)[0].astype("float32")
    if not is_pil(img):
        return _sampled(img, np.append(terms, 1).reshape(3, 3), size_of(img), interpolation, fill)
    return _transformed(img, Image.PERSPECTIVE, terms, interpolation, fill)


def _pivot(img: Any, center: Sequence[float] | None) -> Any:
    return np.array(size_of(img)[::-1]) / 2 if center is None else np.array(center, float)


def _shift(x: float, y: float) -> Any:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])


def _turn(degrees: float) -> Any:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _transformed(img: Any, method: Any, terms: Any, interpolation: Any, fill: Any) -> Any:
    resample = pil_filter(interpolation)
    return img.transform(img.size, method, terms.tolist(), resample, fillcolor=colour(fill, img))


def _sampled(img: Any, matrix: Any, size: tuple[int, int], interpolation: Any, fill: Any) -> Any:
    mode, (height, width) = mode_of(interpolation), size_of(img)
    if mode not in ("nearest", "bilinear"):
        raise ValueError(f"{mode} interpolation is for PIL images only")
    rows, columns = np.indices(size).reshape(2, -1) + 0.5
    x, y, depth = matrix @ np.stack([columns, rows, np.ones_like(rows)])
    flat = planes.as_floats(img).reshape([*img.shape[:-2], height * width])
    take = planes.operations_for(img).take
    total: Any = 0
    covered: Any = 0
    for (row, down), (column, across) in itertools.product(
        _neighbours(y / depth - 0.5, height, mode), _neighbours(x / depth - 0.5, width, mode)
    ):
        total = total + take(flat, row * width + column, -1) * constant(down * across, flat)
        covered = covered + down * across
    result = total.reshape([*img.shape[:-2], *size])
    if fill is not None:
        # As in torch, the border is weighted by its coverage a second time.
        share = constant(covered.reshape(size), flat)
        result = result * share + (1 - share) * planes.per_channel(fill, flat)
    return planes.rounded_like(result, img)


def _neighbours(places: Any, length: int, mode: str) -> list[tuple[Any, Any]]:
    """Along one axis, the pixels that are read and their weights, which are 0 outside."""
    places = np.nan_to_num(places, nan=-2).clip(-2, length + 1)
    if mode == "nearest":
        taps = [(np.rint(places), np.ones_like(places))]
    else:
        below = np.floor(places)
        taps = [(below, below + 1 - places), (below + 1, places - below)]
    return [
        (at.clip(0, length - 1).astype("int64"), weight * (at >= 0) * (at < length))
        for at, weight in taps
    ]
