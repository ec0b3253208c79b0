"""The schedulers that move the momentum against the rate."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Union

from .optimizer import Group, Optimizer
from .schedulers import LRScheduler, checked, per_group

Rates = Union[float, Sequence[float]]


def _note(optimizer: Optimizer, **settings: Rates) -> None:
    for name, value in settings.items():
        for group, own in zip(optimizer.param_groups, per_group(name, value, optimizer)):
            group[name] = own


def _check_momentum(optimizer: Optimizer) -> None:
    if not {"momentum", "betas"} & checked(optimizer).defaults.keys():
        raise ValueError("cycle_momentum needs an optimizer with momentum or betas")


def _set_momentum(group: Group, height: float) -> None:
    """`height` is 1 where the rate is highest, and the momentum lowest."""
    momentum = group["max_momentum"] - (group["max_momentum"] - group["base_momentum"]) * height
    if "betas" in group:
        group["betas"] = (momentum, *group["betas"][1:])
    else:
        group["momentum"] = momentum


class CyclicLR(LRScheduler):
    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: Rates,
        max_lr: Rates,
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: Rates = 0.8,
        max_momentum: Rates = 0.9,
        last_epoch: int = -1,
    ) -> None:
        if scale_fn is None and mode not in ("triangular", "triangular2", "exp_range"):
            raise ValueError(f"the mode {mode!r} is unknown, and there is no scale_fn")
        self.max_lrs = per_group("max_lr", max_lr, optimizer)
        self.step_size_up = step_size_up
        self.total_size = step_size_up + (
            step_size_up if step_size_down is None else step_size_down
        )
        self.mode, self.gamma, self.scale_mode = mode, gamma, scale_mode
        self._scale_fn, self.cycle_momentum = scale_fn, cycle_momentum
        if cycle_momentum:
            _check_momentum(optimizer)
            _note(optimizer, base_momentum=base_momentum, max_momentum=max_momentum)
        if last_epoch == -1:
            _note(optimizer, lr=base_lr)
        super().__init__(optimizer, last_epoch)
        self.base_lrs = per_group("base_lr", base_lr, optimizer)

    def get_lr(self) -> list[float]:
        finished, at = divmod(self.last_epoch, self.total_size)
        up, total = self.step_size_up, self.total_size
        height = (at / up if at <= up else (total - at) / (total - up)) * self._scale(finished)
        if self.cycle_momentum:
            for group in self.optimizer.param_groups:
                _set_momentum(group, height)
        return [low + (high - low) * height for low, high in zip(self.base_lrs, self.max_lrs)]

    def _scale(self, finished: int) -> float:
        if self._scale_fn is not None:
            return self._scale_fn(finished + 1 if self.scale_mode == "cycle" else self.last_epoch)
        if self.mode == "exp_range":
            return self.gamma**self.last_epoch
        return 0.5**finished if self.mode == "triangular2" else 1.0


class OneCycleLR(LRScheduler):
    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: Rates,
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: Rates = 0.85,
        max_momentum: Rates = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        self.total_steps = (
            (epochs or 0) * (steps_per_epoch or 0) if total_steps is None else total_steps
        )
        if self.total_steps <= 0:
            raise ValueError("give a positive total_steps, or epochs and steps_per_epoch")
        if not 0 <= pct_start <= 1 or anneal_strategy not in ("cos", "linear"):
            raise ValueError("pct_start must be in [0, 1], and anneal_strategy 'cos' or 'linear'")
        self.anneal_strategy, self.cycle_momentum = anneal_strategy, cycle_momentum
        peak = pct_start * self.total_steps - 1
        back = [(2 * peak, "initial_lr")] if three_phase else []
        self._corners = [
            (0, "initial_lr"),
            (peak, "max_lr"),
            *back,
            (self.total_steps - 1, "min_lr"),
        ]
        if cycle_momentum:
            _check_momentum(optimizer)
        if last_epoch == -1:
            first = [lr / div_factor for lr in per_group("max_lr", max_lr, optimizer)]
            last = [lr / final_div_factor for lr in first]
            _note(optimizer, initial_lr=first, max_lr=max_lr, min_lr=last)
            if cycle_momentum:
                _note(optimizer, base_momentum=base_momentum, max_momentum=max_momentum)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        if self.last_epoch > self.total_steps:
            raise ValueError(f"step {self.last_epoch} is beyond total_steps={self.total_steps}")
        phases = list(zip(self._corners, self._corners[1:]))
        (start, old), (end, new) = next(
            (p for p in phases if self.last_epoch <= p[1][0]), phases[-1]
        )
        done = (self.last_epoch - start) / (end - start)
        if self.anneal_strategy == "cos":
            done = (1 - math.cos(math.pi * done)) / 2
        groups = self.optimizer.param_groups
        if self.cycle_momentum:
            for group in groups:
                _set_momentum(group, (old == "max_lr") * (1 - done) + (new == "max_lr") * done)
        return [group[old] * (1 - done) + group[new] * done for group in groups]
