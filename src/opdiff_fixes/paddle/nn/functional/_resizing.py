"""Resizing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import functional as native

from ...._shared.resizing import check_mode, extent, neighbours, shrinks_to_one
from ...._shared.windows import Axes, Size

_resized: Any = native.interpolate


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
    lengths, corners = input.shape[2:], bool(align_corners)
    if mode == "area":
        return _natively(input, sizes, None, mode, False, False)
    # For a length of 1 Paddle takes the first element, where torch takes the middle.
    is_native = mode == "nearest" or (mode != "nearest-exact" and not shrinks_to_one(sizes))
    if is_native and (factors is None or corners):
        return _natively(input, sizes, None, mode, corners, antialias)
    if is_native and factors is not None and _takes_factors(lengths, sizes, factors):
        return _natively(input, None, factors, mode, corners, antialias)
    return _mixed(input, neighbours(lengths, sizes, factors, mode, corners, antialias))


def upsample(
    input: Tensor,
    size: Size | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    return interpolate(input, size, scale_factor, mode, align_corners)


def _takes_factors(lengths: Sequence[int], sizes: Axes, factors: Sequence[float]) -> bool:
    """Paddle rounds a factor to float32, and differs where an axis stays or doubles."""
    axes = zip(lengths, sizes, factors)
    return all([factor * 256 % 1 == 0 and m not in (n, 2 * n) for n, m, factor in axes])  # noqa: C419


def _natively(
    input: Tensor, sizes: Any, factors: Any, mode: str, corners: bool, antialias: bool
) -> Tensor:
    result: Tensor
    if mode == "nearest" and input.ndim == 3:
        # Paddle has this mode for images and volumes only.
        sizes = None if sizes is None else (1, *sizes)
        factors = None if factors is None else (1.0, *factors)
        result = _resized(input.unsqueeze(2), sizes, factors).squeeze(2)
    else:
        result = _resized(input, sizes, factors, mode, corners, antialias=antialias)
    return result


def _mixed(input: Tensor, tables: list[tuple[Any, Any]]) -> Tensor:
    """One axis after another, with half precision widened."""
    x = input.astype("float32") if input.dtype in (paddle.float16, paddle.bfloat16) else input
    for at, (places, weights) in enumerate(tables):
        parts = [paddle.gather(x, paddle.to_tensor(row), at + 2) for row in places]
        if weights is None:
            x = parts[0]
        elif not paddle.is_floating_point(x):
            raise NotImplementedError("integers can be resized only by the nearest modes")
        else:
            columns = weights.reshape(*weights.shape, *[1] * (len(tables) - 1 - at))
            shares = [paddle.to_tensor(column.tolist(), x.dtype) for column in columns]
            x = paddle.add_n([part * share for part, share in zip(parts, shares)])
    return x.astype(input.dtype)
