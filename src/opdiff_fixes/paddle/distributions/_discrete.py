"""Distributions of counts and categories, given by their probabilities or their logits."""

from __future__ import annotations

import math
from collections.abc import Sequence

import paddle
from paddle import Tensor
from paddle.nn.functional import log_sigmoid

from .._support.distributions import (
    Base,
    broadcast,
    check_one_given,
    common_shape,
    expanded,
    inside_unit,
)
from .._support.promotion import to_float


class _OfTrials(Base):
    """Its parameter is the chance that one trial succeeds."""

    def __init__(
        self,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        check_one_given(probs=probs, logits=logits)
        self._has_logits = probs is None
        (self._given,) = broadcast(logits if self._has_logits else probs)
        super().__init__(self._given.shape)

    @property
    def probs(self) -> Tensor:
        return self._given.sigmoid() if self._has_logits else self._given

    @property
    def logits(self) -> Tensor:
        if self._has_logits:
            return self._given
        probs = inside_unit(self._given)
        return probs.log() - (-probs).log1p()

    def _uniform(self, sample_shape: Sequence[int]) -> Tensor:
        return paddle.rand(self._extend_shape(sample_shape), self._given.dtype)

    def _log_chance(self, success: Tensor) -> Tensor:
        logits = self.logits
        return success * log_sigmoid(logits) + (1 - success) * log_sigmoid(-logits)


class Bernoulli(_OfTrials):
    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return (self._uniform(sample_shape) < self.probs).astype(self._given.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_chance(value.astype(self._given.dtype))

    def entropy(self) -> Tensor:
        return -self._log_chance(self.probs)


class Geometric(_OfTrials):
    """The number of failures before the first success."""

    @property
    def mean(self) -> Tensor:
        return 1 / self.probs - 1

    @property
    def variance(self) -> Tensor:
        return self.mean / self.probs

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return ((-self._uniform(sample_shape)).log1p() / (-self.probs.detach()).log1p()).floor()

    def log_prob(self, value: Tensor) -> Tensor:
        failures, probs = broadcast(value, self.probs)
        # No failure has a chance of 1, even where a failure is impossible.
        avoided = paddle.where(failures == 0, paddle.zeros_like(probs), probs)
        return failures * (-avoided).log1p() + probs.log()

    def log_pmf(self, value: Tensor) -> Tensor:
        """Paddle's name for `log_prob`."""
        return self.log_prob(value)

    def entropy(self) -> Tensor:
        return -self._log_chance(self.probs) / self.probs


class Categorical(Base):
    """Paddle's own takes its `logits` for logits in some methods, and for weights in others."""

    def __init__(
        self,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        check_one_given(probs=probs, logits=logits)
        given = to_float(logits if probs is None else probs)
        if given.ndim == 0:
            raise ValueError("the parameter of a Categorical needs an axis of classes")
        if probs is None:
            self._logits = given - given.logsumexp(-1, keepdim=True)
            # Paddle's exp(-inf) is not quite 0.
            is_masked = self._logits < math.log(paddle.finfo(given.dtype).tiny)
            self._probs = paddle.where(is_masked, paddle.zeros_like(given), self._logits.exp())
        else:
            self._probs = given / given.sum(-1, keepdim=True)
            self._logits = inside_unit(self._probs).log()
        super().__init__(given.shape[:-1])

    @property
    def probs(self) -> Tensor:
        return self._probs

    @property
    def logits(self) -> Tensor:
        return self._logits

    @property
    def mode(self) -> Tensor:
        return self._probs.argmax(-1)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        rows = self._probs.detach().reshape([-1, self._probs.shape[-1]])
        drawn = paddle.multinomial(rows, math.prod(sample_shape), replacement=True)
        return drawn.T.reshape(self._extend_shape(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        shape = common_shape(value.shape, self.batch_shape)
        logits = expanded(self._logits, [*shape, self._logits.shape[-1]])
        classes = expanded(value.astype(paddle.int64), shape).unsqueeze(-1)
        return paddle.take_along_axis(logits, classes, -1, broadcast=False).squeeze(-1)

    def entropy(self) -> Tensor:
        # A masked class has a logit of -inf, and adds nothing.
        finite = paddle.where(self._probs > 0, self._logits, paddle.zeros_like(self._logits))
        return -(self._probs * finite).sum(-1)
