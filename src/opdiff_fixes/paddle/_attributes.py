"""What a tensor or a dtype says about itself, and its elements as Python objects."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ._support.promotion import FLOATING, NAMES, default_float


class device(str):
    """Paddle's own takes "cuda" for "cuda:0", and drops the index of a CPU."""

    type: str
    index: int | None  # type: ignore[assignment]

    def __new__(cls, type: str, index: int | None = None) -> device:
        kind, _, number = type.partition(":")
        if number and index is not None:
            raise ValueError(f"{type!r} has an index already")
        index = int(number) if number else index
        name = kind if index is None or kind == "cpu" else f"{kind}:{index}"
        paddle.device(name)  # It refuses an unknown kind.
        self = super().__new__(cls, name)
        self.type, self.index = kind, index
        return self


def no_grad(orig_func: Any = None) -> Any:
    """A context manager, or a decorator with or without parentheses."""
    return paddle.no_grad() if orig_func is None else paddle.no_grad()(orig_func)


def get_default_dtype() -> Any:
    return default_float()


def finfo(type: Any = None) -> Any:
    return paddle.finfo(default_float() if type is None else type)


def is_floating_point(input: Tensor) -> bool:
    return input.dtype in FLOATING


def is_sparse(input: Tensor) -> bool:
    """Paddle's method is true of the CSR layout too."""
    return bool(input.is_sparse_coo())


def is_contiguous(input: Tensor) -> bool:
    """Paddle's method minds the stride of an axis of length 1."""
    packed = 1
    for length, stride in zip(input.shape[::-1], input.strides[::-1]):
        if length != 1 and stride != packed:
            return 0 in input.shape
        packed *= length
    return True


def is_nonzero(input: Tensor) -> bool:
    """Torch's `bool(input)`. Paddle's is false for a negative number and for NaN."""
    return bool(_readable(input).item())


def tolist(input: Tensor) -> Any:
    return _readable(input).tolist()


def numpy(input: Tensor, *, force: bool = False) -> np.ndarray[Any, Any]:
    """It shares the memory of a tensor on the CPU, where Paddle's method copies."""
    if input.dtype == paddle.bfloat16:
        raise TypeError("numpy has no bfloat16: cast the tensor to float32 first")
    if not input.place.is_cpu_place() or 0 in input.shape:
        return np.asarray(input.numpy())
    dtype = np.dtype(NAMES[input.dtype])
    interface = {
        "version": 3,
        "data": (input.data_ptr(), False),
        "typestr": dtype.str,
        "shape": tuple(input.shape),
        "strides": tuple(stride * dtype.itemsize for stride in input.strides),
    }
    # The array holds a view, so the memory lives on even if the tensor is given another.
    owner = input.detach().as_strided(input.shape, input.strides, input.offset)
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=owner))


def _readable(x: Tensor) -> Tensor:
    """Paddle exports bfloat16 as its bits."""
    return x.astype(paddle.float32) if x.dtype == paddle.bfloat16 else x
