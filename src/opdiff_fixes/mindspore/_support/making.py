"""What the functions that make a tensor share."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, mint, ops


def placed(x: Tensor, device: Any, requires_grad: bool = False) -> Tensor:
    """A new tensor is on the process's device, unless another is named."""
    if device is not None:
        x = x.to(device)
    if requires_grad:
        x.requires_grad_()
    return x


def cloned(x: Tensor) -> Tensor:
    """`clone` has no CPU kernel, and `deepcopy` none for bfloat16."""
    if x.dtype == mindspore.bfloat16:
        return ops.cast(ops.cast(x, mindspore.float32), mindspore.bfloat16)
    return ops.deepcopy(x)


def nonzero_positions(x: Tensor) -> list[Tensor]:
    """One tensor for each axis. `nonzero(as_tuple=True)` has no CPU kernel."""
    if 0 in x.shape:
        return [mint.zeros((0,), dtype=mindspore.int64)] * x.ndim
    found = ops.nonzero(x)
    return [found.reshape(0)] * x.ndim if found.shape[0] == 0 else list(ops.unstack(found, 1))
