"""The standard deviation."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .._shared.reducing import Dims, axes_and_freedom
from ._sums import mean, sum
from ._support.promotion import COMPLEX, HALF
from ._support.reducing import widened


def std(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """Paddle's takes no `correction`, and its gradient is NaN where the result is 0."""
    axes, freedom = axes_and_freedom(input.shape, dim, unbiased, correction)
    x = widened(input)
    gaps = x - mean(x, axes, True)
    total = sum((gaps.abs() if x.dtype in COMPLEX else gaps).square(), axes, keepdim)
    variance = total / paddle.full([], freedom, total.dtype)
    # To Paddle, `==` holds within 1e-8.
    is_zero = variance <= 0
    root = variance.masked_fill(is_zero, 1).sqrt().masked_fill(is_zero, 0)
    return root.astype(input.dtype) if input.dtype in HALF else root
