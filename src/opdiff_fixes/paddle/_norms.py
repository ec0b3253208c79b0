"""`norm` and `renorm`."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._shared.reducing import axes_of
from .linalg import _norms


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
    if isinstance(p, str):
        return _norms.norm(input, p, dim, keepdim, dtype=dtype)
    return _norms.vector_norm(input, p, dim, keepdim, dtype=dtype)


def renorm(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    if p == math.inf:
        return input * _shrinkage(input, dim, maxnorm)
    return paddle.renorm(input, p, dim, maxnorm)


def renorm_(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    if p == math.inf:
        return input.multiply_(_shrinkage(input.clone(), dim, maxnorm))
    return paddle.renorm_(input, p, dim, maxnorm)


def _shrinkage(x: Tensor, dim: int, maxnorm: float) -> Tensor:
    """For the maximum norm, which Paddle's kernel takes for a power like any other."""
    kept = axes_of(dim, x.ndim)
    sizes = x.abs().amax([axis for axis in range(x.ndim) if axis not in kept], keepdim=True)
    too_long, ones = sizes > maxnorm, paddle.ones_like(sizes)
    return paddle.where(too_long, maxnorm / paddle.where(too_long, sizes + 1e-7, ones), ones)
