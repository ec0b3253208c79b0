"""Paddle's optimizers. The tables only rename `params`, so its groups are passed as they are."""

import textwrap

from opdiff.declare import port

from . import optimizers  # noqa: F401
from .trajectories import built_by, trained

_ADAM = "beta1=betas[0], beta2=betas[1], epsilon=eps"
_AS_GROUPS = 'groups = params if isinstance(params[0], dict) else [{"params": params}]'
_GROUPS = f"""
{_AS_GROUPS}
# Paddle ignores a group's "lr". Its "learning_rate" is a multiple of the optimizer's.
groups = [dict(g, learning_rate=g.get("lr", lr) / lr) for g in groups]
for g in groups:
    g["weight_decay"] = float(g.get("weight_decay", weight_decay))
    if maximize:
        for p in g["params"]:
            p.register_hook(lambda gradient: -gradient)
"""


def _optimizer(name: str, renames: str, *fix: str, target: str = "") -> None:
    keywords = f"learning_rate=lr, {renames}".rstrip(", ")
    port(
        f"torch.optim.{name}",
        f"paddle.optimizer.{target or name}",
        call=trained("paddle", f"$api(parameters=params, $given({keywords}), $rest)"),
        fix=built_by("paddle", *fix),
    )


def _by_hand(name: str, update: str, decays: bool = True) -> str:
    """Where the kernel has another formula: `update` turns the gradient `g` into a `change`."""
    decay = ' + settings.get("weight_decay", weight_decay) * p' * decays
    return f"""
{_AS_GROUPS}
states = collections.defaultdict(lambda: collections.defaultdict(float))  # not in state_dict()
class {name}(paddle.optimizer.Optimizer):
    @paddle.no_grad()
    def step(self):
        for settings in groups:
            rate = self.get_lr() * settings.get("lr", lr) / lr
            for p in (p for p in settings["params"] if p.grad is not None):
                s = states[id(p)]
                g = (-p.grad if maximize else p.grad){decay}
{textwrap.indent(textwrap.dedent(update).strip(), " " * 16)}
                p.subtract_(change)
return {name}(lr, [p for settings in groups for p in settings["params"]])
"""


_optimizer(
    "SGD",
    "",
    _GROUPS,
    """
    class SGD(paddle.optimizer.Momentum):
        def step(self):
            is_first = not self.state_dict()
            super().step()
            # Damping all gradients but the first is a lower rate on a larger first velocity.
            if is_first and momentum and dampening:
                self.set_lr(lr * (1 - dampening))
                for velocity in self.state_dict().values():
                    velocity.scale_(1 / (1 - dampening))
    return SGD(lr, float(momentum), groups, use_nesterov=nesterov)
    """,
)
_optimizer(
    "Adam", _ADAM, _GROUPS, "return paddle.optimizer.Adam(lr, *betas, eps, groups, amsgrad=amsgrad)"
)
_optimizer(
    "AdamW",
    _ADAM,
    _GROUPS,
    "return paddle.optimizer.AdamW(lr, *betas, eps, groups, amsgrad=amsgrad)",
)
_optimizer(
    "NAdam",
    _ADAM,
    _GROUPS,
    "return paddle.optimizer.NAdam(lr, *betas, eps, momentum_decay, groups)",
)
_optimizer("RAdam", _ADAM, _GROUPS, "return paddle.optimizer.RAdam(lr, *betas, eps, groups)")
_optimizer(
    "Adadelta", "epsilon=eps", _GROUPS, "return paddle.optimizer.Adadelta(lr, eps, rho, groups)"
)
_optimizer(
    "Adamax",
    _ADAM,
    _by_hand(
        "Adamax",
        """
        s["step"] += 1
        s["mean"] = betas[0] * s["mean"] + (1 - betas[0]) * g
        s["norm"] = paddle.maximum(betas[1] * s["norm"] + paddle.zeros_like(g), g.abs() + eps)
        change = rate / (1 - betas[0] ** s["step"]) * s["mean"] / s["norm"]
        """,
    ),
)
_optimizer(
    "RMSprop",
    "rho=alpha, epsilon=eps",
    _by_hand(
        "RMSprop",
        """
        s["square"] = alpha * s["square"] + (1 - alpha) * g * g
        if centered:
            s["mean"] = alpha * s["mean"] + (1 - alpha) * g
        root = (s["square"] - s["mean"] ** 2).sqrt() + eps  # Paddle has eps inside the root
        s["velocity"] = momentum * s["velocity"] + g / root
        change = rate * s["velocity"]
        """,
    ),
    target="RMSProp",
)
_optimizer(
    "Adagrad",
    "epsilon=eps",
    _by_hand(
        "Adagrad",
        """
        s["sum"] = s.get("sum", initial_accumulator_value) + g * g
        change = rate / (1 + s["step"] * lr_decay) * g / (s["sum"].sqrt() + eps)
        s["step"] += 1
        """,
    ),
)
_optimizer(
    "ASGD",
    "",
    _by_hand(
        "ASGD",
        """
        # t0 only bears on the average that torch keeps aside, never on the weights.
        change = rate / (1 + lambd * rate * s["step"]) ** alpha * (g + lambd * p)
        s["step"] += 1
        """,
    ),
)
_optimizer(
    "Rprop",
    "learning_rate_range=step_sizes",
    _by_hand(
        "Rprop",
        """
        turn = g * s["last"]
        factor = paddle.where(turn > 0, paddle.full_like(g, etas[1]), paddle.ones_like(g))
        factor = paddle.where(turn < 0, paddle.full_like(g, etas[0]), factor)
        s["size"] = (s.get("size", rate) * factor).clip(*step_sizes)
        s["last"] = paddle.where(turn < 0, paddle.zeros_like(g), g)
        change = s["last"].sign() * s["size"]
        """,
        decays=False,
    ),
)
