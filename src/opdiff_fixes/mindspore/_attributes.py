"""What a tensor or a dtype says about itself, and whether gradients are recorded."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor

from ._support.promotion import FLOATING, NAMES

_FORMATS = {
    "float16": ("float16", 16, 10, 1e-3),
    "bfloat16": ("bfloat16", 16, 7, 1e-2),
    "float32": ("float32", 32, 23, 1e-6),
    "float64": ("float64", 64, 52, 1e-15),
    "complex64": ("float32", 32, 23, 1e-6),
    "complex128": ("float64", 64, 52, 1e-15),
}
"""The real dtype, its bits, those of its fraction, and its decimal resolution."""


@mindspore.jit_class
class finfo:
    """MindSpore has none, and numpy's does not know bfloat16."""

    def __init__(self, type: Any = mindspore.float32) -> None:
        if NAMES.get(type) not in _FORMATS:
            raise TypeError(f"finfo takes a floating-point dtype, not {type}")
        self.dtype, self.bits, fraction, self.resolution = _FORMATS[NAMES[type]]
        bias = 2 ** (self.bits - fraction - 2) - 1
        self.eps = 2.0**-fraction
        self.max = (2 - self.eps) * 2.0**bias
        self.min = -self.max
        self.tiny = self.smallest_normal = 2.0 ** (1 - bias)


class _NoGrad(mindspore._no_grad):
    def _recreate_cm(self) -> _NoGrad:
        """Each call of a decorated function needs its own, or recursion leaves gradients off."""
        return _NoGrad()


def no_grad(orig_func: Any = None) -> Any:
    """A context manager, or a decorator with or without parentheses."""
    return _NoGrad() if orig_func is None else _NoGrad()(orig_func)


def requires_grad_(input: Tensor, requires_grad: bool = True) -> Tensor:
    """MindSpore's returns nothing."""
    input.requires_grad_(requires_grad)
    return input


def get_default_dtype() -> Any:
    """MindSpore has no setting that changes it."""
    return mindspore.float32


def is_floating_point(input: Tensor) -> bool:
    return input.dtype in FLOATING


def is_signed(input: Tensor) -> bool:
    """MindSpore's says that float16 is not."""
    return input.dtype != mindspore.bool_ and input.dtype not in mindspore.dtype.uint_type
