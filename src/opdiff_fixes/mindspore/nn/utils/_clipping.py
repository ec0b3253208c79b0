"""Gradient clipping."""

from __future__ import annotations

import math
from collections.abc import Iterable

import mindspore
from mindspore import Tensor, ops

from ..._support.overwriting import _is_compiling

_INFINITY = math.inf


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor | None],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """`parameters` are the gradients themselves, which it scales in place."""
    listed = [parameters] if isinstance(parameters, Tensor) else parameters
    grads = [grad for grad in listed if grad is not None]
    if not grads:
        return ops.zeros((), mindspore.float32)
    if isinstance(grads[0], mindspore.Parameter) and grads[0].requires_grad:
        raise TypeError("on MindSpore, clip_grad_norm_ takes the gradients, not the parameters")
    total = _total_norm(grads, float(norm_type))
    if error_if_nonfinite and not ops.isfinite(total):
        raise RuntimeError("the gradients' norm is not finite")
    factor = max_norm / (total + 1e-6)
    factor = ops.select(factor > 1, ops.ones_like(factor), factor)
    # Two gradients may share their memory, as those of `a + b` do, and must be scaled only once.
    scaled = [grad * ops.cast(factor, grad.dtype) for grad in grads]
    for grad, value in zip(grads, scaled):
        if _is_compiling(_part):
            grad.copy_(value)
        else:
            # An eager `copy_` misses a view, such as the gradient of a transposed weight.
            grad.assign_value(value)
    return total


def _total_norm(grads: list[Tensor], order: float) -> Tensor:
    dtype = mindspore.float32
    for grad in grads:
        if grad.dtype == mindspore.float64:
            dtype = mindspore.float64
    parts = ops.stack([_part(ops.cast(grad, dtype), order) for grad in grads])
    if order in (_INFINITY, -_INFINITY):
        return _part(parts, order)
    if order == 0:
        return ops.cast(parts != 0, dtype).sum()
    return parts.sum() ** (1 / order)


def _part(grad: Tensor, order: float) -> Tensor:
    if order == 2:
        return ops.square(grad).sum()
    sizes = grad.abs()
    if order in (_INFINITY, -_INFINITY):
        # MindSpore's extremes skip NaN.
        total = sizes.sum()
        return ops.select(ops.isnan(total), total, sizes.max() if order > 0 else sizes.min())
    return (sizes if order in (0, 1) else sizes**order).sum()
