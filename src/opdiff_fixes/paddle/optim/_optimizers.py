"""The optimizers, on Paddle's fused kernels where those compute torch's formula."""

from __future__ import annotations

from typing import Any

from paddle import Tensor, _C_ops

from ..._shared import adam_rules, descent_rules
from ..._shared.optimizer import Group, State
from ._optimizer import Optimizer

_ROWS_FOR_THREADS = 1000


class Adam(adam_rules.Adam, Optimizer):
    def _update(self, weight: Tensor, grad: Tensor, state: State, group: Group) -> None:
        beta1, beta2 = map(float, group["betas"])
        step, decay = state["step"], float(group["weight_decay"])
        powers = self._scalar(beta1**step, weight), self._scalar(beta2**step, weight)
        moments = state["exp_avg"], state["exp_avg_sq"], state.get("max_exp_avg_sq")
        tensors = weight, grad, self._scalar(group["lr"], weight), *moments, *powers, None, None
        rates = beta1, beta2, float(group["eps"])
        # Not lazy, no master weight, and the kernel leaves the powers alone.
        modes: Any = False, _ROWS_FOR_THREADS, False, True, bool(group["amsgrad"])
        if decay and group["decoupled_weight_decay"]:
            _C_ops.adamw_(*tensors, *rates, 1.0, decay, True, *modes)
        else:
            _C_ops.adam_(*tensors, *rates, *modes)


class AdamW(adam_rules.AdamW, Adam):
    pass


class SGD(descent_rules.SGD, Optimizer):
    def _update(self, weight: Tensor, grad: Tensor, state: State, group: Group) -> None:
        lr, momentum = self._scalar(group["lr"], weight), float(group["momentum"])
        if momentum:
            grad, speed = self._damped(grad, state["step"], group), state["momentum_buffer"]
            nesterov = bool(group["nesterov"])
            _C_ops.momentum_(weight, grad, speed, lr, None, momentum, nesterov, "", 0.0, False, 1.0)
        else:
            _C_ops.sgd_(weight, lr, grad, None, False)


class Adagrad(descent_rules.Adagrad, Optimizer):
    def _update(self, weight: Tensor, grad: Tensor, state: State, group: Group) -> None:
        lr = self._scalar(self._rate(state["step"], group), weight)
        _C_ops.adagrad_(weight, grad, state["sum"], lr, None, float(group["eps"]), False)


class Adadelta(descent_rules.Adadelta, Optimizer):
    def _update(self, weight: Tensor, grad: Tensor, state: State, group: Group) -> None:
        means, lr = (state["square_avg"], state["acc_delta"]), self._scalar(group["lr"], weight)
        rho, eps = float(group["rho"]), float(group["eps"])
        _C_ops.adadelta_(weight, grad, *means, lr, None, rho, eps, False)


class Adamax(adam_rules.Adamax, Optimizer):
    pass


class NAdam(adam_rules.NAdam, Optimizer):
    pass


class RAdam(adam_rules.RAdam, Optimizer):
    pass


class ASGD(descent_rules.ASGD, Optimizer):
    pass


class RMSprop(descent_rules.RMSprop, Optimizer):
    pass


class Rprop(descent_rules.Rprop, Optimizer):
    pass
