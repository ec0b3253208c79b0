"""The dtype of a result."""

from __future__ import annotations

from typing import Any

from mindspore import ops

from .._shared.promotion import promoted
from ._support.promotion import COMPLEX, DTYPES, HALF, NAMES, is_number, result_dtype


def promote_types(type1: Any, type2: Any) -> Any:
    return _promoted(type1, type2)


def result_type(tensor1: Any, tensor2: Any) -> Any:
    dtype = result_dtype(tensor1, tensor2)
    if dtype in COMPLEX and (_is_half(tensor1, tensor2) or _is_half(tensor2, tensor1)):
        raise NotImplementedError("torch's answer is a complex half, which MindSpore lacks")
    return dtype


def _is_half(first: Any, second: Any) -> bool:
    """Whether `first` is a half that outranks `second`."""
    if is_number(first) or first.dtype not in HALF:
        return False
    return is_number(second) or (first.ndim > 0 and second.ndim == 0)


@ops.constexpr
def _promoted(first: Any, second: Any) -> Any:
    return DTYPES[promoted(NAMES[first], NAMES[second])]
