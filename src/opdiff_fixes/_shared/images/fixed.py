"""The transforms that draw nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .colours import normalize, rgb_to_grayscale
from .cropping import center_crop, pad
from .resizing import BILINEAR, resize


@dataclass(eq=False)
class Compose:
    transforms: Sequence[Callable[[Any], Any]]

    def __call__(self, img: Any) -> Any:
        for transform in self.transforms:
            img = transform(img)
        return img


@dataclass(eq=False)
class Resize:
    size: Any
    interpolation: Any = BILINEAR
    max_size: int | None = None
    antialias: bool | None = True

    def __call__(self, img: Any) -> Any:
        return resize(img, self.size, self.interpolation, self.max_size, self.antialias)


@dataclass(eq=False)
class CenterCrop:
    size: Any

    def __call__(self, img: Any) -> Any:
        return center_crop(img, self.size)


@dataclass(eq=False)
class Pad:
    padding: Any
    fill: Any = 0
    padding_mode: Any = "constant"

    def __call__(self, img: Any) -> Any:
        return pad(img, self.padding, self.fill, self.padding_mode)


@dataclass(eq=False)
class Grayscale:
    num_output_channels: int = 1

    def __call__(self, img: Any) -> Any:
        return rgb_to_grayscale(img, self.num_output_channels)


@dataclass(eq=False)
class Normalize:
    mean: Any
    std: Any
    inplace: bool = False

    def __call__(self, tensor: Any) -> Any:
        return normalize(tensor, self.mean, self.std, self.inplace)
