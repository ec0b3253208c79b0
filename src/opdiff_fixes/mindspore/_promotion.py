"""The dtype of a result."""

from __future__ import annotations

from typing import Any

from mindspore import ops

from .._shared.promotion import promoted
from ._support.promotion import DTYPES, NAMES, result_dtype


def promote_types(type1: Any, type2: Any) -> Any:
    return _promoted(type1, type2)


def result_type(tensor1: Any, tensor2: Any) -> Any:
    return result_dtype(tensor1, tensor2)


@ops.constexpr
def _promoted(first: Any, second: Any) -> Any:
    return DTYPES[promoted(NAMES[first], NAMES[second])]
