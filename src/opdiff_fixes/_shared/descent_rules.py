"""The arguments and formulas of SGD and of the optimizers without a bias correction.

A step's number may be a tensor, so a formula multiplies by a comparison where it would branch.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .optimizer import Group, Optimizer, State, settings_of


class SGD(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if nesterov and (momentum <= 0 or dampening != 0):
            raise ValueError("nesterov needs a momentum, and no dampening")
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return {"momentum_buffer": 0.0} if group["momentum"] else {}

    def _damped(self, grad: Any, step: Any, group: Group) -> Any:
        return grad * (1 - group["dampening"] * (step > 1)) if group["dampening"] else grad

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        if "momentum_buffer" not in state:
            return weight - grad * group["lr"], {}
        speed = state["momentum_buffer"] * group["momentum"] + self._damped(grad, step, group)
        direction = grad + speed * group["momentum"] if group["nesterov"] else speed
        return weight - direction * group["lr"], {"momentum_buffer": speed}


class ASGD(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1e-2,
        lambd: float = 1e-4,
        alpha: float = 0.75,
        t0: float = 1e6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return {"eta": 0.0, "ax": 0.0}

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        lr, lambd = group["lr"], group["lambd"]
        eta = state["eta"] + lr * (step == 1)
        weight = weight * (1 - lambd * eta) - grad * eta
        earlier = step - 2 - group["t0"]
        share = 1 / (1 + earlier * (earlier > 0))
        return weight, {
            "eta": lr / (1 + lambd * lr * step) ** group["alpha"],
            "ax": state["ax"] * (1 - share) + weight * share,
        }


class RMSprop(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        needed = {
            "square_avg": True,
            "momentum_buffer": group["momentum"],
            "grad_avg": group["centered"],
        }
        return {name: 0.0 for name, is_needed in needed.items() if is_needed}

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        alpha = group["alpha"]
        spread = state["square_avg"] * alpha + grad * grad * (1 - alpha)
        new = {"square_avg": spread}
        if group["centered"]:
            mean = state["grad_avg"] * alpha + grad * (1 - alpha)
            new["grad_avg"] = mean
            spread = spread - mean * mean
        # The native kernels add eps under the root.
        direction = grad / (spread.sqrt() + group["eps"])
        if "momentum_buffer" in state:
            direction = state["momentum_buffer"] * group["momentum"] + direction
            new["momentum_buffer"] = direction
        return weight - direction * group["lr"], new


class Adagrad(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return {"sum": float(self.defaults["initial_accumulator_value"])}

    def _rate(self, step: Any, group: Group) -> Any:
        return group["lr"] / (1 + (step - 1) * group["lr_decay"])

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        total = state["sum"] + grad * grad
        return weight - grad / (total.sqrt() + group["eps"]) * self._rate(step, group), {
            "sum": total
        }


class Adadelta(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return {"square_avg": 0.0, "acc_delta": 0.0}

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        rho, eps = group["rho"], group["eps"]
        square = state["square_avg"] * rho + grad * grad * (1 - rho)
        delta = ((state["acc_delta"] + eps) / (square + eps)).sqrt() * grad
        travelled = state["acc_delta"] * rho + delta * delta * (1 - rho)
        return weight - delta * group["lr"], {"square_avg": square, "acc_delta": travelled}


class Rprop(Optimizer):
    def __init__(
        self,
        params: Iterable[Any],
        lr: Any = 1e-2,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-6, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if not 0 < etas[0] < 1 < etas[1]:
            raise ValueError(f"etas must lie on either side of 1, but are {etas}")
        super().__init__(params, settings_of(locals()))

    def _initial(self, group: Group) -> dict[str, float]:
        return {"prev": 0.0, "step_size": 0.0}

    def _updated(self, weight: Any, grad: Any, state: State, step: Any, group: Group) -> Any:
        (shrink, grow), (least, most) = group["etas"], group["step_sizes"]
        turn = grad * state["prev"]
        went_on, turned = (turn > 0).astype(grad.dtype), (turn < 0).astype(grad.dtype)
        factor = went_on * (grow - 1) + turned * (shrink - 1) + 1
        size = (state["step_size"] + group["lr"] * (step == 1)) * factor
        size, grad = size.clip(float(least), float(most)), grad * (1 - turned)
        return weight - grad.sign() * size, {"prev": grad, "step_size": size}
