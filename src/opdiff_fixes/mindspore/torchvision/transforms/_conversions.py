"""Conversions between PIL images, pixels, and arrays in torch's layout."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from ...._shared.images.planes import is_pil, is_pixels, pil_of
from ..._support.promotion import NAMES


@dataclass(eq=False)
class ToTensor:
    """Gives an array with the channels first. Only bytes are scaled."""

    def __call__(self, pic: Any) -> Any:
        pixels = np.asarray(pic.convert("L") if is_pil(pic) and pic.mode == "1" else pic)
        if pixels.ndim not in (2, 3):
            raise ValueError(f"an image has two or three axes, not shape {pixels.shape}")
        planes = np.atleast_3d(pixels).transpose(2, 0, 1).copy()
        return planes.astype("float32") / 255 if planes.dtype == np.uint8 else planes


@dataclass(eq=False)
class ToPILImage:
    mode: str | None = None

    def __call__(self, pic: Any) -> Any:
        pixels = pic if is_pixels(pic) or pic.ndim == 2 else pic.transpose(1, 2, 0)
        if pixels.dtype.kind == "f" and self.mode != "F":
            pixels = (pixels * 255).astype("uint8")
        img = pil_of(pixels)
        if self.mode is None or self.mode == img.mode:
            return img
        if pixels.dtype != np.uint8 or Image.getmodebands(self.mode) != len(img.getbands()):
            raise ValueError(f"mode {self.mode} does not fit an image of mode {img.mode}")
        return Image.frombytes(self.mode, img.size, img.tobytes())


@dataclass(eq=False)
class ConvertImageDtype:
    """Scales too: floats run to 1, and integers to their largest value."""

    dtype: Any

    def __call__(self, image: Any) -> Any:
        old, new = image.dtype, np.dtype(NAMES[self.dtype])
        if new.kind == "f":
            scaled = image.astype(new)
            return scaled if old.kind == "f" else scaled / new.type(np.iinfo(old).max)
        levels = np.iinfo(new).max + 1
        if old.kind == "f":
            if new.itemsize >= old.itemsize:
                raise RuntimeError(f"{old} is too coarse to be scaled to {new}")
            return (image * np.promote_types(old, "float32").type(levels - 1e-3)).astype(new)
        before = np.iinfo(old).max + 1
        if before > levels:
            return (image // (before // levels)).astype(new)
        return image.astype(new) * new.type(levels // before)
