"""Activation layers."""

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Tensor,
    Use,
    alone,
    case,
    dtypes,
    edge,
    invalid,
    policy,
)

from ..pointwise import activations  # noqa: F401 (it declares the functions)
from ..pointwise.special import CANCELLING
from .common import NN, wraps

IN_PLACE = "(inplace=False)(input)"
wraps("ReLU", "relu", IN_PLACE)
wraps("ReLU6", "relu6", IN_PLACE)
wraps("SELU", "selu", IN_PLACE)
wraps("SiLU", "silu", IN_PLACE)
wraps("Mish", "mish", IN_PLACE)
wraps("Hardsigmoid", "hardsigmoid", IN_PLACE)
wraps("Hardswish", "hardswish", IN_PLACE)
wraps("Sigmoid", "sigmoid", "()(input)")
wraps("Tanh", "tanh", "()(input)")
wraps("LogSigmoid", "logsigmoid", "()(input)")
wraps("Softsign", "softsign", "()(input)")
wraps("Tanhshrink", "tanhshrink", "()(input)", policy=CANCELLING)
wraps("LeakyReLU", "leaky_relu", "(negative_slope=0.01, inplace=False)(input)")
wraps("ELU", "elu", "(alpha=1.0, inplace=False)(input)")
wraps("CELU", "celu", "(alpha=1.0, inplace=False)(input)")
wraps("GELU", "gelu", "(approximate='none')(input)", policy=CANCELLING)
wraps("GLU", "glu", "(dim=-1)(input)")
wraps("Hardtanh", "hardtanh", "(min_val=-1.0, max_val=1.0, inplace=False)(input)")
wraps("Hardshrink", "hardshrink", "(lambd=0.5)(input)")
wraps("Softshrink", "softshrink", "(lambd=0.5)(input)")
wraps("Softplus", "softplus", "(beta=1.0, threshold=20.0)(input)")
wraps("Threshold", "threshold", "(threshold, value, inplace=False)(input)")


@case(
    f"{NN}.RReLU",
    "(lower=1 / 8, upper=1 / 3, inplace=False)(input)",
    policy=policy.RANDOM,
    uses=(Use.TRAINING, Use.EVAL, Use.AS_BUILT),
)
def randomised_relu(draw: Draw) -> Call:
    """Each sample is drawn many times, so the input has few choices."""
    dtype = draw.dtype("input", dtypes.FLOATS)
    shape = draw.pick("input.shape", {"is 2-d": (2, 3), "is 0-d": edge(())}, "shape")
    data = draw.plain("input", dtype, shape, (1.0, 3.0)).data
    signs = np.resize([-1, 1, -1, -1, 0, -1], shape)
    return Call(
        input=Tensor(dtypes.rounded(data * signs, dtype), dtype),
        lower=draw.pick("lower", [OMIT, 0.25, alone(0), invalid(2.5)]),
        upper=draw.pick("upper", [OMIT, 0.75, alone(2.0)]),
        inplace=draw.pick("inplace", [OMIT, alone(True), alone(False)]),
    )
