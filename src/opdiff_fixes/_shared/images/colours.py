"""What changes the values of pixels: colour adjustments, normalisation and blur."""

from __future__ import annotations

from typing import Any

import numpy as np
from PIL import Image, ImageEnhance

from . import planes
from .cropping import pad
from .planes import as_floats, is_float, is_pil, operations_for, per_channel, takes_pixels


@takes_pixels
def rgb_to_grayscale(img: Any, num_output_channels: int = 1) -> Any:
    if num_output_channels not in (1, 3):
        raise ValueError(f"num_output_channels must be 1 or 3, not {num_output_channels}")
    if is_pil(img):
        return img.convert("L") if num_output_channels == 1 else img.convert("L").convert("RGB")
    x = as_floats(img)
    if _is_grey(img):
        # In torch it keeps its one channel, whatever is asked for.
        return (x * 1).astype(img.dtype)
    red, green, blue = _channels(x)
    grey = [0.2989 * red + 0.587 * green + 0.114 * blue] * num_output_channels
    return operations_for(img).library.stack(grey, -3).astype(img.dtype)


@takes_pixels
def adjust_brightness(img: Any, brightness_factor: float) -> Any:
    if is_pil(img):
        return ImageEnhance.Brightness(img).enhance(brightness_factor)
    return _blended(img, 0.0, brightness_factor)


@takes_pixels
def adjust_contrast(img: Any, contrast_factor: float) -> Any:
    if is_pil(img):
        return ImageEnhance.Contrast(img).enhance(contrast_factor)
    mean = as_floats(rgb_to_grayscale(img)).mean((-2, -1))
    return _blended(img, mean[..., None, None], contrast_factor)


@takes_pixels
def adjust_saturation(img: Any, saturation_factor: float) -> Any:
    if is_pil(img):
        return ImageEnhance.Color(img).enhance(saturation_factor)
    if _is_grey(img):
        return img
    return _blended(img, as_floats(rgb_to_grayscale(img)), saturation_factor)


@takes_pixels
def adjust_hue(img: Any, hue_factor: float) -> Any:
    if is_pil(img):
        if img.mode in ("L", "1", "I", "F"):
            return img
        hue, saturation, value = img.convert("HSV").split()
        turned = hue.point([(level + int(hue_factor * 255)) % 256 for level in range(256)])
        return Image.merge("HSV", (turned, saturation, value)).convert(img.mode)
    if _is_grey(img):
        return img
    library = operations_for(img).library
    red, green, blue = _channels(as_floats(img))
    high = library.maximum(library.maximum(red, green), blue)
    chroma = high - library.minimum(library.minimum(red, green), blue)
    sixths = library.where(high == green, blue - red + 2 * chroma, red - green + 4 * chroma)
    sixths = library.where(high == red, green - blue, sixths)
    sixths = sixths / (chroma + (chroma == 0).astype(chroma.dtype)) + 6 * (hue_factor + 1)
    phases = [(sixths + start) % 6 for start in (5, 3, 1)]
    channels = [high - chroma * library.minimum(k, 4 - k).clip(0, 1) for k in phases]
    return planes.rounded_like(library.stack(channels, -3), img)


def normalize(tensor: Any, mean: Any, std: Any, inplace: bool = False) -> Any:
    if not is_float(tensor) or tensor.ndim < 3:
        raise TypeError("normalize needs floats of shape [..., channels, height, width]")
    if not np.all(std):
        raise ValueError("std must not be zero")
    result = (tensor - per_channel(mean, tensor)) / per_channel(std, tensor)
    return operations_for(tensor).overwrite(tensor, result) if inplace else result


@takes_pixels
def gaussian_blur(img: Any, kernel_size: tuple[int, int], sigma: float) -> Any:
    """`kernel_size` is a width and a height."""
    if is_pil(img):
        pixels = np.atleast_3d(np.asarray(img))
        blurred = _blurred(pixels.transpose(2, 0, 1).astype("float32"), kernel_size, sigma)
        rounded = planes.rounded_like(blurred, pixels).transpose(1, 2, 0)
        return Image.frombytes(img.mode, img.size, rounded.tobytes())
    return planes.rounded_like(_blurred(as_floats(img), kernel_size, sigma), img)


def _blurred(x: Any, kernel_size: tuple[int, int], sigma: float) -> Any:
    height, width = x.shape[-2:]
    x = pad(x, [size // 2 for size in kernel_size], padding_mode="reflect")
    across, down = (_bell(size, sigma) for size in kernel_size)
    x = sum(x[..., at : at + width] * weight for at, weight in enumerate(across))
    return sum(x[..., at : at + height, :] * weight for at, weight in enumerate(down))


def _bell(size: int, sigma: float) -> Any:
    weights = np.exp(-0.5 * ((np.arange(size) - size // 2) / sigma) ** 2)
    return (weights / weights.sum()).tolist()


def _is_grey(x: Any) -> bool:
    if x.ndim < 3 or x.shape[-3] not in (1, 3):
        raise TypeError(f"expected one channel or three, not shape {tuple(x.shape)}")
    return bool(x.shape[-3] == 1)


def _channels(x: Any) -> list[Any]:
    return [x[..., at, :, :] for at in range(3)]


def _blended(x: Any, other: Any, factor: float) -> Any:
    top = 1.0 if is_float(x) else float(np.iinfo(operations_for(x).dtype_name(x)).max)
    return (as_floats(x) * factor + other * (1.0 - factor)).clip(0.0, top).astype(x.dtype)
