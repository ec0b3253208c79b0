"""Products of matrices and vectors."""

from __future__ import annotations

from typing import Any

from mindspore import Tensor, mint, ops

from .._shared.contraction import Plan, contracted, equation_and_operands, plan_of
from .._shared.matrices import cross_axis
from ._support.promotion import as_dtype


def matmul(input: Tensor, other: Tensor) -> Tensor:
    if other.ndim > 2 and input.ndim > 2 and input.ndim != other.ndim:
        # MindSpore's backward pass fails on batches of unequal rank.
        rank = max(input.ndim, other.ndim)
        input = input.reshape((1,) * (rank - input.ndim) + input.shape)
        other = other.reshape((1,) * (rank - other.ndim) + other.shape)
    return mint.matmul(input, other)


def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    return ops.bmm(input, mat2)


def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: float = 1, alpha: float = 1
) -> Tensor:
    return _weighted_sum(input, mint.matmul(mat1, mat2), beta, alpha)


def baddbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: float = 1, alpha: float = 1
) -> Tensor:
    return _weighted_sum(input, ops.bmm(batch1, batch2), beta, alpha)


def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    axis = cross_axis(input.shape, other.shape, dim)
    if input.shape != other.shape:
        # The kernel does not broadcast, and reads past the end of the smaller operand.
        shape = tuple([m if n == 1 else n for n, m in zip(input.shape, other.shape)])
        input, other = ops.broadcast_to(input, shape), ops.broadcast_to(other, shape)
    return ops.cross(input, other, axis)


def einsum(*args: Any) -> Tensor:
    """MindSpore has no kernel for it on the CPU."""
    equation, operands = equation_and_operands(args)
    plan = _plan(equation, tuple([x.shape for x in operands]))
    if 0 in [x.size for x in operands]:
        # The kernels leave an empty sum unwritten.
        return ops.zeros(plan[-1], operands[0].dtype)
    return contracted(ops, mint.matmul, operands, plan)


@ops.constexpr
def _plan(equation: str, shapes: tuple[tuple[int, ...], ...]) -> Plan:
    return plan_of(equation, shapes)


def _weighted_sum(addend: Tensor, product: Tensor, beta: float, alpha: float) -> Tensor:
    if alpha != 1:
        product = product * as_dtype(alpha, product.dtype)
    if beta == 0:
        # torch does not read the addend then, so its NaN must not spread.
        return product
    return product + (addend if beta == 1 else addend * as_dtype(beta, addend.dtype))
