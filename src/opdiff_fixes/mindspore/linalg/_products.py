"""Cross products and powers."""

from __future__ import annotations

import mindspore
from mindspore import Tensor, ops

from ..._shared.matrices import vander_columns
from .. import _products
from .._support.promotion import INTEGRAL


def cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    return _products.cross(input, other, dim)


def vander(x: Tensor, *, N: int | None = None) -> Tensor:
    count = vander_columns(x.shape, N)
    column = ops.expand_dims(x.astype(mindspore.int64) if x.dtype in INTEGRAL else x, -1)
    # By doubling, since the gradient of `cumprod` is NaN at zero.
    powers = column
    while powers.shape[-1] < count - 1:
        more = min(powers.shape[-1], count - 1 - powers.shape[-1])
        powers = ops.cat([powers, powers[..., :more] * powers[..., -1:]], -1)
    return ops.cat([ops.ones_like(column), powers], -1)
