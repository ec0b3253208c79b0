"""The activations that torch has at its top level."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, ops

from .._shared.activations import SELU_ALPHA, SELU_SCALE, check_slopes
from .._shared.reducing import axis_of
from ._support.promotion import FLOATING, as_dtype


def softmax(input: Tensor, dim: int, dtype: Any = None) -> Tensor:
    x = _logits(input, dtype)
    # If the CPU's first backward pass is along a single element, its later gradients are wrong.
    return ops.exp(x - x) if _is_trivial(x, dim) else ops.softmax(x, dim)


def log_softmax(input: Tensor, dim: int, dtype: Any = None) -> Tensor:
    x = _logits(input, dtype)
    return x - x if _is_trivial(x, dim) else ops.log_softmax(x, dim)


def selu(input: Tensor) -> Tensor:
    """The gradient of `ops.selu` is wrong."""
    elu = ops.elu(input)
    above, below = as_dtype(SELU_SCALE, elu.dtype), as_dtype(SELU_SCALE * SELU_ALPHA, elu.dtype)
    return elu * ops.where(input > 0, above, below)


def rrelu(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False
) -> Tensor:
    """`ops.rrelu` is random outside training too."""
    check_slopes(lower, upper)
    slopes = ops.rand(input.shape) * (upper - lower) + lower if training else (lower + upper) / 2
    return ops.where(input > 0, input, input * as_dtype(slopes, input.dtype))


def _logits(input: Tensor, dtype: Any) -> Tensor:
    x = input if dtype is None else as_dtype(input, dtype)
    if x.dtype not in FLOATING:
        raise TypeError(f"logits must be floats, not {x.dtype}")
    return x


def _is_trivial(x: Tensor, dim: int) -> Any:
    axis = axis_of(dim, x.ndim)
    return x.ndim == 0 or x.shape[axis] in (0, 1)
