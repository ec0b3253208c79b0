"""The random transforms."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import colours
from .cropping import crop, hflip, pad, vflip
from .planes import pair, size_of
from .resizing import BILINEAR, NEAREST, resize
from .warping import affine, perspective, rotate

_ATTEMPTS = 10


@dataclass(eq=False)
class RandomHorizontalFlip:
    p: float = 0.5

    def __call__(self, img: Any) -> Any:
        return hflip(img) if random.random() < self.p else img


@dataclass(eq=False)
class RandomVerticalFlip:
    p: float = 0.5

    def __call__(self, img: Any) -> Any:
        return vflip(img) if random.random() < self.p else img


@dataclass(eq=False)
class RandomCrop:
    size: Any
    padding: Any = None
    pad_if_needed: bool = False
    fill: Any = 0
    padding_mode: Any = "constant"

    def __call__(self, img: Any) -> Any:
        size = pair(self.size)
        if self.padding is not None:
            img = pad(img, self.padding, self.fill, self.padding_mode)
        lacking = [max(new - old, 0) for old, new in zip(size_of(img), size)]
        if any(lacking):
            if not self.pad_if_needed:
                raise ValueError(f"a crop of {size} does not fit an image of {size_of(img)}")
            img = pad(img, lacking[::-1], self.fill, self.padding_mode)
        top, left = (random.randint(0, old - new) for old, new in zip(size_of(img), size))
        return crop(img, top, left, *size)


@dataclass(eq=False)
class RandomResizedCrop:
    size: Any
    scale: Sequence[float] = (0.08, 1.0)
    ratio: Sequence[float] = (3 / 4, 4 / 3)
    interpolation: Any = BILINEAR
    antialias: bool | None = True

    def __call__(self, img: Any) -> Any:
        part = crop(img, *self.get_params(img, self.scale, self.ratio))
        return resize(part, pair(self.size), self.interpolation, antialias=self.antialias)

    @staticmethod
    def get_params(
        img: Any, scale: Sequence[float], ratio: Sequence[float]
    ) -> tuple[int, int, int, int]:
        """The top, left, height and width of a crop."""
        height, width = size_of(img)
        for _ in range(_ATTEMPTS):
            area = height * width * random.uniform(*scale)
            aspect = math.exp(random.uniform(*map(math.log, ratio)))
            h, w = round(math.sqrt(area / aspect)), round(math.sqrt(area * aspect))
            if 0 < h <= height and 0 < w <= width:
                return random.randint(0, height - h), random.randint(0, width - w), h, w
        h, w = min(height, round(width / min(ratio))), min(width, round(height * max(ratio)))
        return (height - h) // 2, (width - w) // 2, h, w


@dataclass(eq=False)
class RandomRotation:
    degrees: Any
    interpolation: Any = NEAREST
    expand: bool = False
    center: Sequence[float] | None = None
    fill: Any = 0

    def __post_init__(self) -> None:
        self.degrees = _span("degrees", self.degrees)

    def __call__(self, img: Any) -> Any:
        angle = random.uniform(*self.degrees)
        return rotate(img, angle, self.interpolation, self.expand, self.center, self.fill or 0)


@dataclass(eq=False)
class RandomAffine:
    degrees: Any
    translate: Sequence[float] | None = None
    scale: Sequence[float] | None = None
    shear: Any = None
    interpolation: Any = NEAREST
    fill: Any = 0
    center: Sequence[float] | None = None

    def __post_init__(self) -> None:
        self.degrees = _span("degrees", self.degrees)
        self.shear = None if self.shear is None else _span("shear", self.shear, lengths=(2, 4))

    def __call__(self, img: Any) -> Any:
        reach = [n * share for n, share in zip(size_of(img)[::-1], self.translate or (0, 0))]
        shift = [round(random.uniform(-n, n)) for n in reach]
        bounds = [*(self.shear or ()), 0, 0, 0, 0]
        shear = random.uniform(*bounds[:2]), random.uniform(*bounds[2:4])
        angle, scale = random.uniform(*self.degrees), random.uniform(*(self.scale or (1, 1)))
        fill = self.fill or 0
        return affine(img, angle, shift, scale, shear, self.interpolation, fill, self.center)


@dataclass(eq=False)
class RandomPerspective:
    distortion_scale: float = 0.5
    p: float = 0.5
    interpolation: Any = BILINEAR
    fill: Any = 0

    def __call__(self, img: Any) -> Any:
        if random.random() >= self.p:
            return img
        height, width = size_of(img)

        def inward(edge: int, length: int) -> int:
            step = random.randint(0, int(self.distortion_scale * (length // 2)))
            return edge - step if edge else step

        corners = [(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1)]
        moved = [(inward(x, width), inward(y, height)) for x, y in corners]
        return perspective(img, corners, moved, self.interpolation, self.fill or 0)


@dataclass(eq=False)
class ColorJitter:
    brightness: Any = 0
    contrast: Any = 0
    saturation: Any = 0
    hue: Any = 0

    def __post_init__(self) -> None:
        self.brightness = _factors("brightness", self.brightness)
        self.contrast = _factors("contrast", self.contrast)
        self.saturation = _factors("saturation", self.saturation)
        low, high = _span("hue", self.hue)
        if not -0.5 <= low <= high <= 0.5:
            raise ValueError(f"hue must lie between -0.5 and 0.5, not {self.hue}")
        self.hue = None if low == high == 0 else (low, high)

    def __call__(self, img: Any) -> Any:
        steps: list[tuple[Any, Any]] = [
            (colours.adjust_brightness, self.brightness),
            (colours.adjust_contrast, self.contrast),
            (colours.adjust_saturation, self.saturation),
            (colours.adjust_hue, self.hue),
        ]
        random.shuffle(steps)
        for adjust, bounds in steps:
            if bounds is not None:
                img = adjust(img, random.uniform(*bounds))
        return img


@dataclass(eq=False)
class GaussianBlur:
    kernel_size: Any
    sigma: Any = (0.1, 2.0)

    def __post_init__(self) -> None:
        self.kernel_size = pair(self.kernel_size)
        self.sigma = tuple(self.sigma) if isinstance(self.sigma, Sequence) else (self.sigma,) * 2
        if any(size <= 0 or size % 2 == 0 for size in self.kernel_size):
            raise ValueError(f"kernel_size must be odd and positive, not {self.kernel_size}")
        if len(self.sigma) != 2 or not 0 < self.sigma[0] <= self.sigma[1]:
            raise ValueError(f"sigma must be a positive number or range, not {self.sigma}")

    def __call__(self, img: Any) -> Any:
        return colours.gaussian_blur(img, self.kernel_size, random.uniform(*self.sigma))


def _span(name: str, value: Any, centre: float = 0, lengths: Sequence[int] = (2,)) -> list[float]:
    """A number is the reach to either side of `centre`."""
    if isinstance(value, Sequence):
        if len(value) not in lengths:
            raise ValueError(f"{name} must be a number or a range, not {value}")
        return [float(bound) for bound in value]
    if value < 0:
        raise ValueError(f"{name} must not be negative, but is {value}")
    return [centre - float(value), centre + float(value)]


def _factors(name: str, value: Any) -> tuple[float, float] | None:
    low, high = _span(name, value, centre=1)
    low = low if isinstance(value, Sequence) else max(low, 0)
    if not 0 <= low <= high:
        raise ValueError(f"{name} must be a range of factors from 0 up, not {value}")
    return None if low == high == 1 else (low, high)
