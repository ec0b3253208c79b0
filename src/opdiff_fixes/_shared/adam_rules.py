"""The arguments and formulas of Adam and its relatives."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .optimizer import Group, Optimizer, State, settings_of

_MOMENTS = {"exp_avg": 0.0, "exp_avg_sq": 0.0}


def _moments(grad: Any, state: State, group: Group) -> tuple[Any, Any]:
    beta1, beta2 = group["betas"]
    mean = state["exp_avg"] * beta1 + grad * (1 - beta1)
    return mean, state["exp_avg_sq"] * beta2 + grad * grad * (1 - beta2)


def _decayed(weight: Any, group: Group) -> Any:
    if group["decoupled_weight_decay"]:
        return weight * (1 - group["lr"] * group["weight_decay"])
    return weight


class Adam(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return {**_MOMENTS, "max_exp_avg_sq": 0.0} if group["amsgrad"] else _MOMENTS

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        beta1, beta2 = group["betas"]
        mean, square = _moments(grad, state, group)
        new = {"exp_avg": mean, "exp_avg_sq": square}
        if group["amsgrad"]:
            square = square.maximum(state["max_exp_avg_sq"])
            new["max_exp_avg_sq"] = square
        root = square.sqrt() / (1 - beta2**step) ** 0.5 + group["eps"]
        return _decayed(weight, group) - mean / root * (group["lr"] / (1 - beta1**step)), new


class AdamW(Adam):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(params, **settings_of(locals()), decoupled_weight_decay=True)


class Adamax(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return {"exp_avg": 0.0, "exp_inf": 0.0}

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        beta1, beta2 = group["betas"]
        mean = state["exp_avg"] * beta1 + grad * (1 - beta1)
        peak = (state["exp_inf"] * beta2).maximum(grad.abs() + group["eps"])
        rate = group["lr"] / (1 - beta1**step)
        return weight - mean / peak * rate, {"exp_avg": mean, "exp_inf": peak}


class NAdam(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 4e-3,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return {"mu_product": 1.0, **_MOMENTS}

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        beta1, beta2 = group["betas"]
        mean, square = _moments(grad, state, group)
        mu = beta1 * (1 - 0.5 * 0.96 ** (step * group["momentum_decay"]))
        next_mu = beta1 * (1 - 0.5 * 0.96 ** ((step + 1) * group["momentum_decay"]))
        product = state["mu_product"] * mu
        ahead = grad * ((1 - mu) / (1 - product)) + mean * (next_mu / (1 - product * next_mu))
        root = (square / (1 - beta2**step)).sqrt() + group["eps"]
        new = {"mu_product": product, "exp_avg": mean, "exp_avg_sq": square}
        return _decayed(weight, group) - ahead / root * group["lr"], new


class RAdam(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return _MOMENTS

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        beta1, beta2 = group["betas"]
        mean, square = _moments(grad, state, group)
        rate, direction, settled = group["lr"] / (1 - beta1**step), mean, 1 - beta2**step
        longest = 2 / (1 - beta2) - 1
        length = longest - 2 * step * beta2**step / settled
        if length > 5:
            spread = (length - 4) * (length - 2) / length * longest / (longest - 4) / (longest - 2)
            rate, direction = (
                rate * (spread * settled) ** 0.5,
                mean / (square.sqrt() + group["eps"]),
            )
        return _decayed(weight, group) - direction * rate, {"exp_avg": mean, "exp_avg_sq": square}


class SparseAdam(Optimizer):
    """For a dense gradient, in which a row of zeros stands for one that was not looked up."""

    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return _MOMENTS

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        beta1, beta2 = group["betas"]
        rows = grad.shape[:1]
        used = (grad != 0).reshape(rows + (-1,)).any(1).reshape(rows + (1,) * (grad.ndim - 1))  # noqa: RUF005
        mean, square = _moments(grad, state, group)
        rate = group["lr"] * (1 - beta2**step) ** 0.5 / (1 - beta1**step)
        moved = weight - mean / (square.sqrt() + group["eps"]) * rate
        return moved.where(used, weight), {
            "exp_avg": mean.where(used, state["exp_avg"]),
            "exp_avg_sq": square.where(used, state["exp_avg_sq"]),
        }
