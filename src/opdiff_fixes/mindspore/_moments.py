"""Variances and standard deviations. By default they divide by n - 1, where MindSpore's take n."""

from __future__ import annotations

import mindspore
from mindspore import Tensor, ops

from .._shared.reducing import Dims, axes_and_freedom, reduced_shape
from ._sums import mean, sum
from ._support.promotion import COMPLEX, HALF, as_dtype
from ._support.reducing import divided, is_empty, widened


def var(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    return var_mean(input, dim, unbiased, keepdim, correction=correction)[0]


def std(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    return std_mean(input, dim, unbiased, keepdim, correction=correction)[0]


def var_mean(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> tuple[Tensor, Tensor]:
    variance, centre = _moments(input, dim, unbiased, keepdim, correction)
    return _narrowed(variance, input), _narrowed(centre, input)


def std_mean(
    input: Tensor,
    dim: Dims = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> tuple[Tensor, Tensor]:
    variance, centre = _moments(input, dim, unbiased, keepdim, correction)
    return _narrowed(_root(variance), input), _narrowed(centre, input)


def _moments(
    input: Tensor, dim: Dims, unbiased: bool | None, keepdim: bool, correction: float | None
) -> tuple[Tensor, Tensor]:
    axes, freedom = axes_and_freedom(input.shape, dim, unbiased, correction)
    x = widened(input)
    if is_empty(x):
        real = mindspore.float64 if x.dtype == mindspore.complex128 else mindspore.float32
        undefined = mean(x, axes, keepdim, dtype=real if x.dtype in COMPLEX else None)
        return undefined, mean(x, axes, keepdim)
    centre = mean(x, axes, True)
    total = sum(_squared(x - centre), axes, keepdim)
    return divided(total, freedom), centre.reshape(reduced_shape(x.shape, axes, keepdim))


def _squared(x: Tensor) -> Tensor:
    if x.dtype in COMPLEX:
        return ops.square(ops.real(x)) + ops.square(ops.imag(x))
    return ops.square(x)


def _root(variance: Tensor) -> Tensor:
    """With a gradient of zero at zero, where that of `sqrt` is infinite."""
    if is_empty(variance):
        return variance
    is_zero = variance == 0
    root = ops.sqrt(ops.select(is_zero, ops.ones_like(variance), variance))
    return ops.select(is_zero, ops.zeros_like(root), root)


def _narrowed(result: Tensor, input: Tensor) -> Tensor:
    return as_dtype(result, input.dtype) if input.dtype in HALF else result
