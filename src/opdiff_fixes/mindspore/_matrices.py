"""The linear algebra that torch keeps at its top level."""

from __future__ import annotations

import math
from typing import Any

from mindspore import Tensor, ops

from .._shared.matrices import SVDWithV, moved_last
from .._shared.reducing import axes_of, reduced_shape
from ._support.matrices import adjoint, check_square
from ._support.promotion import COMPLEX
from ._support.results import named
from .linalg import _norms, _singular, _solvers


def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Any = None,
    keepdim: bool = False,
    *,
    dtype: Any = None,
) -> Tensor:
    """A number is the order of a vector norm, over however many axes."""
    if p is None or p == "fro":
        return _norms.vector_norm(input, 2, dim, keepdim, dtype=dtype)
    if not isinstance(p, str):
        return _norms.vector_norm(input, p, dim, keepdim, dtype=dtype)
    axes = axes_of(dim, input.ndim)
    if p != "nuc" or len(axes) != 2:
        raise ValueError(f"there is no norm of order {p} over {len(axes)} axes")
    x = input if dtype is None else input.astype(dtype)
    values = _singular.svd(ops.permute(x, tuple(moved_last(axes, x.ndim))), False)[1]
    return values.sum(-1).reshape(reduced_shape(x.shape, axes, keepdim))


def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> Any:
    u, s, vh = _singular.svd(input, compute_uv and not some)
    if compute_uv:
        return named(SVDWithV, u, s, adjoint(vh))
    batch, rows, columns = input.shape[:-2], input.shape[-2], input.shape[-1]
    u = ops.zeros((*batch, rows, rows), input.dtype)
    return named(SVDWithV, u, s, ops.zeros((*batch, columns, columns), input.dtype))


def logdet(input: Tensor) -> Tensor:
    # MindSpore's takes the logarithm of the determinant, and overflows with it.
    check_square(input)
    if input.shape[-1] < 2:
        return ops.log(input).sum((-2, -1))
    sign, magnitude = ops.slogdet(input)
    if input.dtype in COMPLEX:
        return magnitude + ops.log(ops.stop_gradient(sign))
    return ops.masked_fill(magnitude, sign < 0, math.nan)


def cholesky_inverse(input: Tensor, upper: bool = False) -> Tensor:
    # MindSpore's kernel takes no batch, and its gradient is wrong.
    factor = adjoint(input) if upper else input
    size = factor.shape[-1]
    unread = ops.triu(ops.ones((size, size)), 1).astype(input.dtype)
    # torch has a gradient for the triangle that it does not read.
    inverse = _solvers.inv(factor - ops.stop_gradient(factor) * unread)
    return adjoint(inverse) @ inverse
