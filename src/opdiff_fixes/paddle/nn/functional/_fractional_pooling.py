"""Fractional max pooling. Paddle's draws one offset for all planes and axes, and other windows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from ...._shared.windows import Axes, Size, area, lacks_batch, per_axis


def fractional_max_pool2d(
    input: Tensor,
    kernel_size: Size,
    output_size: Size | None = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    sizes = _sizes(input.shape[-2:], output_size, output_ratio)
    return _pooled(
        input, per_axis(kernel_size, 2, "kernel_size"), sizes, _random_samples, return_indices
    )


def fractional_max_pool3d(
    input: Tensor,
    kernel_size: Size,
    output_size: Size | None = None,
    output_ratio: float | Sequence[float] | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    sizes = _sizes(input.shape[-3:], output_size, output_ratio)
    return _pooled(
        input, per_axis(kernel_size, 3, "kernel_size"), sizes, _random_samples, return_indices
    )


def _sizes(lengths: Sequence[int], output_size: Size | None, ratio: Any) -> Axes:
    if output_size is None:
        if ratio is None:
            raise ValueError("output_size or output_ratio must be given")
        ratios = ratio if isinstance(ratio, (tuple, list)) else [ratio] * len(lengths)
        output_size = [int(n * share) for n, share in zip(lengths, ratios)]
    return per_axis(output_size, len(lengths), "output_size")


def _pooled(
    input: Tensor, kernel: Axes, sizes: Axes, samples: Tensor | None, return_indices: bool
) -> Any:
    rank = len(kernel)
    is_single = lacks_batch(input.ndim, rank)
    x = input.unsqueeze(0) if is_single else input
    outer, lengths = x.shape[:2], x.shape[2:]
    dtype = "float64" if x.dtype == paddle.float64 else "float32"
    samples = paddle.rand([*outer, rank], dtype) if samples is None else samples.astype(dtype)
    # Flat positions: of each window's first element, and of the others from there.
    firsts, offsets = paddle.zeros([*outer, 1], "int64"), paddle.zeros([1], "int64")
    for at, (n, k, m) in enumerate(zip(lengths, kernel, sizes)):
        # In two dimensions torch's first sample is for the width.
        starts = _starts(samples.detach()[:, :, 1 - at if rank == 2 else at], n, k, m)
        firsts = (firsts.unsqueeze(3) * n + starts.unsqueeze(2)).flatten(2)
        offsets = (offsets.unsqueeze(1) * n + paddle.arange(k)).flatten()
    planes, places = x.flatten(2), (firsts.unsqueeze(3) + offsets).flatten(2)
    windows = paddle.take_along_axis(planes.detach(), places, 2, broadcast=False)
    best = windows.reshape([0, 0, area(sizes), area(kernel)]).argmax(3)
    indices = firsts + paddle.gather(offsets, best.flatten()).reshape(best.shape)
    shape = [*input.shape[:-rank], *sizes]
    values = paddle.take_along_axis(planes, indices, 2, broadcast=False).reshape(shape)
    return (values, indices.reshape(shape)) if return_indices else values


def _starts(samples: Tensor, n: int, k: int, m: int) -> Tensor:
    """Of `m` windows along one axis of each plane. The last ends with the axis."""
    if m + k - 1 > n:
        raise ValueError(f"{m} windows of {k} do not fit a length of {n}")
    step, shifts = (n - k) / max(m - 1, 1), samples.unsqueeze(2)
    counts = paddle.arange(m, dtype=samples.dtype)
    starts = ((counts + shifts) * step).floor() - (shifts * step).floor()
    return starts.masked_fill(counts == m - 1, n - k).astype("int64")
