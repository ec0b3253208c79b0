"""Whether elements are nonzero, or belong to a set."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, ops

from .._shared.reducing import Dims, axes_of, names_no_axis, reduced_shape
from ._ranks import sort
from ._support.promotion import COMPLEX, INTEGRAL, as_dtype, promote
from ._support.reducing import is_empty, widened

_FEW = 16
"""A set of up to this many is compared element by element, and a larger one is searched."""


def all(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    axis: Dims = None,
    keepdims: bool = False,
) -> Tensor:
    """Like torch's, it also takes numpy's keywords."""
    return _quantified(input, dim if axis is None else axis, keepdim or keepdims, ops.all, ops.ones)


def any(
    input: Tensor,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    axis: Dims = None,
    keepdims: bool = False,
) -> Tensor:
    """Like torch's, it also takes numpy's keywords."""
    dim = dim if axis is None else axis
    return _quantified(input, dim, keepdim or keepdims, ops.any, ops.zeros)


def isin(
    elements: Tensor | float,
    test_elements: Tensor | float,
    *,
    assume_unique: bool = False,
    invert: bool = False,
) -> Tensor:
    """`assume_unique` is only a promise, and does not change the result."""
    x, known = promote(elements, test_elements)
    x, known = widened(x), widened(known).reshape(-1)
    if is_empty(x) or is_empty(known):
        found = ops.zeros(x.shape, mindspore.bool_)
    elif known.shape[0] == 1:
        found = ops.equal(x, known.reshape(()))
    elif known.shape[0] <= _FEW:
        found = ops.any(ops.equal(x.reshape(-1, 1), known), 1).reshape(x.shape)
    else:
        found = _searched(x.reshape(-1), known).reshape(x.shape)
    return ops.logical_not(found) if invert else found


def _quantified(input: Tensor, dim: Dims, keepdim: bool, reduce: Any, of_nothing: Any) -> Tensor:
    # Given anything but bool, the kernel reads the elements' bytes as if they were bools.
    x = input != 0 if input.dtype in COMPLEX else as_dtype(input, mindspore.bool_)
    axes = axes_of(dim, x.ndim)
    if names_no_axis(dim):
        found = x.copy()
    elif is_empty(x):
        found = of_nothing(reduced_shape(x.shape, axes, keepdim), mindspore.bool_)
    else:
        found = reduce(x, axes, keepdim)
    return ops.cast(found, mindspore.uint8) if input.dtype == mindspore.uint8 else found


def _searched(x: Tensor, known: Tensor) -> Tensor:
    if x.dtype in INTEGRAL:
        x, known = as_dtype(x, mindspore.int64), as_dtype(known, mindspore.int64)
    rising = sort(known)[0]
    # Without the last, the search cannot end beyond it.
    places = ops.searchsorted(rising[:-1], x)
    return ops.equal(ops.gather(rising, places, 0), x)
