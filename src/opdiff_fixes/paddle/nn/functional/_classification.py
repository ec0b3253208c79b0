"""Losses over class labels."""

from __future__ import annotations

import paddle
from paddle import Tensor

from ...._shared.losses import check_class_weights, check_smoothing, reduction_of
from ..._activations import log_softmax
from ..._support.losses import reduced, zero_unless
from ..._support.promotion import FLOATING
from ..._support.reducing import known_shape, widened

_BELOW_THE_CAP = 60.0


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
    x = _classes_last(widened(input))
    if weight is not None:
        check_class_weights(tuple(weight.shape), x.shape[-1])
        weight = weight.astype(x.dtype)
    if target.dtype in FLOATING:
        if target.ndim != input.ndim:
            raise ValueError("probabilities must have the input's shape")
        shares = _classes_last(target.astype(x.dtype))
        if label_smoothing:
            shares = shares * (1 - label_smoothing) + label_smoothing / x.shape[-1]
        return reduced((_surprisals(x, weight) * shares).sum(-1), reduction, input.dtype)

    target = target.astype("int64")
    kept = target != ignore_index
    labels = zero_unless(kept, target)
    losses = _of_labels(x, target, labels, ignore_index)
    counts = kept.astype(x.dtype)
    if weight is not None:
        counts = counts * weight.gather(labels.flatten()).reshape(labels.shape)
        losses = losses * counts
    if label_smoothing:
        losses = losses * (1 - label_smoothing) + _surprisals(x, weight).mean(-1) * label_smoothing
    losses = zero_unless(kept, losses)
    if reduction == "mean":
        return (losses.sum() / counts.sum()).astype(input.dtype)
    return reduced(losses, reduction, input.dtype)


def _classes_last(x: Tensor) -> Tensor:
    return x.moveaxis(1, -1) if x.ndim > 2 else x


def _surprisals(x: Tensor, weight: Tensor | None) -> Tensor:
    surprisals = -log_softmax(x, -1)
    return surprisals if weight is None else surprisals * weight


def _of_labels(x: Tensor, target: Tensor, labels: Tensor, ignore_index: int) -> Tensor:
    softmax, losses = paddle._C_ops.cross_entropy_with_softmax(
        x, target.unsqueeze(-1), False, True, True, ignore_index, -1
    )
    if 0 in known_shape(x):
        return losses.squeeze(-1)
    # The kernel raises each logit to the largest less 64. Its gradient is right all the same,
    # and so is the probability of the largest, from which the true loss follows.
    x = x.detach()
    top = x.argmax(-1, keepdim=True)
    gap = x.take_along_axis(top, -1, False) - x.take_along_axis(labels.unsqueeze(-1), -1, False)
    true = gap - softmax.detach().take_along_axis(top, -1, False).log()
    return (losses + zero_unless(gap > _BELOW_THE_CAP, true - losses.detach())).squeeze(-1)
