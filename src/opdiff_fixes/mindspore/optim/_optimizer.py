"""The base class of optimizers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import mindspore
from mindspore import Parameter, ParameterTuple, Tensor, ops
from mindspore.experimental import optim

from ..._shared import optimizer
from ..._shared.optimizer import SCALARS, Group, State
from .._support import parameters
from .._support.groups import LiveGroup


def _aligned(gradients: Sequence[Any], trainable: Sequence[bool]) -> list[Any]:
    """One for each parameter, and None for a frozen one."""
    is_complete = len(gradients) == len(trainable)
    if not is_complete and len(gradients) != trainable.count(True):
        raise ValueError("give one gradient for each of optimizer.parameters")
    aligned, at = [], 0
    for is_trainable in trainable:
        aligned.append(gradients[at] if is_trainable else None)
        if is_trainable or is_complete:
            at += 1
    return aligned


class Optimizer(optimizer.Optimizer, optim.Optimizer):
    """Call it with the gradients of `optimizer.parameters`, the trainable ones, or else of all."""

    _TENSOR = Parameter

    def __init__(self, params: Iterable[Any], defaults: Group) -> None:
        mindspore.nn.Cell.__init__(self, auto_prefix=False)
        self.enable_tuple_broaden = True
        self.state: dict[Parameter, State] = {}
        self.lrs: list[Parameter] = []
        self._steps: list[Parameter] = []
        self._addresses: dict[Parameter, int] = {}
        super().__init__(params, defaults)

    def _prepared(self, group: Group) -> Group:
        live = LiveGroup(group)
        steps = parameters.filled([max(len(group["params"]), 1)], 0)
        self._steps.append(self._kept(steps, f"step.{live.name}"))
        for setting in live.live.values():
            self._kept(setting, setting.name)
        self.lrs.append(live.live["lr"])
        self._states_of(live)
        return live

    def _kept(self, tensor: Parameter, name: str) -> Parameter:
        """As a parameter of this cell, it is in what `save_checkpoint` writes."""
        tensor.name, tensor.requires_grad = name, False
        self.insert_param_to_cell(f"state{len(self._params)}", tensor)
        return tensor

    def _states_of(self, group: Group) -> tuple[State, ...]:
        """A frozen parameter gets its states only once it is trainable."""
        initial = self._initial(group)
        for param in group["params"]:
            self.state.setdefault(param, {})
            if param.requires_grad:
                self._own_memory(param)
                for name, value in initial.items():
                    self._state(param, name, value)
        return tuple(self.state[param] for param in group["params"])

    def _own_memory(self, param: Parameter) -> None:
        """`set_data(x.T)` leaves a view, which the fused kernels silently do not update.

        Not every view can be told from other tensors, so any new data is copied once.
        """
        if param._need_contiguous() or self._addresses.get(param) != param._data_ptr():
            param.assign_value(param * 1)
            self._addresses[param] = param._data_ptr()

    def _state(self, param: Parameter, name: str, value: float = 0.0) -> Parameter:
        state = self.state[param]
        if name not in state:
            dtype = param.dtype if param.dtype == mindspore.float64 else mindspore.float32
            filled = parameters.filled(() if name in SCALARS else param.shape, value, dtype)
            state[name] = self._kept(filled, f"{name}.{param.name}")
        return state[name]

    def __getattr__(self, name: str) -> Any:
        # The compiler runs this in Python, where it would try to compile a method or a property.
        if name == "parameters":
            # A compiled graph would give a frozen parameter a gradient, which counts in a norm.
            trainable = [param for param in self._every_parameter() if param.requires_grad]
            # Unlike the constructor, this takes two models' parameters, whose names may repeat.
            return tuple.__new__(ParameterTuple, trainable)
        if name == "_trainable":
            return tuple(param.requires_grad for param in self._every_parameter())
        if name == "_plan":
            return tuple(
                (group.for_step(), steps, tuple(group["params"]), self._states_of(group))  # type: ignore[attr-defined]
                for group, steps in zip(self.param_groups, self._steps)
            )
        return super().__getattr__(name)

    def construct(self, gradients: Sequence[Tensor | None]) -> bool:
        gradients, start = _aligned(gradients, self._trainable), 0
        for group, steps, weights, states in self._plan:
            grads = gradients[start : start + len(weights)]
            start += len(weights)
            if weights:
                taken = [0.0 if grad is None else 1.0 for grad in grads]
                counts = steps + Tensor(taken, mindspore.float32)
                ops.assign(steps, counts)
                self._step_group(weights, grads, states, counts, group)
        return True

    def _step_group(
        self, weights: Any, grads: Any, states: Any, steps: Tensor, group: Group
    ) -> None:
        for weight, grad, state, step in zip(weights, grads, states, ops.unstack(steps)):
            if grad is not None:
                self._update(weight, self._gradient(weight, grad, group), state, step, group)

    def _gradient(self, weight: Parameter, grad: Tensor, group: Group) -> Tensor:
        dtype = mindspore.float64 if weight.dtype == mindspore.float64 else mindspore.float32
        if grad.dtype != dtype:
            grad = ops.cast(grad, dtype)
        if group["maximize"]:
            grad = -grad
        if group["is_coupled"]:
            grad = grad + ops.cast(weight, dtype) * group["weight_decay"]
        return grad

    def _update(
        self, weight: Parameter, grad: Tensor, state: State, step: Tensor, group: Group
    ) -> None:
        moved, new = self._updated(ops.cast(weight, grad.dtype), grad, state, step, group)
        ops.assign(weight, ops.cast(moved, weight.dtype))
        for name, value in new.items():
            ops.assign(state[name], value)

    def state_dict(self, **native: Any) -> Any:
        # A cell that holds the optimizer asks with keywords, and gets the flat form.
        return mindspore.nn.Cell.state_dict(self, **native) if native else super().state_dict()

    def _saved_settings(self, group: Any) -> Group:
        return group.numbers()  # type: ignore[no-any-return]

    def _saved_states(self) -> list[State]:
        return [
            {"step": step, **self.state[param]} if step else {}
            for group, steps in zip(self.param_groups, self._steps)
            for param, step in zip(group["params"], steps.tolist())
        ]

    def _load_states(self, states: list[State]) -> None:
        saved = dict(zip(self._every_parameter(), states))
        for group, steps in zip(self.param_groups, self._steps):
            for param in group["params"]:
                for name, value in self._initial(group).items():
                    if name in saved[param]:
                        own = self._state(param, name)
                        ops.assign(own, ops.cast(Tensor(saved[param][name]), own.dtype))
                    elif name in self.state[param]:
                        own = self.state[param][name]
                        ops.assign(own, ops.full_like(own, value))
            counts = [float(saved[param].get("step", 0)) for param in group["params"]]
            ops.assign(steps, Tensor(counts or [0.0], mindspore.float32))
