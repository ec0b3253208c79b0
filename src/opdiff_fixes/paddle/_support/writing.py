"""Writes into a tensor that keep its shape, dtype and views, and its gradient right."""

from __future__ import annotations

import paddle
from paddle import Tensor


def is_tracked(*tensors: Tensor) -> bool:
    """Whether an operation on these is recorded for a backward pass."""
    return any(not x.stop_gradient for x in tensors) and paddle.is_grad_enabled()


def overwrite(target: Tensor, values: Tensor) -> Tensor:
    """`values` are cast and broadcast."""
    if values.dtype != target.dtype:
        values = values.astype(target.dtype)
    if values.shape != target.shape:
        values = values.expand(target.shape if paddle.in_dynamic_mode() else paddle.shape(target))
    if not (paddle.in_dynamic_mode() and is_tracked(target, values)):
        paddle.assign(values, target)
    elif target.ndim:
        # After `assign`, the gradient may still reach the old elements.
        target[...] = values
    else:
        target.unsqueeze_(0)[...] = values
        target.squeeze_(0)
    return target
