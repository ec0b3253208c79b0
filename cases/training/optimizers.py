"""The optimizers that take one gradient a step.

MindSpore compiles each new optimizer, which takes 0.1 to 0.5 s. So only the options that act on
each other are tried together. Where a target's default is not torch's, the plainest call gives
the argument, or the default would hide every other difference.
"""

from collections.abc import Sequence
from typing import Any

from opdiff.declare import OMIT, Call, Draw, alone, case, policy

from .trajectories import (
    DECAY,
    NO_GRADIENT,
    OWN_DECAY,
    OWN_RATE,
    RATE,
    last_group,
    trained,
    weights_and_gradients,
)

_BETAS = "betas=(0.9, 0.999), eps=1e-8"
_OTHER_BETAS = (0.8, 0.9)


def _optimizer(name: str, settings: str, **menus: Sequence[Any]) -> None:
    decays = "weight_decay" in settings
    menus = {"lr": [RATE, alone(OMIT)], **menus}
    if decays:
        menus.setdefault("weight_decay", [OMIT, DECAY])

    @case(
        f"torch.optim.{name}",
        f"(params, gradients, group=None, {settings}, maximize=False)",
        script=trained("$lib", "$api(params, $rest)"),
        policy=policy.ACCUMULATED,
        no_gradient=NO_GRADIENT,
    )
    def generate(draw: Draw) -> Call:
        return Call(
            **weights_and_gradients(draw, by_name=decays),
            group=last_group(draw, {**OWN_RATE, **OWN_DECAY} if decays else OWN_RATE),
            **{setting: draw.pick(setting, menu) for setting, menu in menus.items()},
            maximize=draw.pick("maximize", [OMIT, alone(True)]),
        )


_optimizer(
    "SGD",
    "lr=1e-3, momentum=0, dampening=0, weight_decay=0, nesterov=False",
    momentum=[OMIT, 0.9],
    dampening=[OMIT, 0.25],
    nesterov=[OMIT, True],
)
_optimizer(
    "Adam",
    f"lr=1e-3, {_BETAS}, weight_decay=0, amsgrad=False",
    betas=[OMIT, _OTHER_BETAS],
    eps=[OMIT, alone(1e-3)],
    amsgrad=[OMIT, True],
)
_optimizer(
    "AdamW",
    f"lr=1e-3, {_BETAS}, weight_decay=1e-2, amsgrad=False",
    betas=[OMIT, _OTHER_BETAS],
    eps=[OMIT, alone(1e-3)],
    amsgrad=[OMIT, True],
)
_optimizer(
    "Adamax",
    f"lr=2e-3, {_BETAS}, weight_decay=0",
    betas=[OMIT, alone(_OTHER_BETAS)],
    eps=[OMIT, alone(1e-3)],
)
_optimizer(
    "NAdam",
    f"lr=2e-3, {_BETAS}, weight_decay=0, momentum_decay=4e-3",
    betas=[OMIT, alone(_OTHER_BETAS)],
    eps=[OMIT, alone(1e-3)],
    momentum_decay=[OMIT, alone(0.5)],
)
_optimizer(
    "RAdam",
    f"lr=1e-3, {_BETAS}, weight_decay=0",
    betas=[OMIT, _OTHER_BETAS],
    eps=[OMIT, alone(1e-3)],
)
_optimizer(
    "RMSprop",
    "lr=1e-2, alpha=0.99, eps=1e-8, weight_decay=0, momentum=0, centered=False",
    alpha=[0.9, alone(OMIT)],
    eps=[1e-8, alone(OMIT), alone(1e-3)],
    momentum=[OMIT, 0.5],
    centered=[OMIT, alone(True)],
)
_optimizer(
    "Adagrad",
    "lr=1e-2, lr_decay=0, weight_decay=0, initial_accumulator_value=0, eps=1e-10",
    lr_decay=[OMIT, alone(0.2)],
    initial_accumulator_value=[0.1, OMIT],
    eps=[OMIT, alone(1e-2)],
)
_optimizer(
    "Adadelta",
    "lr=1.0, rho=0.9, eps=1e-6, weight_decay=0",
    lr=[0.5, alone(OMIT)],
    rho=[0.8, alone(OMIT)],
    eps=[1e-2, alone(OMIT)],
)
_optimizer(
    "ASGD",
    "lr=1e-2, lambd=1e-4, alpha=0.75, t0=1e6, weight_decay=0",
    lambd=[OMIT, 0.5],
    alpha=[OMIT, 0.25],
    t0=[OMIT, alone(3.0)],
)
_optimizer(
    "Rprop",
    "lr=1e-2, etas=(0.5, 1.2), step_sizes=(1e-6, 50)",
    etas=[OMIT, (0.1, 1.5)],
    step_sizes=[OMIT, alone((0.01, 0.04))],
)
