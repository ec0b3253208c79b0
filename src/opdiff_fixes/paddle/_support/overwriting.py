"""In-place forms of elementwise functions, with torch's checks."""

from __future__ import annotations

from typing import Any, Callable

from paddle import Tensor

from ..._shared.promotion import KINDS
from .promotion import NAMES
from .writing import is_tracked, overwrite


def store(x: Tensor, result: Tensor) -> Tensor:
    """Leaves `result` in `x`, and returns `x`."""
    if result.shape != x.shape:
        raise ValueError(f"a result of shape {result.shape} does not fit in {x.shape}")
    if KINDS[NAMES[result.dtype]] > KINDS[NAMES[x.dtype]]:
        raise TypeError(f"a result of {result.dtype} cannot be cast to {x.dtype}")
    return overwrite(x, result)


def apply_in_place(function: Callable[..., Tensor], x: Tensor, *others: Any) -> Tensor:
    """For a function whose backward pass reads the value that is overwritten."""
    is_read = is_tracked(x, *[other for other in others if hasattr(other, "stop_gradient")])
    return store(x, function(x.clone() if is_read else x, *others))
