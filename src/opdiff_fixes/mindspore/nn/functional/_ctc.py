"""The connectionist temporal classification loss."""

from __future__ import annotations

from collections.abc import Sequence

import mindspore
from mindspore import Tensor, ops

from ...._shared.losses import reduction_of
from ..._support.kernels import cached
from ..._support.losses import reduced
from ..._support.promotion import as_dtype


def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    reduction = reduction_of(None, None, reduction)
    frames, lengths = _as_lengths(input_lengths), _as_lengths(target_lengths)
    batch = log_probs.unsqueeze(1) if log_probs.ndim == 2 else log_probs
    labels = as_dtype(targets, mindspore.int64)
    if labels.ndim == 1:
        labels = _padded(labels, lengths, batch.shape[0])
    # The kernel fails on a target that is longer than its input.
    kernel = cached(ops.CTCLossV2)(blank, "none", zero_infinity)
    losses = kernel(batch, labels, frames, ops.minimum(lengths, frames))[0]
    lost = as_dtype(0.0 if zero_infinity else float("inf"), losses.dtype)
    losses = ops.masked_fill(losses, frames < lengths, lost)
    if reduction == "mean":
        losses = losses / ops.cast(ops.maximum(lengths, 1), losses.dtype)
    return reduced(losses.squeeze(0) if log_probs.ndim == 2 else losses, reduction, losses.dtype)


def _as_lengths(lengths: Tensor | Sequence[int]) -> Tensor:
    given = as_dtype(lengths, mindspore.int64)
    return given if given.ndim == 1 else given.reshape(-1)


def _padded(labels: Tensor, lengths: Tensor, steps: int) -> Tensor:
    """A row for each of the concatenated targets. None that is longer than `steps` can align."""
    width = max(min(steps, labels.shape[0]), 1)
    places = (ops.cumsum(lengths, 0) - lengths).unsqueeze(1) + ops.arange(width)
    return ops.gather(ops.cat([labels, ops.zeros(width, labels.dtype)]), places, 0)
