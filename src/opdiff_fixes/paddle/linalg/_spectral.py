"""Singular values and eigenvalues."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor
from paddle.autograd import PyLayer

from ..._shared.matrices import SVD, Eigen
from .._support.matrices import adjoint, reciprocal_where

_MAGNIFIED = 2.0**30


def svd(input: Tensor, full_matrices: bool = True, *, driver: str | None = None) -> SVD:
    """`driver` chooses among CUDA's algorithms in torch. Paddle makes that choice itself."""
    rows, columns = input.shape[-2:]
    if not full_matrices or rows == columns or input.stop_gradient:
        u, s, vh = paddle.linalg.svd(input, full_matrices)
        return SVD(u, s, vh)
    # Paddle's gradient is wrong for full matrices. In torch the extra vectors have none.
    u, s, vh = paddle.linalg.svd(input, False)
    full_u, _, full_vh = paddle.linalg.svd(input.detach(), True)
    if rows > columns:
        return SVD(paddle.concat([u, full_u[..., columns:]], -1), s, vh)
    return SVD(u, s, paddle.concat([vh, full_vh[..., rows:, :]], -2))


def svdvals(input: Tensor, *, driver: str | None = None) -> Tensor:
    if input.is_complex() or 0 in input.shape:
        return paddle.linalg.svd(input)[1]
    if input.ndim <= 3:
        return paddle.linalg.svdvals(input)
    # The kernel merges the batch axes.
    return paddle.linalg.svdvals(input.flatten(0, -3)).unflatten(0, input.shape[:-2])


def eig(input: Tensor) -> Eigen:
    if input.is_complex() or 0 in input.shape:
        values, vectors = paddle.linalg.eig(input)
        return Eigen(values, vectors)
    # Paddle takes an eigenvalue whose imaginary part is below a fixed bound for a real one.
    size = input.detach().abs().max([-2, -1], keepdim=True)
    # A power of two, so that scaling rounds nothing.
    size = paddle.pow(paddle.full_like(size, 2), size.log2().floor().clip(min=-100))
    values, vectors = paddle.linalg.eig(input / size * _MAGNIFIED)
    return Eigen(values / _MAGNIFIED * size.squeeze(-1), vectors)


def eigvals(input: Tensor) -> Tensor:
    if input.stop_gradient or 0 in input.shape:
        return paddle.linalg.eigvals(input)
    return _Eigenvalues.apply(input)


def eigh(input: Tensor, UPLO: str = "L") -> Eigen:
    if input.stop_gradient or 0 in input.shape:
        values, vectors = paddle.linalg.eigh(input, UPLO)
    else:
        values, vectors = _Hermitian.apply(input, UPLO)
    return Eigen(values, vectors)


def eigvalsh(input: Tensor, UPLO: str = "L") -> Tensor:
    return paddle.linalg.eigvalsh(input, UPLO) if input.stop_gradient else eigh(input, UPLO)[0]


class _Eigenvalues(PyLayer):
    """Paddle's `eigvals` has no gradient."""

    @staticmethod
    def forward(ctx: Any, a: Tensor) -> Tensor:
        values, vectors = eig(a)
        ctx.save_for_backward(vectors)
        ctx.is_complex = a.is_complex()
        return values

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        rows = adjoint(ctx.saved_tensor()[0])
        result = paddle.linalg.inv(rows) @ (grad.unsqueeze(-1) * rows)
        return result if ctx.is_complex else result.real()


class _Hermitian(PyLayer):
    """Paddle's gradient is wrong for all but the first matrix of a batch."""

    @staticmethod
    def forward(ctx: Any, a: Tensor, triangle: str) -> tuple[Tensor, Tensor]:
        values, vectors = paddle.linalg.eigh(a, triangle)
        ctx.save_for_backward(a, values, vectors)
        ctx.triangle = triangle
        return values, vectors

    @staticmethod
    def backward(ctx: Any, of_values: Tensor, of_vectors: Tensor) -> Tensor:
        a, values, vectors = ctx.saved_tensor()
        if paddle.in_dynamic_mode() and paddle.is_grad_enabled():
            # For a second derivative.
            values, vectors = _Hermitian.apply(a, ctx.triangle)
        gaps = values.unsqueeze(-2) - values.unsqueeze(-1)
        turn = adjoint(vectors) @ of_vectors
        inner = (turn - adjoint(turn)) * reciprocal_where(gaps != 0, 2 * gaps)
        return vectors @ (inner + paddle.diag_embed(of_values)) @ adjoint(vectors)
