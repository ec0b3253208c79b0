"""Householder reflectors. Paddle's functions for them overwrite their input."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .matrices import adjoint, solve_triangle


def block_reflector(packed: Tensor, tau: Tensor) -> tuple[Tensor, Tensor]:
    """V and T, such that the product of all the reflectors is `I - V @ T @ V.mH`."""
    rows, count = packed.shape[-2], tau.shape[-1]
    v = paddle.tril(packed[..., :count], -1) + paddle.eye(rows, count, packed.dtype)
    identity, factors = paddle.eye(count, dtype=packed.dtype), tau.unsqueeze(-1)
    overlaps = identity + factors * paddle.triu(adjoint(v) @ v, 1)
    return v, solve_triangle(overlaps, identity * factors, upper=True)
