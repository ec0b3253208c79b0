"""Inverses and least squares."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, ops

from ..._shared.matrices import LeastSquares, default_rtol, holds_vectors
from .._products import matmul
from .._support.matrices import DOUBLE, check_square, conjugate
from .._support.promotion import COMPLEX
from .._support.results import named
from ._singular import pinv


def inv(input: Tensor) -> Tensor:
    check_square(input)
    # The kernel wants at least two rows.
    return ops.inverse(input) if input.shape[-1] > 1 else ops.reciprocal(input)


def lstsq(
    input: Tensor, b: Tensor, rcond: float | None = None, *, driver: str | None = None
) -> Any:
    """Always by singular values. `driver` says which of the other results are filled in."""
    if driver not in (None, "gels", "gelsy", "gelsd", "gelss"):
        raise ValueError(f"driver must be gels, gelsy, gelsd or gelss, not {driver}")
    is_pivoted = driver in (None, "gelsy")
    if is_pivoted and rcond is not None:
        raise NotImplementedError(
            "with rcond, torch's default driver cuts off a pivoted QR, which MindSpore lacks. "
            'Pass driver="gelsd" to cut off singular values.'
        )
    vectors = holds_vectors(b.shape, input.shape)
    b = ops.expand_dims(b, -1) if vectors else b
    solution = matmul(pinv(input, 0.0 if driver == "gels" else None), b)
    if rcond is not None and driver != "gels":
        # torch's gradient ignores the cut-off.
        cut = ops.stop_gradient(matmul(pinv(input, rcond), b))
        solution = cut + (solution - ops.stop_gradient(solution))
    a = ops.broadcast_to(input, solution.shape[:-2] + input.shape[-2:])
    values = ops.real(ops.svd(ops.stop_gradient(a), compute_uv=False))
    share = default_rtol(a.shape, a.dtype in DOUBLE) if rcond is None else rcond
    rank = (values > share * values[..., :1]).astype(mindspore.int64).sum(-1)
    residuals = nothing = ops.zeros((0,), values.dtype)
    rows, columns = a.shape[-2:]
    # As in torch, the shape of the residuals depends on the rank.
    if rows > columns and not is_pivoted and (driver == "gels" or (rank == columns).all()):
        errors = matmul(a, ops.stop_gradient(solution)) - b
        squares = errors * conjugate(errors)
        residuals = (ops.real(squares) if a.dtype in COMPLEX else squares).sum(-2)
    return named(
        LeastSquares,
        solution.squeeze(-1) if vectors else solution,
        residuals,
        ops.zeros((0,), mindspore.int64) if driver == "gels" else rank,
        nothing if is_pivoted or driver == "gels" else values,
    )
