"""Small steps that the matrix functions share."""

from __future__ import annotations

import mindspore
from mindspore import Tensor, ops

from .promotion import COMPLEX

DOUBLE = (mindspore.float64, mindspore.complex128)


def conjugate(x: Tensor) -> Tensor:
    return ops.conj(x) if x.dtype in COMPLEX else x


def adjoint(x: Tensor) -> Tensor:
    return conjugate(ops.swapaxes(x, -1, -2))


def reciprocal_where(kept: Tensor, x: Tensor) -> Tensor:
    """Zero elsewhere."""
    return kept.astype(x.dtype) / ops.where(kept, x, ops.ones_like(x))


def check_square(x: Tensor) -> None:
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise ValueError(f"expected square matrices, not shape {x.shape}")
