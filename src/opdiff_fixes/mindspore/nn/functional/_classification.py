"""Losses over class labels."""

from __future__ import annotations

import mindspore
from mindspore import Tensor, ops

from ...._shared.losses import check_class_weights, check_smoothing, reduction_of
from ..._support.losses import reduced, total, zero_unless
from ..._support.promotion import FLOATING, as_dtype
from ..._support.reducing import widened


def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    check_smoothing(label_smoothing)
    x, axis = widened(input), _class_axis(input)
    if 0 in x.shape:
        return reduced(x.sum(axis), reduction, input.dtype)
    # The LogSoftmax kernel is good to only five digits.
    shifted = x - ops.stop_gradient(ops.amax(x, axis, True))
    level = ops.log(ops.exp(shifted).sum(axis, keepdims=True))
    if target.dtype in FLOATING:
        if target.shape != input.shape:
            raise ValueError("probabilities must have the input's shape")
        shares = as_dtype(target, x.dtype)
        if label_smoothing:
            shares = shares * (1 - label_smoothing) + label_smoothing / x.shape[axis]
        losses = (_weighted(level - shifted, weight) * shares).sum(axis)
        return reduced(losses, reduction, input.dtype)

    kept, labels, counts = _labelled(x, target, weight, ignore_index)
    losses = (level.squeeze(axis) - _picked(shifted, labels)) * counts
    if label_smoothing:
        spread = _weighted(level - shifted, weight).mean(axis)
        losses = losses * (1 - label_smoothing) + spread * label_smoothing
    return as_dtype(_over_kept(losses, kept, counts, reduction), input.dtype)


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    # The NLLLoss kernel keeps the `ignore_index` of an earlier call.
    reduction = reduction_of(size_average, reduce, reduction)
    x = widened(input)
    if 0 in x.shape:
        return reduced(x.sum(_class_axis(x)), reduction, input.dtype)
    kept, labels, counts = _labelled(x, target, weight, ignore_index)
    return as_dtype(_over_kept(-_picked(x, labels) * counts, kept, counts, reduction), input.dtype)


def _class_axis(x: Tensor) -> int:
    return 0 if x.ndim == 1 else 1


def _labelled(
    x: Tensor, target: Tensor, weight: Tensor | None, ignore_index: int
) -> tuple[Tensor, Tensor, Tensor]:
    """Which labels count, the labels with 0 for the others, and what each weighs."""
    axis = _class_axis(x)
    if target.shape != x.shape[:axis] + x.shape[axis + 1 :]:
        raise ValueError("the labels must have the input's shape, less its axis of classes")
    target = as_dtype(target, mindspore.int64)
    kept = target != ignore_index
    # The gather would count a negative label from the end, but refuses one that is too large.
    labels = zero_unless(kept, ops.masked_fill(target, target < 0, x.shape[axis]))
    counts = ops.cast(kept, x.dtype)
    if weight is not None:
        check_class_weights(weight.shape, x.shape[axis])
        counts = counts * ops.gather(as_dtype(weight, x.dtype), labels, 0)
    return kept, labels, counts


def _picked(x: Tensor, labels: Tensor) -> Tensor:
    axis = _class_axis(x)
    return ops.gather_d(x, axis, labels.unsqueeze(axis)).squeeze(axis)


def _weighted(x: Tensor, weight: Tensor | None) -> Tensor:
    if weight is None:
        return x
    check_class_weights(weight.shape, x.shape[_class_axis(x)])
    return x * as_dtype(weight, x.dtype).reshape((-1,) + (1,) * (x.ndim - 1 - _class_axis(x)))


def _over_kept(losses: Tensor, kept: Tensor, counts: Tensor, reduction: str) -> Tensor:
    losses = zero_unless(kept, losses)
    if reduction == "none":
        return losses
    return total(losses) if reduction == "sum" else total(losses) / total(counts)
