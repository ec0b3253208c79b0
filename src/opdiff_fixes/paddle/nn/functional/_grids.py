"""Sampling by a grid of points. Paddle's `align_corners` is True by default, and torch's False."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import functional as native

from ...._shared.resizing import cubic_far, cubic_near

_sampled: Any = native.grid_sample


def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    if mode == "bicubic":
        return _bicubic(input, grid, padding_mode, bool(align_corners))
    if input.stop_gradient and not grid.stop_gradient and paddle.is_grad_enabled():
        # The backward kernel crashes unless the input takes a gradient too.
        input = input.detach()
        input.stop_gradient = False
    result: Tensor = _sampled(input, grid, mode, padding_mode, bool(align_corners))
    return result


def affine_grid(theta: Tensor, size: Sequence[int], align_corners: bool | None = None) -> Tensor:
    rank = len(size) - 2
    if rank not in (2, 3) or list(theta.shape[1:]) != [rank, rank + 1]:
        raise ValueError("theta must be [N, 2, 3] for a size of 4 entries, or [N, 3, 4] for 5")
    # Between aligned corners Paddle divides by 0 for a single point. torch's is the centre.
    single = [at for at in range(rank) if align_corners and size[at + 2] == 1]
    lengths = [3 if at in single else size[at + 2] for at in range(rank)]
    grid = native.affine_grid(theta, [size[0], size[1], *lengths], bool(align_corners))
    for at in single:
        grid = paddle.slice(grid, [at + 1], [1], [2])
    return grid


def _bicubic(input: Tensor, grid: Tensor, padding_mode: str, corners: bool) -> Tensor:
    """Paddle lacks the mode. Each of the 16 neighbours is a nearest sample, which pads it too."""
    if input.ndim != 4:
        raise ValueError("mode 'bicubic' needs an input with 4 axes")
    columns = _cubic_neighbours(grid[:, :, :, 0], input.shape[3], corners)
    rows = _cubic_neighbours(grid[:, :, :, 1], input.shape[2], corners)
    terms = []
    for y, y_weight in rows:
        for x, x_weight in columns:
            pixels = _sampled(input, paddle.stack([x, y], 3), "nearest", padding_mode, corners)
            terms.append(pixels * (x_weight * y_weight).unsqueeze(1))
    return paddle.add_n(terms)


def _cubic_neighbours(points: Tensor, n: int, corners: bool) -> list[tuple[Tensor, Tensor]]:
    """Along one axis: the grid's coordinates of four pixels, each with its weight."""
    span, edge = (n - 1, 0.0) if corners else (n, 0.5)
    places = (points + 1) * (span / 2) - edge
    below = places.detach().floor()
    t = places - below
    weights = [cubic_far(t + 1), cubic_near(t), cubic_near(1 - t), cubic_far(2 - t)]
    return [((below + (at - 1 + edge)) * (2 / max(span, 1)) - 1, weights[at]) for at in range(4)]
