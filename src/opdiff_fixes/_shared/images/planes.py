"""The kinds of image, and the operations on planes that numpy and a target spell differently."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from PIL import Image

_Transform = TypeVar("_Transform", bound=Callable[..., Any])
_MOST_BANDS = 4


class Operations:
    """numpy's. A target overrides them for its tensors, which so keep their device and gradient."""

    library: Any = np
    """For `where`, `maximum`, `minimum` and `stack`."""

    def dtype_name(self, x: Any) -> str:
        return str(x.dtype)

    def constant(self, values: Any, like: Any) -> Any:
        return np.asarray(values, like.dtype)

    def take(self, x: Any, indices: Any, axis: int) -> Any:
        return np.take(x, indices, axis)

    def overwrite(self, x: Any, values: Any) -> Any:
        x[...] = values
        return x


_NUMPY = Operations()


@functools.singledispatch
def operations_for(x: Any) -> Operations:
    if not isinstance(x, np.ndarray):
        raise TypeError(f"expected a PIL image or a numpy array, not {type(x).__name__}")
    return _NUMPY


def is_pil(img: Any) -> bool:
    return isinstance(img, Image.Image)


def is_pixels(img: Any) -> bool:
    """Whether it is an array with the channels last, as PIL gives it."""
    if not isinstance(img, np.ndarray):
        return False
    if img.dtype == np.uint8:
        return img.ndim == 2 or (img.ndim == 3 and img.shape[2] <= _MOST_BANDS)
    if img.ndim == 3 and img.shape[2] in (1, 3) and img.shape[0] > _MOST_BANDS:
        raise ValueError(f"a {img.dtype} image needs its channels first, but has shape {img.shape}")
    return False


def pil_of(pixels: Any) -> Any:
    return Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)


def takes_pixels(transform: _Transform) -> _Transform:
    """Lets a function of PIL images and planes take an array of pixels too."""

    @functools.wraps(transform)
    def extended(img: Any, *args: Any, **kwargs: Any) -> Any:
        if not is_pixels(img):
            return transform(img, *args, **kwargs)
        pixels = np.array(transform(pil_of(img), *args, **kwargs))
        return np.atleast_3d(pixels) if img.shape[2:] == (1,) else pixels

    return cast("_Transform", extended)


def size_of(img: Any) -> tuple[int, int]:
    """Height and width."""
    if is_pil(img):
        return img.height, img.width
    height, width = img.shape[:2] if is_pixels(img) else img.shape[-2:]
    return height, width


def is_float(x: Any) -> bool:
    return "float" in operations_for(x).dtype_name(x)


def as_floats(x: Any) -> Any:
    is_wide = operations_for(x).dtype_name(x) in ("float32", "float64")
    return x if is_wide else x.astype("float32")


def rounded_like(x: Any, like: Any) -> Any:
    """Undoes `as_floats`."""
    if x.dtype == like.dtype:
        return x
    if operations_for(like).dtype_name(like) == "uint8":
        x = x.clip(0, 255)
    return (x if is_float(like) else x.round()).astype(like.dtype)


def constant(values: Any, like: Any) -> Any:
    return operations_for(like).constant(values, like)


def per_channel(values: Any, like: Any) -> Any:
    return constant(values, like).reshape([-1, 1, 1])


def pick(x: Any, rows: Any, columns: Any) -> Any:
    take = operations_for(x).take
    return take(take(x, rows, -2), columns, -1)


def colour(fill: Any, img: Any) -> Any:
    """For a PIL image, where one number would fill the red channel alone."""
    bands = len(img.getbands())
    values = list(fill) if isinstance(fill, (tuple, list)) else [fill or 0]
    if len(values) not in (1, bands):
        raise ValueError(f"fill has {len(values)} values, but the image has {bands} channels")
    values = [value if img.mode == "F" else int(value) for value in values]
    return tuple(values * (bands // len(values))) if bands > 1 else values[0]


def pair(size: Any) -> tuple[int, int]:
    sides = list(size) if isinstance(size, (tuple, list)) else [size]
    if len(sides) not in (1, 2):
        raise ValueError(f"expected one size or two, not {size}")
    return int(sides[0]), int(sides[-1])
