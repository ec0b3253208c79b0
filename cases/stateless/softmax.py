"""Softmax and its kin."""

import math
from typing import Any

from opdiff.declare import (
    OMIT,
    REAL_SIZES,
    SHAPES,
    Call,
    Draw,
    alone,
    case,
    dtypes,
    edge,
    invalid,
    policy,
    port,
    recipe,
)

from ..pointwise.unary import EXP_LIMITS, operand, scattered
from .common import NN

MASKS = {
    "is masked with -inf": scattered(-math.inf),
    "is masked with the lowest float": lambda x, dtype: scattered(-dtypes.largest(dtype))(x, dtype),
    **EXP_LIMITS,
}


def logits(draw: Draw) -> Call:
    menu = {**SHAPES, "has a very long axis": alone((2, 2053)), **REAL_SIZES}
    x = operand(draw, dtype=dtypes.FLOATS, shape=menu, landmarks=MASKS, mixed=True)
    rank = max(x.ndim, 1)
    axes = [axis for axis in (-1, 0, 1, 2, -2) if -rank <= axis < rank]
    dims: dict[str, Any] = {f"is {axis}": axis for axis in axes}
    # torch has deprecated its own choice.
    dims |= {"is left out": edge(OMIT), "is None": edge(None)}
    return Call(input=x, dim=draw.pick("dim", {**dims, "is out of range": invalid(rank + 1)}))


case(f"{NN}.Softmax", "(dim=None)(input)")(logits)
case(f"{NN}.Softmin", "(dim=None)(input)")(logits)
case(f"{NN}.LogSoftmax", "(dim=None)(input)", policy=policy.LOG_PROBABILITY)(logits)


@case(f"{NN}.Softmax2d", "()(input)")
def softmax_2d(draw: Draw) -> Call:
    menu = {
        "is 4-d": (2, 3, 2, 5),
        "is 3-d": (3, 2, 4),
        "has one channel": (2, 1, 3, 4),
        "has many channels": (1, 131, 2, 2),
        "has an empty batch": edge((0, 3, 2, 5)),
        "is 2-d": invalid((3, 4)),
    }
    return Call(input=operand(draw, dtype=dtypes.FLOATS, shape=menu, landmarks=MASKS, mixed=True))


AXIS = "axis = (0 if input.ndim in (0, 1, 3) else 1) if dim is None else dim"
SOFTMIN = f"{AXIS}\npaddle.nn.Softmax(axis)(-input)"

# Paddle has neither layer, and its pages build both from Softmax.
port(f"{NN}.Softmax2d", "paddle.nn.Softmax", call="$api(axis=-3)(input)")
port(f"{NN}.Softmin", "paddle.nn.Softmax", call="$api($given(axis=dim))(-input)")
recipe(f"{NN}.Softmin", "paddle", SOFTMIN)
