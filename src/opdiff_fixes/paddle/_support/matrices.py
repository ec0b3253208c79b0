"""Small steps that the matrix functions share."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .promotion import COMPLEX

DOUBLE = (paddle.float64, paddle.complex128)


def adjoint(x: Tensor) -> Tensor:
    return x.mT.conj() if x.dtype in COMPLEX else x.mT


def reciprocal_where(kept: Tensor, x: Tensor) -> Tensor:
    """Zero elsewhere."""
    return kept.astype(x.dtype) / paddle.where(kept, x, paddle.ones_like(x))


def broadcast_batches(x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    batch = paddle.broadcast_shape(x.shape[:-2], y.shape[:-2])
    return x.expand([*batch, *x.shape[-2:]]), y.expand([*batch, *y.shape[-2:]])


def solve_triangle(a: Tensor, b: Tensor, upper: bool, unitriangular: bool = False) -> Tensor:
    if not a.stop_gradient:
        if unitriangular:
            # The diagonal is not read, yet Paddle may give it a gradient.
            a = paddle.triu(a, 1) if upper else paddle.tril(a, -1)
        if b.stop_gradient:
            # Paddle derives the gradient of `a` from that of `b`, even where it skipped that.
            b = b.detach()
            b.stop_gradient = False
    return paddle.linalg.triangular_solve(a, b, upper, False, unitriangular)
