"""The linear algebra that torch keeps at its top level."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .._shared.matrices import SignedLog, SVDWithV, TriangularSolve
from ._support.matrices import adjoint, solve_triangle
from ._support.reflectors import block_reflector
from .linalg import _elimination, _solvers, _spectral


def slogdet(input: Tensor) -> SignedLog:
    return _elimination.slogdet(input)


def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    return _solvers.pinv(input, rcond)


def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> SVDWithV:
    if compute_uv:
        u, s, vh = _spectral.svd(input, not some)
        return SVDWithV(u, s, adjoint(vh))
    batch, rows, columns = input.shape[:-2], input.shape[-2], input.shape[-1]
    u = paddle.zeros([*batch, rows, rows], input.dtype)
    v = paddle.zeros([*batch, columns, columns], input.dtype)
    return SVDWithV(u, _spectral.svdvals(input), v)


def triangular_solve(
    input: Tensor,
    A: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
) -> TriangularSolve:
    solution = solve_triangle(A.mT if transpose else A, input, upper != transpose, unitriangular)
    return TriangularSolve(solution, A.expand([*solution.shape[:-2], *A.shape[-2:]]).clone())


def orgqr(input: Tensor, tau: Tensor) -> Tensor:
    return _solvers.householder_product(input, tau)


def ormqr(
    input: Tensor, input2: Tensor, input3: Tensor, left: bool = True, transpose: bool = False
) -> Tensor:
    if input2.shape[-1] == 0:
        return input3.clone()
    v, t = block_reflector(input, input2)
    t = adjoint(t) if transpose else t
    return input3 - (v @ (t @ (adjoint(v) @ input3)) if left else input3 @ v @ t @ adjoint(v))
