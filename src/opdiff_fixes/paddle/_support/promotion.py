"""Torch's type promotion. Paddle's own refuses to mix integers with anything else."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ..._shared import promotion as rules

DTYPES = {name: getattr(paddle, name) for name in rules.KINDS}
NAMES = {dtype: name for name, dtype in DTYPES.items()}
INTEGRAL = frozenset(DTYPES[name] for name, kind in rules.KINDS.items() if kind <= rules.INTEGER)
"""With bool."""
FLOATING = frozenset(DTYPES[name] for name, kind in rules.KINDS.items() if kind == rules.FLOAT)
HALF = frozenset((paddle.float16, paddle.bfloat16))
COMPLEX = frozenset((paddle.complex64, paddle.complex128))
_NUMBERS = (int, float, complex, np.generic)


def is_number(operand: Any) -> bool:
    return isinstance(operand, _NUMBERS)


def default_float() -> Any:
    return DTYPES[paddle.get_default_dtype()]


def to_float(x: Tensor) -> Tensor:
    """Integers and bool become the default float. Anything else stays."""
    return x.astype(default_float()) if x.dtype in INTEGRAL else x


def result_dtype(*operands: Any) -> Any:
    """Of tensors and Python numbers."""
    return DTYPES[rules.result_name([_described(operand) for operand in operands])]


def as_dtype(operand: Any, dtype: Any) -> Tensor:
    """A number becomes a 0-d tensor."""
    if not is_number(operand):
        return operand.astype(dtype)
    number = _plain(operand)
    if dtype in INTEGRAL and dtype != paddle.bool and abs(number) > 2**53:
        # `full` passes its value through a double.
        return paddle.to_tensor(number, dtype)
    return paddle.full([], number, dtype)


def promote(*operands: Any) -> tuple[Tensor, ...]:
    """Tensors and Python numbers, as tensors of the dtype that torch computes in."""
    if _agree(operands):
        return operands
    dtype = result_dtype(*operands)
    return tuple([as_dtype(operand, dtype) for operand in operands])


def promote_to_float(*operands: Any) -> tuple[Tensor, ...]:
    """The same for an operation whose result is never an integer."""
    if _agree(operands) and operands[0].dtype not in INTEGRAL:
        return operands
    dtype = result_dtype(*operands)
    dtype = default_float() if dtype in INTEGRAL else dtype
    return tuple([as_dtype(operand, dtype) for operand in operands])


def _agree(operands: tuple[Any, ...]) -> bool:
    agree = True
    for operand in operands:
        agree = agree and not isinstance(operand, _NUMBERS) and operand.dtype == operands[0].dtype
    return agree


def _plain(number: Any) -> Any:
    return number.item() if isinstance(number, np.generic) else number


def _described(operand: Any) -> tuple[int, str]:
    if is_number(operand):
        return rules.NUMBER, rules.number_name(_plain(operand), paddle.get_default_dtype())
    return rules.DIMENSIONED if operand.ndim else rules.ZERO_D, NAMES[operand.dtype]
