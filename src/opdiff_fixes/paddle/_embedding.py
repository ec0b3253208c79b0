"""Copies of a tensor with a slice or a diagonal replaced."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .._shared.sizes import axis_of, diagonal_span, inverse, planes_last, resized
from ._support.writing import is_tracked


def slice_scatter(
    input: Tensor,
    src: Tensor,
    dim: int = 0,
    start: int | None = None,
    end: int | None = None,
    step: int = 1,
) -> Tensor:
    """Paddle's writes out of bounds if the axis is negative."""
    axis = axis_of(dim, input.ndim)
    if step < 1:
        raise ValueError(f"step must be positive, but is {step}")
    taken = range(input.shape[axis])[start:end:step]
    shape = resized(input.shape, axis, [len(taken)])
    if tuple(src.shape) != shape:
        raise ValueError(f"src must have the shape {shape}, but has {src.shape}")
    if 0 in shape:
        return input.clone()
    bounds = [axis], [taken.start], [taken.stop], [step]
    return paddle.slice_scatter(input, src.astype(input.dtype), *bounds)


def diagonal_scatter(
    input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1
) -> Tensor:
    """Paddle's gives `src` no gradient."""
    order = planes_last(input.ndim, dim1, dim2)
    return _with_diagonal(input.transpose(order), src, offset).transpose(inverse(order))


def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    if not is_tracked(input):
        # It has no gradient.
        return paddle.diag_embed(input, offset, dim1, dim2)
    side = input.shape[-1] + abs(offset)
    blank = paddle.zeros([*input.shape[:-1], side, side], input.dtype)
    order = planes_last(blank.ndim, dim1, dim2)
    return _with_diagonal(blank, input, offset).transpose(inverse(order))


def _with_diagonal(matrices: Tensor, src: Tensor, offset: int) -> Tensor:
    rows, columns = matrices.shape[-2:]
    start, length = diagonal_span(rows, columns, offset)
    end = start + length * (columns + 1)
    flat = slice_scatter(matrices.flatten(-2), src, -1, start, end, columns + 1)
    return flat.reshape(matrices.shape)
