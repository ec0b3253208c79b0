"""Diagonals of the last two axes. Paddle's default is the first two."""

from __future__ import annotations

import paddle
from paddle import Tensor


def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    return paddle.diagonal(A, offset, dim1, dim2)
