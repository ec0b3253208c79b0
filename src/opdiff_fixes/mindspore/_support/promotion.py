"""Torch's type promotion. MindSpore's own differs for 0-d tensors and from one call to the next."""

from __future__ import annotations

from typing import Any

import mindspore
import numpy as np
from mindspore import Tensor, ops

from ..._shared import promotion as rules

DTYPES = {name: getattr(mindspore, "bool_" if name == "bool" else name) for name in rules.KINDS}
NAMES = {dtype: name for name, dtype in DTYPES.items()}
# Tuples, because the compiler takes no sets.
INTEGRAL = tuple(DTYPES[name] for name, kind in rules.KINDS.items() if kind <= rules.INTEGER)
"""With bool."""
FLOATING = (mindspore.float32, mindspore.float16, mindspore.bfloat16, mindspore.float64)
HALF = (mindspore.float16, mindspore.bfloat16)
COMPLEX = (mindspore.complex64, mindspore.complex128)


def is_number(operand: Any) -> bool:
    return not isinstance(operand, Tensor)


def to_float(x: Tensor) -> Tensor:
    """Integers and bool become float32. Anything else stays."""
    dtype = x.dtype
    return x if dtype in FLOATING or dtype in COMPLEX else ops.cast(x, mindspore.float32)


def result_dtype(*operands: Any) -> Any:
    """Of tensors and Python numbers."""
    return _result(tuple([_described(operand) for operand in operands]))


def as_dtype(operand: Any, dtype: Any) -> Tensor:
    """A number becomes a 0-d tensor."""
    if isinstance(operand, Tensor):
        return operand if operand.dtype == dtype else ops.cast(operand, dtype)
    return Tensor(operand, dtype)


def promote(*operands: Any) -> tuple[Tensor, ...]:
    """Tensors and Python numbers, as tensors of the dtype that torch computes in."""
    if _agree(operands):
        return operands
    dtype = result_dtype(*operands)
    return tuple([as_dtype(operand, dtype) for operand in operands])


def promote_to_float(*operands: Any) -> tuple[Tensor, ...]:
    """The same for an operation whose result is never an integer."""
    if _agree(operands) and operands[0].dtype in FLOATING:
        return operands
    dtype = result_dtype(*operands)
    dtype = mindspore.float32 if dtype in INTEGRAL else dtype
    return tuple([as_dtype(operand, dtype) for operand in operands])


def _agree(operands: tuple[Any, ...]) -> bool:
    agree = True
    for operand in operands:
        agree = agree and isinstance(operand, Tensor) and operand.dtype == operands[0].dtype
    return agree


def _described(operand: Any) -> tuple[int, Any]:
    if isinstance(operand, Tensor):
        return rules.DIMENSIONED if operand.ndim else rules.ZERO_D, operand.dtype
    if isinstance(operand, float):
        return rules.NUMBER, mindspore.float32
    if isinstance(operand, int):
        return rules.NUMBER, mindspore.bool_ if isinstance(operand, bool) else mindspore.int64
    return rules.NUMBER, _rare_number_dtype(operand)


@ops.constexpr
def _rare_number_dtype(number: Any) -> Any:
    plain = number.item() if isinstance(number, np.generic) else number
    return DTYPES[rules.number_name(plain, "float32")]


@ops.constexpr
def _result(operands: tuple[tuple[int, Any], ...]) -> Any:
    return DTYPES[rules.result_name([(standing, NAMES[dtype]) for standing, dtype in operands])]
