"""The connectionist temporal classification loss."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from ...._shared.losses import reduction_of
from ..._support.losses import reduced, zero_unless
from ..._support.reducing import known_shape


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
    labels = targets.astype("int32")
    if labels.ndim == 1 or 0 in known_shape(labels):
        labels = _padded(labels.flatten(), lengths, batch.shape[0])
    losses = _aligned(batch, labels, frames, lengths.minimum(frames), blank)
    # The kernel gives 0 where no alignment exists. A repeated label needs a blank between.
    within = paddle.arange(1, labels.shape[1]) < lengths.unsqueeze(1)
    repeats = ((labels[:, 1:] == labels[:, :-1]) & within).sum(1)
    lost = (frames < lengths + repeats) | losses.isinf()
    losses = losses.masked_fill(lost, 0.0 if zero_infinity else float("inf"))
    if reduction == "mean":
        losses = losses / lengths.clip(1).astype(losses.dtype)
    return reduced(losses.squeeze(0) if log_probs.ndim == 2 else losses, reduction, losses.dtype)


def _aligned(batch: Tensor, labels: Tensor, frames: Tensor, lengths: Tensor, blank: int) -> Tensor:
    """The kernel kills the process if a length is too large, or if every target is empty."""
    frames, lengths = _at_most(frames, batch.shape[0]), _at_most(lengths, labels.shape[1])
    is_silent = lengths.sum() == 0
    labels, lengths = labels.masked_fill(is_silent, 0), lengths.masked_fill(is_silent, 1)
    losses = paddle.nn.functional.ctc_loss(batch, labels, frames, lengths, blank, "none")
    heard = paddle.arange(batch.shape[0]).unsqueeze(1) < frames
    blanks = zero_unless(heard, batch[:, :, blank])
    # The kernel normalises each frame again. torch does not, and adds exp(log_probs) to the
    # gradient, which the term that is 0 does here.
    mass = batch.exp().sum(2).masked_fill(~heard, 1)
    losses = paddle.where(is_silent, -blanks.sum(0), losses - mass.log().sum(0))
    return losses + (mass - mass.detach()).sum(0)


def _at_most(lengths: Tensor, most: int) -> Tensor:
    """The gather raises for a larger one."""
    return paddle.arange(most + 1).gather(lengths)


def _as_lengths(lengths: Any) -> Tensor:
    given = paddle.to_tensor(lengths) if isinstance(lengths, (tuple, list, int)) else lengths
    return given.astype("int64").reshape([-1])


def _padded(labels: Tensor, lengths: Tensor, steps: int) -> Tensor:
    """A row for each of the concatenated targets. None that is longer than `steps` can align."""
    places = (lengths.cumsum() - lengths).unsqueeze(1) + paddle.arange(steps)
    extended = paddle.concat([labels, paddle.zeros([steps], labels.dtype)])
    return extended.gather(places.flatten()).reshape([-1, steps])
