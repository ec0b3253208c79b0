"""Losses on distances and on probabilities."""

from __future__ import annotations

import paddle.nn.functional as F
from paddle import Tensor

from ...._shared.losses import check_beta, reduction_of
from ..._support.losses import paired, reduced
from ..._support.promotion import promote
from ..._support.reducing import widened

_NUDGE = 1e-30


def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    x, y = paired(input, target)
    errors = (widened(x) - widened(y)).abs()
    if weight is None:
        return reduced(errors, reduction, x.dtype)
    dtype = promote(x, weight)[0].dtype
    errors, weight = promote(errors, widened(weight))
    if reduction == "mean":
        return ((errors * weight).sum() / weight.sum()).astype(dtype)
    return reduced(errors * weight, reduction, dtype)


def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    check_beta(beta)
    if beta == 0:
        return l1_loss(input, target, reduction=reduction)
    x, y = paired(input, target)
    # The native loss is Huber's, which is `beta` times this one.
    huber = F.smooth_l1_loss(widened(x), widened(y), "none", float(beta))
    return (reduced(huber, reduction, huber.dtype) / beta).astype(x.dtype)


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    if input.ndim != target.ndim:
        raise ValueError("the target must have the input's shape")
    x = widened(input)
    y = target.astype(x.dtype)
    if pos_weight is None and y.stop_gradient:
        # The kernel's gradient is wrong at exactly 0, and it has none for the target.
        losses = F.binary_cross_entropy_with_logits(x + _NUDGE, y, reduction="none")
    else:
        scale = 1 if pos_weight is None else (pos_weight.astype(x.dtype) - 1) * y + 1
        losses = (1 - y) * x - F.log_sigmoid(x) * scale
    if weight is not None:
        losses = losses * weight.astype(x.dtype)
    return reduced(losses, reduction, input.dtype)
