"""Building from a diagonal, and writing into one."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, mint, ops

from .._shared.sizes import diagonal_span
from ._creation import full
from ._indexing import copy_


def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    """Of a matrix, MindSpore's makes a tensor of four axes."""
    if input.ndim not in (1, 2):
        raise ValueError(f"diag takes a vector or a matrix, not {input.ndim} axes")
    side = input.shape[0] + abs(diagonal)
    rows, columns = input.shape if input.ndim == 2 else (side, side)
    start, length = diagonal_span(rows, columns, diagonal)
    if length == 0:
        return mint.zeros((0,) if input.ndim == 2 else (side, side), dtype=input.dtype)
    positions = ops.range(start, start + length * (columns + 1), columns + 1)
    if input.ndim == 2:
        return ops.gather(input.reshape(-1), positions, 0)
    return _written(mint.zeros((side, side), dtype=input.dtype), positions, input)


def fill_diagonal_(input: Tensor, fill_value: Any, wrap: bool = False) -> Tensor:
    """MindSpore has only a `fill_diagonal` that returns a copy."""
    side = input.shape[-1]
    if input.ndim < 2 or (input.ndim > 2 and input.shape != (side,) * input.ndim):
        raise ValueError(f"a tensor of shape {input.shape} has no diagonal to fill")
    if 0 in input.shape:
        return input
    step = sum([side**power for power in range(input.ndim)])
    positions = ops.range(0, input.size if wrap else min(input.size, side**input.ndim), step)
    values = full(positions.shape, fill_value, dtype=input.dtype)
    return copy_(input, _written(input, positions, values))


def _written(x: Tensor, positions: Tensor, values: Tensor) -> Tensor:
    flat = ops.tensor_scatter_update(x.reshape(-1), positions.reshape(-1, 1), values)
    return flat.reshape(x.shape)
