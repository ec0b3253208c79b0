"""Activations, with torch's `inplace` and defaults."""

from __future__ import annotations

from typing import Any, Callable

from mindspore import Tensor, ops

from ...._shared.activations import is_tanh, softmax_dim
from ... import _activations as plain
from ..._support.overwriting import apply_in_place, overwrite
from ..._support.promotion import as_dtype


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    return overwrite(input, ops.relu(input)) if inplace else ops.relu(input)


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    return _applied(ops.relu6, inplace, input)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """MindSpore's own slope is 0.2 unless told otherwise."""
    return _applied(_leaky_relu, inplace, input, negative_slope)


def selu(input: Tensor, inplace: bool = False) -> Tensor:
    return _applied(plain.selu, inplace, input)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    return _applied(ops.silu, inplace, input)


def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    return _applied(ops.hardsigmoid, inplace, input)


def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    return _applied(ops.hardswish, inplace, input)


def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    return _applied(plain.rrelu, inplace, input, lower, upper, training)


def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    return ops.gelu(input, "tanh" if is_tanh(approximate) else "none")


def glu(input: Tensor, dim: int = -1) -> Tensor:
    return ops.glu(input, dim)


def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    return ops.softplus(input, beta, threshold)


def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None
) -> Tensor:
    return plain.softmax(input, softmax_dim(dim, input.ndim), dtype)


def softmin(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None
) -> Tensor:
    return plain.softmax(-input, softmax_dim(dim, input.ndim), dtype)


def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None
) -> Tensor:
    return plain.log_softmax(input, softmax_dim(dim, input.ndim), dtype)


def _leaky_relu(x: Tensor, slope: float) -> Tensor:
    return ops.where(x > 0, x, x * as_dtype(slope, x.dtype))


def _applied(function: Callable[..., Tensor], inplace: bool, x: Tensor, *others: Any) -> Tensor:
    return apply_in_place(function, x, *others) if inplace else function(x, *others)
