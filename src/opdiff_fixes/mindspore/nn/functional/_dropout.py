"""Dropout of elements."""

from __future__ import annotations

from mindspore import Tensor, ops

from ...._shared.dropout import check_rate
from ..._support.drawing import draws
from ..._support.overwriting import overwrite


@draws
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    check_rate(p)
    if not training or p == 0:
        return input
    result = input * 0 if p == 1 else ops.dropout(input, float(p))
    return overwrite(input, result) if inplace else result
