"""The base class of optimizers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import paddle
from paddle import Tensor
from paddle.optimizer.lr import LRScheduler

from ..._shared import optimizer
from ..._shared.optimizer import SCALARS, Group, State

_HALVES = (paddle.float16, paddle.bfloat16)


def _working_dtype(param: Tensor) -> Any:
    return paddle.float32 if param.dtype in _HALVES else param.dtype


class Optimizer(optimizer.Optimizer, paddle.optimizer.Optimizer):
    """`lr` may be one of Paddle's schedulers. Under one, the groups' rates keep their ratios."""

    _TENSOR = Tensor

    def __init__(self, params: Iterable[Any], defaults: Group) -> None:
        lr = defaults.get("lr", 0.0)
        paddle.optimizer.Optimizer.__init__(self, lr if callable(lr) else float(lr), [])
        self.state: dict[Tensor, State] = defaultdict(dict)
        # `paddle.amp.decorate` turns this on to ask for master weights.
        self._multi_precision = False
        self._scalars: dict[tuple[float, Any], Tensor] = {}
        super().__init__(params, {**defaults, "lr": lr()} if callable(lr) else defaults)
        self._param_groups = self.param_groups

    def _prepared(self, group: Group) -> Group:
        # Paddle's own key is a multiple of the optimizer's rate.
        if "learning_rate" in group:
            group["lr"] = self.defaults["lr"] * group["learning_rate"]
        elif self._is_scheduled() and group["lr"] != self.defaults["lr"]:
            raise ValueError(
                "under one of Paddle's schedulers, a group's own rate is a multiple of the "
                "scheduler's: give it as 'learning_rate', not as 'lr'"
            )
        self._parameter_list.extend(group["params"])
        return group

    def _add_param_group(self, param_group: Group) -> None:
        self.add_param_group(param_group)

    def _is_scheduled(self) -> bool:
        return isinstance(self._learning_rate, LRScheduler)

    def get_lr(self) -> float:
        """The rate of Paddle's scheduler, or else of the first group."""
        return float(self._learning_rate() if self._is_scheduled() else self.param_groups[0]["lr"])

    def set_lr(self, value: float) -> None:
        """Sets the first group's rate, and the others' in proportion."""
        super().set_lr(value)
        self._note_ratios()
        self._spread(value)

    def set_lr_scheduler(self, scheduler: LRScheduler) -> None:
        self._note_ratios()
        super().set_lr_scheduler(scheduler)

    def _note_ratios(self) -> None:
        first = self.get_lr()
        if first and not self._is_scheduled():
            for group in self.param_groups:
                group["learning_rate"] = group["lr"] / first

    def _spread(self, lr: float) -> None:
        for group in self.param_groups:
            group["lr"] = lr * group.get("learning_rate", 1.0)

    def zero_grad(self, set_to_none: bool = True) -> None:
        for param in self._every_parameter():
            if param._grad_ivar() is not None:
                param.clear_gradient(not set_to_none)

    def clear_grad(self, set_to_zero: bool = False) -> None:
        # Paddle's default leaves zeros, on which momentum and decay move an unused parameter.
        self.zero_grad(not set_to_zero)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        if not paddle.in_dynamic_mode():
            raise NotImplementedError("call step() outside paddle.jit.to_static")
        loss = None
        if closure is not None:
            with paddle.enable_grad():
                loss = closure()
        # GradScaler leaves it to the optimizer to skip a step that overflowed.
        has_overflowed = bool(self._get_auxiliary_var("found_inf"))
        self._set_auxiliary_var("found_inf", has_overflowed)
        if self._is_scheduled():
            self._spread(self.get_lr())
        if not has_overflowed:
            self._scalars.clear()
            with paddle.no_grad():
                for group in self.param_groups:
                    self._step_group(group)
        return loss

    def minimize(self, loss: Tensor) -> tuple[None, list[Any]]:
        self.step()
        return None, []

    def _step_group(self, group: Group) -> None:
        initial, decay = self._initial(group), group.get("weight_decay")
        for param in group["params"]:
            grad = param._grad_ivar()
            if grad is None:
                continue
            state, weight, dtype = self.state[param], param, _working_dtype(param)
            state["step"] = state.get("step", 0) + 1
            for name, value in initial.items():
                if name not in state:
                    state[name] = (
                        value if name in SCALARS else paddle.full_like(param, value, dtype)
                    )
            if dtype != param.dtype:
                weight = state["master"] if "master" in state else param.astype(dtype)
                grad = grad.astype(dtype)
                if self._multi_precision:
                    state["master"] = weight
            if group.get("maximize"):
                grad = -grad
            if decay and not group.get("decoupled_weight_decay"):
                grad = grad + weight * decay
            self._update(weight, grad, state, group)
            if weight is not param:
                paddle.assign(weight.astype(param.dtype), param)

    def _update(self, weight: Tensor, grad: Tensor, state: State, group: Group) -> None:
        """In place. An optimizer that has a fused kernel overrides it."""
        moved, new = self._updated(weight, grad, state, state["step"], group)
        paddle.assign(moved, weight)
        state.update(new)

    def _scalar(self, value: float, like: Tensor) -> Tensor:
        """As a kernel takes it. The parameters of one step share it."""
        key = (float(value), like.dtype)
        if key not in self._scalars:
            self._scalars[key] = paddle.full([1], *key)
        return self._scalars[key]

    def state_dict(self) -> dict[str, Any]:
        saved = super().state_dict()
        if self._is_scheduled():
            saved["LR_Scheduler"] = self._learning_rate.state_dict()
        return saved

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict)
        if self._is_scheduled() and "LR_Scheduler" in state_dict:
            self._learning_rate.set_state_dict(state_dict["LR_Scheduler"])

    set_state_dict = load_state_dict

    def _saved_states(self) -> list[State]:
        return [dict(self.state.get(param, {})) for param in self._every_parameter()]

    def _load_states(self, states: list[State]) -> None:
        self.state.clear()
        for param, state in zip(self._every_parameter(), states):
            for name, value in state.items():
                if name == "step" or name in SCALARS:
                    value = float(value)
                elif hasattr(value, "shape"):
                    value = paddle.assign(value).to(param.place).astype(_working_dtype(param))
                self.state[param][name] = value
