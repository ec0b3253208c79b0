"""The schedulers whose rate follows from the step alone."""

from collections.abc import Sequence
from typing import Any

from opdiff.declare import OMIT, Call, Draw, alone, case, edge, policy, port, symbol

from .rates import STEPS
from .trajectories import NO_GRADIENT

TORCH = "torch.optim.lr_scheduler"
MINDSPORE = "mindspore.experimental.optim.lr_scheduler"
_RATE = "optimizer.get_lr()"


def function(source: str) -> Any:
    return symbol(source, torch=source, paddle=source, mindspore=source)


def _rates(lib: str, scheduler: str) -> str:
    return f"{lib}_rates(lambda optimizer, last_epoch: {scheduler}, lr, last_epoch)"


def _scheduler(
    name: str, settings: str, is_curve: bool = False, script: str = "", **menus: Sequence[Any]
) -> None:
    """A curve's low rates are differences of high ones, and have their rounding."""

    @case(
        f"{TORCH}.{name}",
        f"(lr, {settings}, last_epoch=-1)",
        script=script or _rates("$lib", "$api(optimizer, $rest, $given(last_epoch))"),
        policy=policy.ACCUMULATED if is_curve else policy.ROUNDING,
        no_gradient=NO_GRADIENT,
    )
    def generate(draw: Draw) -> Call:
        return Call(
            lr=draw.pick("lr", [0.5, alone(0.003)]),
            **{setting: draw.pick(setting, menu) for setting, menu in menus.items()},
            # Not just before a drop, which torch would apply a second time.
            last_epoch=draw.pick("last_epoch", [OMIT, alone(9)]),
        )


def _paddle(name: str, target: str, arguments: str = f"{_RATE}, $rest") -> None:
    call = _rates("paddle", f"$api({arguments}, $given(last_epoch))")
    port(f"{TORCH}.{name}", f"paddle.optimizer.lr.{target}", call=call)


def _listed(name: str, target: str, arguments: str) -> None:
    """MindSpore's functions return the rates of all steps, so a resumed run skips some."""
    call = f"rates_by_step($api({arguments})[last_epoch + 1 :][:{STEPS}])"
    port(f"{TORCH}.{name}", f"mindspore.nn.{target}", call=call)


_GAMMAS = [0.5, OMIT, alone(1.0), edge(1.5)]
_scheduler("StepLR", "step_size, gamma=0.1", step_size=[7, 3], gamma=_GAMMAS)
_paddle("StepLR", "StepDecay")
_listed(
    "StepLR",
    "piecewise_constant_lr",
    f"[step_size * (n + 1) for n in range({2 * STEPS})], "
    f"[lr * gamma**n for n in range({2 * STEPS})]",
)

_scheduler(
    "MultiStepLR",
    "milestones, gamma=0.1",
    milestones=[[5, 12, 20], [1], edge([0, 9]), edge([5, 5, 12]), edge([12, 5])],
    gamma=_GAMMAS,
)
_paddle("MultiStepLR", "MultiStepDecay")
_listed(
    "MultiStepLR",
    "piecewise_constant_lr",
    f"[*milestones, {2 * STEPS}], [lr * gamma**n for n in range(len(milestones) + 1)]",
)

_scheduler("ExponentialLR", "gamma", gamma=[0.9, 0.5, 1.0, edge(1.1)])
_paddle("ExponentialLR", "ExponentialDecay")
_listed("ExponentialLR", "exponential_decay_lr", f"lr, gamma, {2 * STEPS}, 1, 1")

_scheduler(
    "ConstantLR",
    "factor=1 / 3, total_iters=5",
    factor=[OMIT, 0.1, 1.0],
    total_iters=[OMIT, 12, 1, edge(0)],
)
_paddle("ConstantLR", "PiecewiseDecay", f"[total_iters], [factor * {_RATE}, {_RATE}]")

