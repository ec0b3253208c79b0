"""Paddle's optimizers. The tables only rename `params`, so its groups are passed as they are."""

from opdiff.declare import port

from . import optimizers  # noqa: F401
from .trajectories import trained

_ADAM = "beta1=betas[0], beta2=betas[1], epsilon=eps"


def _optimizer(name: str, renames: str, *, target: str = "") -> None:
    keywords = f"learning_rate=lr, {renames}".rstrip(", ")
    port(
        f"torch.optim.{name}",
        f"paddle.optimizer.{target or name}",
        call=trained("paddle", f"$api(parameters=params, $given({keywords}), $rest)"),
    )


_optimizer("SGD", "")
for _name in ("Adam", "AdamW", "NAdam", "RAdam", "Adamax"):
    _optimizer(_name, _ADAM)
_optimizer("Adadelta", "epsilon=eps")
_optimizer("RMSprop", "rho=alpha, epsilon=eps", target="RMSProp")
_optimizer("Adagrad", "epsilon=eps")
_optimizer("ASGD", "")
_optimizer("Rprop", "learning_rate_range=step_sizes")
