"""Products of matrices."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._shared.contraction import contracted, equation_and_operands, plan_of
from ._support.matrices import broadcast_batches


def matmul(input: Tensor, other: Tensor) -> Tensor:
    if other.ndim > 2 and input.ndim > 2 and input.ndim != other.ndim:
        # Paddle's backward pass fails on batches of unequal rank.
        input, other = broadcast_batches(input, other)
    return paddle.matmul(input, other)


def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    return paddle.bmm(input, mat2)


def einsum(*args: Any) -> Tensor:
    """Paddle's reads a capital as its small letter, and takes no list of operands."""
    equation, operands = equation_and_operands(args)
    plan = plan_of(equation, tuple([tuple(x.shape) for x in operands]))
    return contracted(paddle, paddle.matmul, operands, plan)


def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: float = 1, alpha: float = 1
) -> Tensor:
    return paddle.addmm(input if input.ndim else input.reshape([1]), mat1, mat2, beta, alpha)


def baddbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: float = 1, alpha: float = 1
) -> Tensor:
    if input.ndim < 3:
        # Paddle would take two axes for the batch and the columns.
        input = input.unsqueeze(list(range(3 - input.ndim)))
    return paddle.baddbmm(input, batch1, batch2, beta, alpha)
