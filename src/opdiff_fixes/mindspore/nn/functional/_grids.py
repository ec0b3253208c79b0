"""Sampling by a grid of points."""

from __future__ import annotations

from mindspore import Tensor, ops


def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    return ops.grid_sample(input, grid, mode, padding_mode, bool(align_corners))