_scheduler(
    "LinearLR",
    "start_factor=1 / 3, end_factor=1.0, total_iters=5",
    is_curve=True,
    start_factor=[OMIT, 0.01, 1.0],
    end_factor=[OMIT, 0.5, 0.0],
    total_iters=[20, OMIT],
)
_paddle("LinearLR", "LinearLR", f"{_RATE}, $given(total_steps=total_iters), $rest")

_scheduler(
    "PolynomialLR",
    "total_iters=5, power=1.0",
    is_curve=True,
    total_iters=[OMIT, 20],
    power=[OMIT, 0.9, 2],
)

_scheduler(
    "CosineAnnealingLR",
    "T_max, eta_min=0.0",
    is_curve=True,
    T_max=[STEPS, 8, 1],
    eta_min=[OMIT, 0.001],
)
_paddle("CosineAnnealingLR", "CosineAnnealingDecay")
_listed("CosineAnnealingLR", "cosine_decay_lr", f"eta_min, lr, {2 * STEPS}, 1, T_max")

_scheduler(
    "CosineAnnealingWarmRestarts",
    "T_0, T_mult=1, eta_min=0.0",
    is_curve=True,
    T_0=[7, 1],
    T_mult=[OMIT, 2],
    eta_min=[OMIT, 0.001],
)
_paddle("CosineAnnealingWarmRestarts", "CosineAnnealingWarmRestarts")

_scheduler(
    "LambdaLR",
    "lr_lambda",
    lr_lambda=[
        function("lambda epoch: 0.9**epoch"),
        function("lambda epoch: min(1.0, (epoch + 1) / 8)"),
        function("lambda epoch: 0.5 ** (epoch // 7)"),
    ],
)
_paddle("LambdaLR", "LambdaDecay")

_scheduler(
    "MultiplicativeLR",
    "lr_lambda",
    lr_lambda=[
        function("lambda epoch: 0.9"),
        function("lambda epoch: epoch / (epoch + 1)"),
        function("lambda epoch: 0.5 if epoch % 7 == 0 else 1.0"),
    ],
)
_paddle("MultiplicativeLR", "MultiplicativeDecay")

_scheduler(
    "LRScheduler",
    "decay",
    script=f"""
class InverseTime($api):
    def get_lr(self):
        return [base / (1 + decay * self.last_epoch) for base in self.base_lrs]
{_rates("$lib", "InverseTime(optimizer, $given(last_epoch))")}
""",
    decay=[0.25, 2.0],
)

_SEQUENCE = """
def make_scheduler(optimizer, last_epoch):
    parts = [getattr({module}, name)(optimizer, *settings) for name, *settings in schedulers]
    return $api(optimizer, parts, milestones, last_epoch)
{lib}_rates(make_scheduler, lr)
"""


@case(
    f"{TORCH}.SequentialLR",
    "(lr, schedulers, milestones)",
    script=_SEQUENCE.format(module=TORCH, lib="torch"),
    policy=policy.ACCUMULATED,
    no_gradient=NO_GRADIENT,
)
def sequential(draw: Draw) -> Call:
    warm_up, constant = ("LinearLR", 0.1, 1.0, 5), ("ConstantLR", 0.25, 8)
    orders = {
        "are LinearLR and CosineAnnealingLR": [warm_up, ("CosineAnnealingLR", 25)],
        "are ConstantLR and ExponentialLR": [constant, ("ExponentialLR", 0.9)],
        "are LinearLR and StepLR": [warm_up, ("StepLR", 4, 0.5)],
        "are LinearLR and MultiStepLR": [warm_up, ("MultiStepLR", [4, 9], 0.5)],
        "are ExponentialLR and ConstantLR": [("ExponentialLR", 0.9), constant],
    }
    return Call(
        lr=draw.pick("lr", [0.5, alone(0.003)]),
        schedulers=draw.pick("schedulers", orders),
        milestones=draw.pick("milestones", [[5], [12]]),
    )


port(
    f"{TORCH}.SequentialLR",
    f"{MINDSPORE}.SequentialLR",
    call=_SEQUENCE.format(module=MINDSPORE, lib="mindspore"),
)
