"""The activations of torch.nn.functional, with softmax and its kin."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    REAL_SIZES,
    SHAPES,
    Call,
    Draw,
    Tensor,
    alone,
    case,
    dtypes,
    edge,
    exclude,
    invalid,
    policy,
    port,
    recipe,
    shapes,
)

from .special import CANCELLING, FLUSH
from .unary import EXP_LIMITS, beside, operand, points, scattered

F = "torch.nn.functional"
_SYNONYMS = {
    "input": ("logits",),
    "lambd": ("threshold",),
    "max_val": ("max",),
    "min_val": ("min",),
    "negative_slope": ("alpha",),
    "threshold": ("thr",),
}
# Every activation meets the kinks of all, since a target may have one that torch has not.
_LANDMARKS = {"has the usual kinks": points((0, 0.5, 1, 3, 6, 20)), **EXP_LIMITS}


def activation(
    name: str,
    *plain_apis: str,
    inplace: bool = False,
    dtype: Sequence[str] = dtypes.FLOATS,
    kinks: Callable[..., Sequence[float]] | None = None,
    judged: policy.Policy = policy.ROUNDING,
    **parameters: list[Any],
) -> None:
    """Declare `F.name`, and `plain_apis`, which are the same but never take `inplace`.

    Each keyword lists a parameter's values, torch's default first, or `...` if it is required.
    `kinks` says where the formula changes, given those parameters. Such parameters are dyadic,
    so that an element can equal them in every dtype.
    """
    defaults = {key: values[0] for key, values in parameters.items()}
    menus = {key: v[1:] if v[0] is ... else [OMIT, *v] for key, v in parameters.items()}

    def generate(draw: Draw, flags: Sequence[str] = ()) -> Call:
        drawn = {key: draw.pick(key, menu) for key, menu in menus.items()}
        landmarks = dict(_LANDMARKS)
        if kinks:
            given = {key: defaults[key] if v is OMIT else v for key, v in drawn.items()}
            places = [abs(place) for place in kinks(**given)]
            landmarks |= {
                "is on a kink": points(places),
                "is next to a kink": edge(beside(*places)),
            }
        x = operand(draw, dtype=dtype, landmarks=landmarks, mixed=True)
        return Call(input=x, **drawn, **{flag: draw.flag(flag) for flag in flags})

    def declare(apis: Sequence[str], flags: Sequence[str]) -> None:
        listed = [key if value is ... else f"{key}={value!r}" for key, value in defaults.items()]
        signature = f"({', '.join(['input', *listed, *(f'{flag}=False' for flag in flags)])})"
        case(apis, signature, policy=judged, synonyms=_SYNONYMS)(lambda draw: generate(draw, flags))

    if not inplace:
        declare((f"{F}.{name}", *plain_apis), ())
        return
    declare((f"{F}.{name}",), ("inplace",))
    if plain_apis:
        declare(plain_apis, ())


activation("relu", "torch.relu", f"{F}.relu_", inplace=True, dtype=dtypes.REAL)
activation("relu6", inplace=True, dtype=dtypes.REAL, kinks=lambda: (6, 0))
activation(
    "leaky_relu", f"{F}.leaky_relu_", inplace=True, negative_slope=[0.01, 0.2, 0.0, 1, 2.5, -0.5]
)
activation("elu", f"{F}.elu_", inplace=True, alpha=[1.0, 0.5, 2, edge(0.0), edge(-1.5)])
activation("celu", "torch.celu", inplace=True, alpha=[1.0, 0.5, 2, edge(-1.5), invalid(0.0)])
activation("selu", "torch.selu", inplace=True)
activation("gelu", judged=CANCELLING, approximate=["none", "tanh", invalid("sigmoid")])
activation("silu", inplace=True, dtype=(*dtypes.FLOATS, *dtypes.COMPLEX))
activation("mish", inplace=True)
activation("logsigmoid")
activation("softsign", dtype=(*dtypes.REAL, *dtypes.COMPLEX))
activation("tanhshrink", dtype=(*dtypes.REAL, *dtypes.COMPLEX), judged=CANCELLING)
activation("hardsigmoid", inplace=True, kinks=lambda: (3,))
activation("hardswish", inplace=True, kinks=lambda: (3,))
activation(
    "hardtanh",
    f"{F}.hardtanh_",
    inplace=True,
    dtype=dtypes.REAL,
    kinks=lambda min_val, max_val: (min_val, max_val),
    min_val=[-1.0, -2.5, 0, 0.25, invalid(7.0)],
    max_val=[1.0, 6, 1.75, edge(0.25)],
)
activation(
    "hardshrink",
    "torch.Tensor.hardshrink",
    kinks=lambda lambd: (lambd,),
    lambd=[0.5, 1.25, 2, 0.0, edge(-0.5)],
)
activation("softshrink", kinks=lambda lambd: (lambd,), lambd=[0.5, 1.25, 2, 0.0, invalid(-0.5)])
activation(
    "softplus",
    kinks=lambda beta, threshold: (threshold / beta,),
    beta=[1.0, 2, 0.5, edge(-1.0)],
    threshold=[20.0, 1.5, 5, edge(200.0)],
)
activation(
    "threshold",
    f"{F}.threshold_",
    inplace=True,
    dtype=dtypes.REAL,
    kinks=lambda threshold, value: (threshold,),
    threshold=[..., 1.0, 0.5, 0, -1.5],
    value=[..., 20.0, 0.0, -3, 0.25],
)
exclude(f"{F}.log_sigmoid", "The table misspells logsigmoid: torch has no function of this name.")


@case(f"{F}.prelu", "(input, weight)")
def prelu(draw: Draw) -> Call:
    x = operand(draw, dtype=dtypes.FLOATS, landmarks=_LANDMARKS, mixed=True)
    channels = x.shape[1] if x.ndim > 1 else 1
    sizes = {
        "has one slope for each channel": (channels,),
        "has one element": (1,),
        "is 0-d": (),
        "has too many elements": invalid((channels + 2,)),
        "is 2-d": invalid((1, channels)),
    }
    slopes = draw.plain("weight", x.dtype, draw.pick("weight.shape", sizes, "shape"), (0.1, 0.9))
    factors = {"is below 1": 1, "is large": 16, "is negative": -1, "is zero": 0}
    factor = draw.pick("weight.values", factors, "data") if slopes.data.size else 1
    return Call(input=x, weight=Tensor(dtypes.rounded(slopes.data * factor, x.dtype), x.dtype))


def rrelu(draw: Draw, inplace: bool = False) -> Call:
    """Each sample is drawn many times, so the input has few choices."""
    dtype = draw.dtype("input", dtypes.FLOATS)
    others = {"is 0-d": (), "is 1-d": (6,), "is 3-d": (2, 1, 3), "is 4-d": (2, 2, 1, 3)}
    menu = {label: alone(shape) for label, shape in {**others, "is long": (131,)}.items()}
    shape = draw.pick("input.shape", {"is 2-d": (2, 3), **menu}, "shape")
    data = draw.plain("input", dtype, shape, (1.0, 3.0)).data
    signs = np.resize([-1, 1, -1, -1, 0, -1], shape)
    return Call(
        input=Tensor(dtypes.rounded(data * signs, dtype), dtype),
        lower=draw.pick("lower", [OMIT, 0.25, alone(0), invalid(2.5)]),
        upper=draw.pick("upper", [OMIT, 0.75, alone(2.0)]),
        training=draw.flag("training"),
        inplace=draw.flag("inplace") if inplace else OMIT,
    )


_RRELU = "input, lower=1 / 8, upper=1 / 3, training=False"
case(("torch.rrelu", f"{F}.rrelu_"), f"({_RRELU})", policy=policy.RANDOM)(rrelu)
case(f"{F}.rrelu", f"({_RRELU}, inplace=False)", policy=policy.RANDOM)(
    lambda draw: rrelu(draw, inplace=True)
)


@case(f"{F}.glu", "(input, dim=-1)")
def glu(draw: Draw) -> Call:
    menu = {
        k: v for k, v in shapes(1, 2, 3, 4).items() if k not in ("is square", "has one element")
    }
    sizes = list(draw.shape("input", menu))
    dim = draw.axis("dim", len(sizes), optional=True)
    halved = -1 if dim is OMIT else dim
    if halved < len(sizes):
        parities = {"is even along dim": 0, "is odd along dim": invalid(1)}
        sizes[halved] = 2 * sizes[halved] + draw.pick("input.parity", parities, "shape")
    x = operand(draw, dtype=dtypes.FLOATS, shape=tuple(sizes), landmarks=EXP_LIMITS, mixed=True)
    return Call(input=x, dim=dim)


# Attention hides positions in both of these ways.
_MASKS = {
    "is masked with -inf": scattered(-math.inf),
    "is masked with the lowest float": lambda x, dtype: scattered(-dtypes.largest(dtype))(x, dtype),
    "is all -inf": edge(lambda x, dtype: np.full_like(x, -math.inf)),
    **EXP_LIMITS,
}
_LOGITS = {**SHAPES, "has a very long axis": alone((2, 2053)), **REAL_SIZES}


def normalising(
    apis: Sequence[str], optional: bool, judged: policy.Policy = policy.ROUNDING
) -> None:
    """Where `dim` is optional, torch chooses 0 or 1 by the rank."""

    def generate(draw: Draw) -> Call:
        # Integers are valid once `dtype` converts them.
        among = (*dtypes.FLOATS, "int64")
        x = operand(draw, dtype=among, shape=_LOGITS, landmarks=_MASKS, mixed=True)
        rank = max(x.ndim, 1)
        axes = {f"is {axis}": axis for axis in (-1, 0, 1, 2, -2) if -rank <= axis < rank}
        # torch has deprecated its own choice.
        implicit = {"is left out": edge(OMIT), "is None": edge(None)} if optional else {}
        dim = draw.pick("dim", {**axes, **implicit, "is out of range": invalid(rank + 1)})
        return Call(input=x, dim=dim, dtype=draw.dtype_argument(dtypes.FLOATS))

    signature = f"(input, dim{'=None' * optional}, dtype=None)"
    case(apis, signature, policy=judged, synonyms=_SYNONYMS)(generate)


normalising((f"{F}.softmax",), optional=True)
normalising((f"{F}.softmin",), optional=True)
normalising((f"{F}.log_softmax",), optional=True, judged=policy.LOG_PROBABILITY)
normalising(("torch.softmax", "torch.special.softmax"), optional=False)
normalising(
    ("torch.log_softmax", "torch.special.log_softmax"),
    optional=False,
    judged=policy.LOG_PROBABILITY,
)

_AXIS = "axis = (0 if input.ndim in (0, 1, 3) else 1) if dim is None else dim"
# Paddle's own softmax never falls below exp(-64) of the largest element, even under a mask.
_SOFTMIN = f"""\
{_AXIS}
x = input if dtype is None else input.astype(dtype)
y = -x.astype("float64")
y = paddle.exp(y - y.max(axis, keepdim=True)) if y.size else y
y = y / y.sum(axis, keepdim=True)
{FLUSH.format("x.dtype")}
y.astype(x.dtype)"""
port(f"{F}.softmin", "paddle.nn.functional.softmax", call=f"{_AXIS}\n$api(-input, axis, dtype)")
recipe(f"{F}.softmin", "paddle", _SOFTMIN)
