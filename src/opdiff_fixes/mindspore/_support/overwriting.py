"""In-place forms of elementwise functions. On the CPU, MindSpore's leave their receiver as it was.

There, a write reaches the tensor that the receiver was indexed from, but not one that it was
reshaped or transposed from.
"""

from __future__ import annotations

from typing import Any, Callable

from mindspore import Tensor, ops

from ..._shared.promotion import KINDS
from .promotion import NAMES, as_dtype


def overwrite(x: Tensor, result: Tensor) -> Tensor:
    """Leaves `result` in `x`, and returns `x`."""
    if result.shape != x.shape:
        raise ValueError(f"a result of shape {result.shape} does not fit in {x.shape}")
    if result.dtype != x.dtype and not _can_cast(result.dtype, x.dtype):
        raise TypeError(f"a result of {result.dtype} cannot be cast to {x.dtype}")
    result = as_dtype(result, x.dtype)
    # Compiled, an assignment only rebinds the name. Eagerly, `copy_` misses a slice's base.
    if _is_compiling(as_dtype):
        x.copy_(result)
    elif x.size:
        x[...] = result
    return x


def apply_in_place(function: Callable[..., Tensor], x: Tensor, *others: Any) -> Tensor:
    """For a function whose backward pass reads the value that is overwritten."""
    return overwrite(x, function(ops.deepcopy(x) if x.size else x, *others))


@ops.constexpr
def _can_cast(source: Any, destination: Any) -> bool:
    return KINDS[NAMES[source]] <= KINDS[NAMES[destination]]


@ops.constexpr(check=False)
def _is_compiling(function: Any) -> bool:
    """The compiler passes None for a function, which it does not count as a constant."""
    return function is None
