"""The Cholesky and LU factorisations, and what follows from them."""

from __future__ import annotations

import paddle
from paddle import Tensor

from ..._shared.matrices import LU, CholeskyEx, InverseEx, LUFactorEx, SignedLog


def cholesky_ex(input: Tensor, *, upper: bool = False, check_errors: bool = False) -> CholeskyEx:
    """A matrix that is not positive definite always raises, as with `check_errors`."""
    return CholeskyEx(paddle.linalg.cholesky(input, upper), _success(input))


def inv_ex(A: Tensor, *, check_errors: bool = False) -> InverseEx:
    """A singular matrix always raises, as with `check_errors`."""
    return InverseEx(paddle.linalg.inv(A), _success(A))


def lu(A: Tensor, *, pivot: bool = True) -> LU:
    packed, pivots = paddle.linalg.lu(A, pivot)
    permutation, lower, upper = paddle.linalg.lu_unpack(packed, pivots)
    return LU(permutation.detach(), lower, upper)


def lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False) -> LUFactorEx:
    packed, pivots, info = paddle.linalg.lu(A, pivot, get_infos=True)
    if check_errors and bool((info != 0).any()):
        raise RuntimeError("lu_factor_ex: the matrix is singular")
    return LUFactorEx(packed, pivots, info)


def slogdet(input: Tensor) -> SignedLog:
    # Paddle's takes the logarithm of the determinant, and overflows with it.
    if input.shape[-2] != input.shape[-1]:
        raise ValueError(f"slogdet needs square matrices, not shape {input.shape}")
    packed, pivots = paddle.linalg.lu(input)
    diagonal = packed.diagonal(0, -2, -1)
    swaps = (pivots != paddle.arange(1, input.shape[-1] + 1, dtype=pivots.dtype)).sum(-1)
    parity = (1 - 2 * (swaps % 2)).astype(input.dtype)
    signs = diagonal.sgn() if input.is_complex() else diagonal.detach().sign()
    return SignedLog(parity * signs.prod(-1), diagonal.abs().log().sum(-1))


def _success(matrices: Tensor) -> Tensor:
    return paddle.zeros(matrices.shape[:-2], paddle.int32)
