"""What only moves pixels: crops, padding and flips."""

from __future__ import annotations

from typing import Any

import numpy as np
from PIL import Image, ImageOps

from . import planes
from .planes import is_pil, pick, size_of, takes_pixels


@takes_pixels
def crop(img: Any, top: int, left: int, height: int, width: int) -> Any:
    """What lies outside the image is zero."""
    if is_pil(img):
        return img.crop((left, top, left + width, top + height))
    return _framed(img, top, left, height, width, 0)


def center_crop(img: Any, output_size: Any) -> Any:
    size = planes.pair(output_size)
    spare = [old - new for old, new in zip(size_of(img), size)]
    top, left = (round(n / 2) if n >= 0 else -(-n // 2) for n in spare)
    return crop(img, top, left, *size)


@takes_pixels
def pad(img: Any, padding: Any, fill: Any = 0, padding_mode: Any = "constant") -> Any:
    """`padding_mode` may also be a member of MindSpore's `Border`."""
    sides = list(padding) if isinstance(padding, (tuple, list)) else [padding]
    if len(sides) not in (1, 2, 4):
        raise ValueError(f"padding must be one, two or four numbers, not {padding}")
    left, top, right, bottom = sides * (4 // len(sides))
    mode = getattr(padding_mode, "name", padding_mode).lower()
    height, width = size_of(img)
    if mode == "constant":
        if is_pil(img):
            return ImageOps.expand(img, (left, top, right, bottom), planes.colour(fill, img))
        return _framed(img, -top, -left, top + height + bottom, left + width + right, fill)
    if mode not in ("edge", "reflect", "symmetric"):
        raise ValueError(f"padding_mode must be constant, edge, reflect or symmetric, not {mode}")
    rows, columns = _sources(height, top, bottom, mode), _sources(width, left, right, mode)
    if not is_pil(img):
        return planes.rounded_like(pick(planes.as_floats(img), rows, columns), img)
    pixels = np.asarray(img)[rows][:, columns]
    # A crop has the image's mode and palette, which an array does not carry.
    padded = img.crop((0, 0, len(columns), len(rows)))
    padded.frombytes(Image.fromarray(pixels).tobytes())
    return padded


@takes_pixels
def hflip(img: Any) -> Any:
    if is_pil(img):
        return ImageOps.mirror(img)
    return planes.operations_for(img).take(img, np.arange(img.shape[-1])[::-1], -1)


@takes_pixels
def vflip(img: Any) -> Any:
    if is_pil(img):
        return ImageOps.flip(img)
    return planes.operations_for(img).take(img, np.arange(img.shape[-2])[::-1], -2)


def _sources(length: int, before: int, after: int, mode: Any) -> Any:
    """The position that each one of a padded axis copies. Negative padding crops first."""
    kept = np.arange(max(-before, 0), length - max(-after, 0))
    return np.pad(kept, (max(before, 0), max(after, 0)), mode)


def _framed(x: Any, top: int, left: int, height: int, width: int, fill: Any) -> Any:
    operations, (old_height, old_width) = planes.operations_for(x), size_of(x)
    if 0 <= top <= old_height - height and 0 <= left <= old_width - width:
        return x[..., top : top + height, left : left + width]
    rows, columns = np.arange(top, top + height), np.arange(left, left + width)
    near_rows, near_columns = rows.clip(0, old_height - 1), columns.clip(0, old_width - 1)
    picked = pick(planes.as_floats(x), near_rows, near_columns)
    inside = planes.constant(np.outer(rows == near_rows, columns == near_columns), picked) > 0
    framed = operations.library.where(inside, picked, planes.per_channel(fill or 0, picked))
    return planes.rounded_like(framed, x)
