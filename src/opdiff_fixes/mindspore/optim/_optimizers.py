"""The optimizers, on MindSpore's fused kernels where those can be given torch's formula."""

from __future__ import annotations

from typing import Any

import mindspore
from mindspore import Parameter, Tensor, ops

from ..._shared import adam_rules, descent_rules
from ..._shared.optimizer import Group, State
from ._optimizer import Optimizer

_adam = ops.AdamWeightDecay()
_momentum = ops.ApplyMomentum()


class Adam(adam_rules.Adam, Optimizer):
    def _step_group(
        self, weights: Any, grads: Any, states: Any, steps: Tensor, group: Group
    ) -> None:
        beta1, beta2 = group["betas"]
        # The kernel has no bias correction, which folds into its rate, its eps and its decay.
        first = -ops.expm1(steps * ops.log(beta1))
        second = ops.sqrt(-ops.expm1(steps * ops.log(Tensor(beta2, mindspore.float32))))
        rates, epsilons = (
            ops.unstack(group["lr"] * second / first),
            ops.unstack(second * group["eps"]),
        )
        decay = group["weight_decay"] if group["decoupled_weight_decay"] else 0.0
        decays = ops.unstack(first / second * decay)
        for at, weight in enumerate(weights):
            if grads[at] is not None:
                grad, state = self._gradient(weight, grads[at], group), states[at]
                if group["amsgrad"] or weight.dtype != mindspore.float32:
                    self._update(weight, grad, state, steps[at], group)
                else:
                    mean, square = state["exp_avg"], state["exp_avg_sq"]
                    _adam(
                        weight,
                        mean,
                        square,
                        rates[at],
                        beta1,
                        beta2,
                        epsilons[at],
                        decays[at],
                        grad,
                    )


class AdamW(adam_rules.AdamW, Adam):
    pass


class SGD(descent_rules.SGD, Optimizer):
    def _update(
        self, weight: Parameter, grad: Tensor, state: State, step: Tensor, group: Group
    ) -> None:
        # On the CPU the kernel ignores its `use_nesterov`.
        if (
            "momentum_buffer" in state
            and weight.dtype == mindspore.float32
            and not group["nesterov"]
        ):
            grad = self._damped(grad, step, group)
            _momentum(weight, state["momentum_buffer"], group["lr"], grad, group["momentum"])
        else:
            Optimizer._update(self, weight, grad, state, step, group)


class Adamax(adam_rules.Adamax, Optimizer):
    pass


class SparseAdam(adam_rules.SparseAdam, Optimizer):
    pass


class Adadelta(descent_rules.Adadelta, Optimizer):
    pass


class Adagrad(descent_rules.Adagrad, Optimizer):
    pass


class ASGD(descent_rules.ASGD, Optimizer):
    pass


class RMSprop(descent_rules.RMSprop, Optimizer):
    pass


class Rprop(descent_rules.Rprop, Optimizer):
    pass
