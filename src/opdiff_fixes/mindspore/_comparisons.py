"""Comparisons and clamping."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, mint, ops

from ._support.promotion import as_dtype, promote, result_dtype

_TAKE_NUMBERS = (mindspore.float32, mindspore.float16, mindspore.bfloat16)
"""The kernel holds a float bound as a float32."""


def equal(input: Tensor, other: Tensor) -> bool:
    """One verdict for the whole tensors, where `ops.equal` gives one for each element."""
    if input.shape != other.shape:
        return False
    x, y = promote(input, other)
    return x.size == 0 or bool(ops.equal(x, y).all())


def clamp(input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    if min is None and max is None:
        raise ValueError("clamp needs min or max")
    if input.dtype in _TAKE_NUMBERS and _is_plain(min) and _is_plain(max):
        return mint.clamp(input, min, max)
    dtype = result_dtype(input, max if min is None else min, min if max is None else max)
    x = as_dtype(input, dtype)
    if min is not None:
        x = ops.maximum(x, as_dtype(min, dtype))
    if max is not None:
        x = ops.minimum(x, as_dtype(max, dtype))
    return x


def _is_plain(bound: Any) -> bool:
    return bound is None or isinstance(bound, (int, float))
