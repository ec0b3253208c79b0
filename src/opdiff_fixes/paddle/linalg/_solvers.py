"""Solutions of linear systems, pseudoinverses and QR."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor
from paddle.autograd import PyLayer

from ..._shared.matrices import QR, LeastSquares, default_rtol, holds_vectors, pinv_gradient
from .._support.matrices import DOUBLE, adjoint, broadcast_batches, reciprocal_where, solve_triangle
from .._support.promotion import as_dtype
from .._support.reflectors import block_reflector


def solve_triangular(
    input: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    if left:
        return solve_triangle(input, B, upper, unitriangular)
    return solve_triangle(input.mT, B.mT, not upper, unitriangular).mT


def qr(input: Tensor, mode: str = "reduced") -> QR:
    if mode == "r":
        return QR(paddle.empty([0], input.dtype), paddle.linalg.qr(input, mode))
    q, r = paddle.linalg.qr(input, mode)
    return QR(q, r)


def householder_product(input: Tensor, tau: Tensor) -> Tensor:
    rows, columns = input.shape[-2:]
    if not rows >= columns >= tau.shape[-1]:
        raise ValueError("householder_product needs rows >= columns >= the length of tau")
    identity = paddle.eye(rows, columns, input.dtype)
    if tau.shape[-1] == 0:
        return identity + paddle.zeros_like(input)
    v, t = block_reflector(input, tau)
    return identity - v @ (t @ adjoint(v[..., :columns, :]))


def pinv(
    input: Tensor,
    rcond: Any = None,
    hermitian: bool = False,
    *,
    atol: Any = None,
    rtol: Any = None,
) -> Tensor:
    if 0 in input.shape:
        return input.mT.clone()
    x = input.detach()
    if hermitian:
        values, u = paddle.linalg.eigh(x)
        v = u
    else:
        u, values, vh = paddle.linalg.svd(x)
        v = adjoint(vh)
    sizes = values.abs()
    floor = as_dtype(0.0 if atol is None else atol, sizes.dtype)
    share = rtol if rcond is None else rcond
    if share is None:
        share = (floor <= 0).astype(sizes.dtype) * default_rtol(x.shape, x.dtype in DOUBLE)
    cutoff = paddle.maximum(floor, as_dtype(share, sizes.dtype) * sizes.max(-1))
    inverted = reciprocal_where(sizes > cutoff.unsqueeze(-1), values)
    inverse = (v * inverted.unsqueeze(-2)) @ adjoint(u)
    return inverse if input.stop_gradient else _Pseudoinverse.apply(input, inverse.detach())


def lstsq(
    input: Tensor, b: Tensor, rcond: float | None = None, *, driver: str | None = None
) -> LeastSquares:
    vectors = holds_vectors(b.shape, input.shape)
    a, b = broadcast_batches(input, b.unsqueeze(-1) if vectors else b)
    if rcond is None:
        rcond = default_rtol(a.shape, a.dtype in DOUBLE)
    solution, residuals, rank, values = paddle.linalg.lstsq(a.detach(), b.detach(), rcond, driver)
    if not (a.stop_gradient and b.stop_gradient):
        # The kernel has no gradient, so its values borrow that of the formula.
        if a.shape[-2] > a.shape[-1] and driver not in (None, "gelsy"):
            # There are none if a matrix lacks full rank.
            squares = (a @ solution - b).square().sum(-2).flatten()[: residuals.numel()]
            residuals = _with_gradient(residuals, squares.reshape(paddle.shape(residuals)))
        solution = _with_gradient(solution, pinv(a) @ b)
    if paddle.in_dynamic_mode():
        # The compiler mistakes its dtype, and so cannot cast it.
        rank = rank.astype(paddle.int64)
    return LeastSquares(solution.squeeze(-1) if vectors else solution, residuals, rank, values)


def _with_gradient(value: Tensor, of: Tensor) -> Tensor:
    return value + (of - of.detach())


class _Pseudoinverse(PyLayer):
    """Gives a pseudoinverse torch's gradient."""

    @staticmethod
    def forward(ctx: Any, a: Tensor, inverse: Tensor) -> Tensor:
        ctx.save_for_backward(a, inverse)
        # When compiled, a result that does not depend on `a` would get no gradient.
        return inverse + 0 * a.mT

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        a, inverse = ctx.saved_tensor()
        if paddle.in_dynamic_mode() and paddle.is_grad_enabled():
            # For a second derivative.
            inverse = _Pseudoinverse.apply(a, inverse)
        return pinv_gradient(a, inverse, grad, adjoint), None
