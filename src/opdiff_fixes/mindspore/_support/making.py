"""What the functions that make a tensor share."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Tensor, ops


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
