"""Resizing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import mindspore
from mindspore import Tensor, ops

from ...._shared.resizing import check_mode, extent, neighbours, shrinks_to_one
from ...._shared.windows import Axes, Size
from ._pooling import adaptive_avg_pool1d


def interpolate(
    input: Tensor,
    size: Size | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    check_mode(input.ndim - 2, mode, align_corners, antialias)
    sizes, factors = extent(input.shape[2:], size, scale_factor, recompute_scale_factor)
    if mode == "area":
        if input.ndim == 3:
            return adaptive_avg_pool1d(input, sizes)
        return ops.interpolate(input, sizes, mode=mode)
    if _is_native(mode, sizes, antialias) and (factors is None or align_corners):
        return ops.interpolate(input, sizes, None, mode, align_corners)
    is_blended = mode not in ("nearest", "nearest-exact")
    if is_blended and not input.is_floating_point():
        raise NotImplementedError("integers can be resized only by the nearest modes")
    x = input.float() if input.dtype in (mindspore.float16, mindspore.bfloat16) else input
    tables = _tables(x.dtype, x.shape[2:], sizes, factors, mode, bool(align_corners), antialias)
    for at in range(len(tables)):
        places, weights = tables[at]
        x = _mixed(x, places, weights, at + 2) if is_blended else ops.gather(x, places[0], at + 2)
    return x.astype(input.dtype)


def upsample(
    input: Tensor,
    size: Size | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    return interpolate(input, size, scale_factor, mode, align_corners)


def _is_native(mode: str, sizes: Axes, antialias: bool) -> bool:
    """MindSpore has another cubic kernel, and takes the first element for a length of 1."""
    if mode == "linear":
        return not shrinks_to_one(sizes)
    if mode == "nearest-exact":
        return len(sizes) < 3
    return mode != "bicubic" and not antialias


def _mixed(x: Tensor, places: Sequence[Tensor], weights: Sequence[Tensor], axis: int) -> Tensor:
    total = ops.gather(x, places[0], axis) * weights[0]
    for at in range(1, len(places)):
        total = total + ops.gather(x, places[at], axis) * weights[at]
    return total


@ops.constexpr(reuse_result=False)
def _tables(dtype: Any, lengths: Axes, *options: Any) -> tuple[Any, ...]:
    """Those of `neighbours`, with a tensor for each row."""
    tables = []
    for at, (places, weights) in enumerate(neighbours(lengths, *options)):
        shape = (-1,) + (1,) * (len(lengths) - 1 - at)
        shares = [] if weights is None else [Tensor(row.reshape(shape), dtype) for row in weights]
        tables.append((tuple(map(Tensor, places)), tuple(shares)))
    return tuple(tables)
