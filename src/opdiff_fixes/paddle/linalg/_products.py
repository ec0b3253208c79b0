"""Cross products and powers."""

from __future__ import annotations

import paddle
from paddle import Tensor

from ..._shared.matrices import cross_axis, vander_columns
from .._support.promotion import INTEGRAL


def cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    axis = cross_axis(input.shape, other.shape, dim)
    if input.shape == other.shape and input.stop_gradient == other.stop_gradient:
        return paddle.cross(input, other, axis)
    # The kernel does not broadcast, and crashes if only one operand needs a gradient.
    (a, b, c), (x, y, z) = input.unbind(axis), other.unbind(axis)
    return paddle.stack([b * z - c * y, c * x - a * z, a * y - b * x], axis)


def vander(x: Tensor, *, N: int | None = None) -> Tensor:
    count = vander_columns(x.shape, N)
    column = (x.astype(paddle.int64) if x.dtype in INTEGRAL else x).unsqueeze(-1)
    powers = paddle.cumprod(column.expand([*x.shape, count - 1]), -1)
    return paddle.concat([paddle.ones_like(column), powers], -1)
