"""The dtypes under test, and the numbers that each can hold."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from opdiff.inputs.dtype_names import ALL as ALL
from opdiff.inputs.dtype_names import COMPLEX as COMPLEX
from opdiff.inputs.dtype_names import FLOATS as FLOATS
from opdiff.inputs.dtype_names import INTEGERS as INTEGERS
from opdiff.inputs.dtype_names import REAL as REAL

Data = NDArray[Any]


def is_inexact(dtype: str) -> bool:
    return dtype in FLOATS or dtype in COMPLEX


def storage(dtype: str) -> str:
    """numpy has no bfloat16, so those values travel as float32."""
    return "float32" if dtype == "bfloat16" else dtype


@cache
def epsilon(dtype: str) -> float:
    return 2.0**-7 if dtype == "bfloat16" else float(np.finfo(dtype).eps)


@cache
def largest(dtype: str) -> float:
    return 3.3895313892515355e38 if dtype == "bfloat16" else float(np.finfo(dtype).max)


@cache
def negligible(dtype: str) -> float:
    """The size below which a result may be flushed to zero."""
    # Models do use float16's subnormals: its smallest normal number is 6e-5.
    return 2.0**-24 if dtype == "float16" else float(np.finfo(storage(dtype)).tiny)


def rounded(values: Data, dtype: str) -> Data:
    """The nearest values that `dtype` holds, so that every framework gets identical input."""
    with np.errstate(over="ignore"):
        data = np.array(values, dtype=storage(dtype))
    if dtype != "bfloat16":
        return data
    bits = data.reshape(-1).view(np.uint32)
    nearest_even = (bits + 0x7FFF + ((bits >> 16) & 1)) & np.uint32(0xFFFF0000)
    return nearest_even.astype(np.uint32).view(np.float32).reshape(data.shape)
