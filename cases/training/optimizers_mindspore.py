"""MindSpore's optimizers. Those of `experimental` and `mint` take torch's arguments as they are."""

from opdiff.declare import port

from . import optimizers  # noqa: F401
from .trajectories import built_by, trained

_EXPERIMENTAL = "mindspore.experimental.optim"
_BETAS = "beta1=betas[0], beta2=betas[1]"


def _experimental(name: str, settings: str) -> str:
    call = f"{_EXPERIMENTAL}.{name}(params, {settings}, maximize=maximize)"
    return built_by("mindspore", f"return {call}")


def _classic(name: str, target: str, renames: str, fix: str) -> None:
    keywords = f"learning_rate=lr, {renames}".rstrip(", ")
    call = trained("mindspore", f"$api(params, $given({keywords}), $rest)")
    port(f"torch.optim.{name}", f"mindspore.nn.{target}", call=call, fix=fix)


_ADAM = built_by(
    "mindspore",
    f"""
    class Adam({_EXPERIMENTAL}.Adam):
        # The built-in kernel adds eps before the bias correction, and ignores amsgrad.
        def construct(self, gradients):
            assign = mindspore.ops.assign
            assign(self.state_step, self.state_step + 1)
            step = int(self.state_step)
            states = zip(gradients, self.exp_avg, self.exp_avg_sq, self.max_exp_avg_sq)
            for settings in self.param_groups:
                beta1, beta2 = settings["betas"]
                for p, (g, mean, square, largest) in zip(settings["params"], states):
                    g = (-g if settings["maximize"] else g) + settings["weight_decay"] * p
                    assign(mean, beta1 * mean + (1 - beta1) * g)
                    assign(square, beta2 * square + (1 - beta2) * g * g)
                    if settings["amsgrad"]:
                        assign(largest, mindspore.ops.maximum(largest, square))
                        square = largest
                    root = (square / (1 - beta2**step)).sqrt() + settings["eps"]
                    assign(p, p - settings["lr"] / (1 - beta1**step) * mean / root)
    return Adam(params, lr, betas, eps, weight_decay, amsgrad, maximize=maximize)
    """,
)
_ADAMW = _experimental("AdamW", "lr, betas, eps, weight_decay, amsgrad")
_SGD = _experimental("SGD", "lr, momentum, dampening, weight_decay, nesterov")

port("torch.optim.Adam", (f"{_EXPERIMENTAL}.Adam", "mindspore.mint.optim.Adam"), fix=_ADAM)
port("torch.optim.AdamW", "mindspore.mint.optim.AdamW", fix=_ADAMW)
port("torch.optim.SGD", f"{_EXPERIMENTAL}.SGD", fix=_SGD)

_classic("Adam", "Adam", f"{_BETAS}, use_amsgrad=amsgrad", _ADAM)
_classic("AdamW", "AdamWeightDecay", _BETAS, _ADAMW)
_classic("SGD", "SGD", "", _SGD)
_classic("Adamax", "AdaMax", _BETAS, _experimental("Adamax", "lr, betas, eps, weight_decay"))
_classic(
    "RMSprop",
    "RMSProp",
    "decay=alpha, epsilon=eps",
    _experimental("RMSprop", "lr, alpha, eps, weight_decay, momentum, centered"),
)
_classic(
    "Adagrad",
    "Adagrad",
    "accum=initial_accumulator_value",
    _experimental("Adagrad", "lr, lr_decay, weight_decay, initial_accumulator_value, eps"),
)
_classic(
    "Adadelta", "Adadelta", "epsilon=eps", _experimental("Adadelta", "lr, rho, eps, weight_decay")
)
_classic("ASGD", "ASGD", "", _experimental("ASGD", "lr, lambd, alpha, t0, weight_decay"))
_classic("Rprop", "Rprop", "", _experimental("Rprop", "lr, etas, step_sizes"))
