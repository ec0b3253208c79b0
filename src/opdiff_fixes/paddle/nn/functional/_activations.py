"""Activations, with torch's `inplace` and defaults."""

from __future__ import annotations

from typing import Any, Callable

import paddle
from paddle import Tensor
from paddle.nn import functional as native

from ...._shared.activations import is_tanh, softmax_dim
from ... import _activations as plain
from ..._support.overwriting import apply_in_place, store


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    if inplace and paddle.in_dynamic_mode():
        return native.relu_(input)
    return _kept(native.relu(input), inplace, input)


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    return _kept(native.relu6(input), inplace, input)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    return native.silu(input, inplace)


def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    return _kept(native.hardsigmoid(input, 1 / 6), inplace, input)


def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    return _applied(native.hardswish, inplace, input)


def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    """Paddle's own is random unless told otherwise."""
    return _applied(plain.rrelu, inplace, input, lower, upper, training)


def rrelu_(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False
) -> Tensor:
    return rrelu(input, lower, upper, training, True)


def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    return native.gelu(input, is_tanh(approximate))


def glu(input: Tensor, dim: int = -1) -> Tensor:
    return native.glu(input, dim)


def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    return native.softplus(input, beta, threshold)


def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None
) -> Tensor:
    return plain.softmax(input, softmax_dim(dim, input.ndim), dtype)


def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None
) -> Tensor:
    return plain.log_softmax(input, softmax_dim(dim, input.ndim), dtype)


def _applied(function: Callable[..., Tensor], inplace: bool, x: Tensor, *others: Any) -> Tensor:
    return apply_in_place(function, x, *others) if inplace else function(x, *others)


def _kept(result: Tensor, inplace: bool, x: Tensor) -> Tensor:
    """For a kernel whose backward pass reads only its result."""
    return store(x, result) if inplace else result
