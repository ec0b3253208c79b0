"""Dropout of elements and of channels."""

from __future__ import annotations

from mindspore import Tensor, ops

from ...._shared.dropout import channel_shape, check_rate
from ..._support.drawing import draws
from ..._support.overwriting import overwrite


@draws
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    check_rate(p)
    if not training or p == 0:
        return input
    result = input * 0 if p == 1 else ops.dropout(input, float(p))
    return overwrite(input, result) if inplace else result


@draws
def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    return _drop_channels(input, 1, p, training, inplace)


@draws
def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    return _drop_channels(input, 2, p, training, inplace)


@draws
def dropout3d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    return _drop_channels(input, 3, p, training, inplace)


@draws
def _drop_channels(input: Tensor, sides: int, p: float, training: bool, inplace: bool) -> Tensor:
    check_rate(p)
    if not training or p == 0:
        return input
    result = input * dropout(ops.ones(channel_shape(input.shape, sides), input.dtype), p)
    return overwrite(input, result) if inplace else result
