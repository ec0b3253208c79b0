"""Losses on distances and on probabilities."""

from __future__ import annotations

from mindspore import Tensor, ops

from ...._shared.losses import check_beta, reduction_of
from ..._support.losses import reduced, total
from ..._support.promotion import as_dtype, promote, result_dtype
from ..._support.reducing import widened

_LEAST_LOG = -100.0
_LEAST_VARIANCE = 1e-12


def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    reduction = reduction_of(size_average, reduce, reduction)
    x, y = _paired(input, target)
    errors = ops.abs(widened(x) - widened(y))
    if weight is None:
        return reduced(errors, reduction, x.dtype)
    dtype = result_dtype(x, weight)
    errors, weight = promote(errors, widened(weight))
    if reduction == "mean":
        return as_dtype(total(errors * weight) / total(weight), dtype)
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
    if beta == 0 or 0 in input.shape:
        return l1_loss(input, target, reduction=reduction)
    x, y = _paired(input, target)
    losses = ops.smooth_l1_loss(widened(x), widened(y), float(beta), "none")
    return reduced(losses, reduction, x.dtype)


def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    # The kernel adds 1e-12 where torch bounds the logarithm, and does not broadcast the weight.
    reduction = reduction_of(size_average, reduce, reduction)
    x, y = _of_one_shape(input, target)
    p = ops.stop_gradient(x)
    losses = (y - 1) * ops.clamp(ops.log1p(-p), _LEAST_LOG) - y * ops.clamp(ops.log(p), _LEAST_LOG)
    # A term that is 0 carries torch's gradient, which stays finite at 0 and at 1.
    slope = (x - y) / ops.clamp(x * (1 - x), _LEAST_VARIANCE)
    losses = losses + ops.stop_gradient(slope) * (x - p)
    return reduced(_weighted(losses, weight), reduction, input.dtype)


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
    x, y = _of_one_shape(input, target)
    if 0 in x.shape:
        return reduced(x + y, reduction, input.dtype)
    weight = None if weight is None else as_dtype(weight, x.dtype)
    pos_weight = None if pos_weight is None else as_dtype(pos_weight, x.dtype)
    # The gradient of the kernel's own mean divides by the size of an earlier call.
    losses = ops.binary_cross_entropy_with_logits(x, y, weight, pos_weight, "none")
    return reduced(losses, reduction, input.dtype)


def _paired(input: Tensor, target: Tensor) -> tuple[Tensor, ...]:
    """torch broadcasts first, so that a 0-d operand counts in full towards the dtype."""
    if input.shape == target.shape:
        return promote(input, target)
    shape = (input + target).shape
    return promote(input.broadcast_to(shape), target.broadcast_to(shape))


def _of_one_shape(input: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
    if input.shape != target.shape:
        raise ValueError("the target must have the input's shape")
    x = widened(input)
    return x, as_dtype(target, x.dtype)


def _weighted(losses: Tensor, weight: Tensor | None) -> Tensor:
    return losses if weight is None else losses * as_dtype(weight, losses.dtype)
