"""Dropout of elements and of channels."""

from __future__ import annotations

from collections.abc import Sequence

import paddle
from paddle import Tensor

from ...._shared.dropout import channel_shape, check_rate
from ..._support.writing import overwrite

_SELU_FLOOR = -1.7580993408473766


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    check_rate(p)
    if not training:
        return input
    # Paddle's third parameter is `axis`.
    return paddle.nn.functional.dropout(input, p, inplace=inplace)


def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    return _drop_channels(input, 1, p, training, inplace)


def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    return _drop_channels(input, 2, p, training, inplace)


def dropout3d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    return _drop_channels(input, 3, p, training, inplace)


def alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    check_rate(p)
    return _saturate(input, input.shape, p, inplace) if training and p else input


def feature_alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    check_rate(p)
    return _saturate(input, channel_shape(input.shape), p, inplace) if training and p else input


def _drop_channels(input: Tensor, sides: int, p: float, training: bool, inplace: bool) -> Tensor:
    check_rate(p)
    if not training or p == 0:
        return input
    factors = dropout(paddle.ones(channel_shape(input.shape, sides), input.dtype), p)
    return overwrite(input, input * factors) if inplace else input * factors


def _saturate(input: Tensor, shape: Sequence[int], p: float, inplace: bool) -> Tensor:
    """Dropped elements take SELU's floor. An affine map then restores the mean and variance."""
    gain = 0.0 if p == 1 else ((1 - p) * (1 + p * _SELU_FLOOR**2)) ** -0.5
    kept = (paddle.rand(shape, "float32") >= p).astype(input.dtype)
    result = input * (kept * gain) + (1 - p - kept) * (_SELU_FLOOR * gain)
    return overwrite(input, result) if inplace else result
