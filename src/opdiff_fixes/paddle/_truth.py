"""Whether elements are nonzero, or belong to a set."""

from __future__ import annotations

from collections.abc import Callable

import paddle
from paddle import Tensor

from .._shared.reducing import Dims, axes_of, names_no_axis
from ._support.promotion import COMPLEX, promote
from ._support.reducing import comparable


def all(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    axis: Dims = None,
    keepdims: bool = False,
) -> Tensor:
    """Like torch's, it also takes numpy's keywords."""
    return _quantified(input, dim if axis is None else axis, keepdim or keepdims, paddle.all)


def any(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    axis: Dims = None,
    keepdims: bool = False,
) -> Tensor:
    """Like torch's, it also takes numpy's keywords."""
    return _quantified(input, dim if axis is None else axis, keepdim or keepdims, paddle.any)


def isin(
    elements: Tensor | float,
    test_elements: Tensor | float,
    *,
    assume_unique: bool = False,
    invert: bool = False,
) -> Tensor:
    x, known = promote(elements, test_elements)
    if list(known.shape) in ([], [1]):
        # Against a 0-d set, Paddle gives one answer for all elements.
        only = known.reshape([])
        return paddle.not_equal(x, only) if invert else paddle.equal(x, only)
    return paddle.isin(comparable(x), comparable(known), assume_unique, invert)


def _quantified(input: Tensor, dim: Dims, keepdim: bool, reduce: Callable[..., Tensor]) -> Tensor:
    x = input != 0 if input.dtype in COMPLEX else input.astype(paddle.bool)
    found = x.clone() if names_no_axis(dim) else reduce(x, axes_of(dim, x.ndim), keepdim)
    return found.astype(paddle.uint8) if input.dtype == paddle.uint8 else found
