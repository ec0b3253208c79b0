"""MindSpore's optimizers. Those of `experimental` and `mint` take torch's arguments as they are."""

from opdiff.declare import port

from . import optimizers  # noqa: F401
from .trajectories import trained

_BETAS = "beta1=betas[0], beta2=betas[1]"


def _classic(name: str, target: str, renames: str) -> None:
    keywords = f"learning_rate=lr, {renames}".rstrip(", ")
    call = trained("mindspore", f"$api(params, $given({keywords}), $rest)")
    port(f"torch.optim.{name}", f"mindspore.nn.{target}", call=call)


_classic("Adam", "Adam", f"{_BETAS}, use_amsgrad=amsgrad")
_classic("AdamW", "AdamWeightDecay", _BETAS)
_classic("SGD", "SGD", "")
_classic("Adamax", "AdaMax", _BETAS)
_classic("RMSprop", "RMSProp", "decay=alpha, epsilon=eps")
_classic("Adagrad", "Adagrad", "accum=initial_accumulator_value")
_classic("Adadelta", "Adadelta", "epsilon=eps")
_classic("ASGD", "ASGD", "")
_classic("Rprop", "Rprop", "")
