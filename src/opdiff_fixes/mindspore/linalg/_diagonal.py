"""Diagonals of the last two axes. MindSpore's default is the first two."""

from __future__ import annotations

from mindspore import Tensor, ops


def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    return ops.diagonal(A, offset, dim1, dim2)
