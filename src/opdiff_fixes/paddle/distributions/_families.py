"""The base class of exponential families."""

from __future__ import annotations

from collections.abc import Sequence

import paddle
from paddle import Tensor

from .._support.distributions import Base


class ExponentialFamily(Base):
    """A subclass has `_natural_params`, `_log_normalizer` and `_mean_carrier_measure`."""

    def __init__(
        self,
        batch_shape: Sequence[int] = (),
        event_shape: Sequence[int] = (),
        validate_args: bool | None = None,
    ) -> None:
        super().__init__(batch_shape, event_shape)

    def entropy(self) -> Tensor:
        natural = [parameter.detach().requires_grad_() for parameter in self._natural_params]
        with paddle.enable_grad():
            log_normalizer = self._log_normalizer(*natural)
            means = paddle.grad(log_normalizer.sum(), natural, retain_graph=True)
        entropy = log_normalizer - self._mean_carrier_measure
        for parameter, mean in zip(natural, means):
            # Paddle's own does not add up over the event's axes.
            entropy = entropy - (parameter * mean).reshape([*self.batch_shape, -1]).sum(-1)
        return entropy.detach()
