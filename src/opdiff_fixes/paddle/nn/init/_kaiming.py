"""Kaiming's initialisers, for weights in torch's layout.

Paddle's own take a matrix for [in, out]. For a `paddle.nn.Linear`, pass these `weight.T`.
"""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor


def calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    """Torch's `_calculate_fan_in_and_fan_out`."""
    if tensor.ndim < 2:
        raise ValueError("a tensor of fewer than 2 dimensions has no fans")
    outputs, inputs, *kernel = tensor.shape
    return inputs * math.prod(kernel), outputs * math.prod(kernel)


def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Any = None,
) -> Tensor:
    std = _deviation(tensor, a, mode, nonlinearity, generator)
    return _written(tensor, std * paddle.randn(tensor.shape, _drawn_dtype(tensor)))


def kaiming_uniform_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Any = None,
) -> Tensor:
    bound = math.sqrt(3) * _deviation(tensor, a, mode, nonlinearity, generator)
    return _written(tensor, paddle.uniform(tensor.shape, _drawn_dtype(tensor), -bound, bound))


def _deviation(tensor: Tensor, a: float, mode: str, nonlinearity: str, generator: Any) -> float:
    if generator is not None:
        raise NotImplementedError("Paddle draws only from its global generator: use paddle.seed")
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"mode must be 'fan_in' or 'fan_out', not {mode!r}")
    fan_in, fan_out = calculate_fan_in_and_fan_out(tensor)
    fan = fan_in if mode.lower() == "fan_in" else fan_out
    return float(paddle.nn.init.calculate_gain(nonlinearity, a)) / math.sqrt(max(fan, 1))


def _drawn_dtype(tensor: Tensor) -> Any:
    return paddle.float64 if tensor.dtype == paddle.float64 else paddle.float32


def _written(tensor: Tensor, values: Tensor) -> Tensor:
    with paddle.no_grad():
        tensor[...] = values.astype(tensor.dtype)
    return tensor
