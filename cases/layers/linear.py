"""Linear and bilinear layers, and PReLU."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Weights,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    port,
)

from ..functional.common import SUMMED

BIAS = {"bias": ("has_bias", "bias_attr")}
TRANSPOSED = Weights({"weight": "weight.T"})


def batch_axes(draw: Draw, name: str) -> Shape:
    menu = {"is 2-d": (5,), "is 1-d": (), "is 3-d": (2, 3), "is 4-d": (2, 1, 3)}
    return tuple(draw.pick(f"{name}.shape", {**menu, "has an empty batch": edge((0,))}, "shape"))


def projection(draw: Draw, width: int, given: int) -> dict[str, Any]:
    shape = (*batch_axes(draw, "input"), given)
    widths = {"is 3": 3, "is the input's width": width, "is 1": 1}
    return {
        "out_features": draw.pick("out_features", widths),
        "bias": draw.flag("bias"),
        "input": draw.tensor("input", dtype=dtypes.FLOATS, shape=shape, values=SUMMED),
    }


@case(
    "torch.nn.Linear", "(in_features, out_features, bias=True)(input)", weights=True, synonyms=BIAS
)
def linear(draw: Draw) -> Call:
    menu = {
        "is 4": (4, 4),
        "is many times out_features": (131, 131),
        "is below out_features": (1, 1),
    }
    width, given = draw.pick("in_features", {**menu, "is not the input's": invalid((4, 8))})
    return Call(in_features=width, **projection(draw, width, given))


port("torch.nn.Linear", "paddle.nn.Linear", weights=TRANSPOSED)


@case("torch.nn.LazyLinear", "(out_features, bias=True)(input)", weights=True)
def lazy_linear(draw: Draw) -> Call:
    width = draw.pick("input.width", [4, 1, 131], "shape")
    return Call(**projection(draw, width, width))


port(
    "torch.nn.LazyLinear",
    "paddle.nn.Linear",
    weights=TRANSPOSED,
    call="""
    layer = $api(input.shape[-1], out_features, $given(bias_attr=bias))
    layer(input)
    """,
    fix="""
    in_features = input.shape[-1]
    uniform = paddle.nn.initializer.Uniform(-(in_features**-0.5), in_features**-0.5)
    layer = $api(in_features, out_features, uniform, bias and uniform)
    layer(input)
    """,
)


@case(
    "torch.nn.Bilinear",
    "(in1_features, in2_features, out_features, bias=True)(input1, input2)",
    weights=True,
    synonyms=BIAS,
)
def bilinear(draw: Draw) -> Call:
    first = draw.pick("in1_features", [4, 1, 33])
    second = draw.pick("in2_features", {"is 2": 2, "equals in1_features": first})
    batch = batch_axes(draw, "input1")
    x = draw.tensor("input1", dtype=dtypes.FLOATS, shape=(*batch, first), values=SUMMED)
    return Call(
        in1_features=first,
        in2_features=second,
        out_features=draw.pick("out_features", [3, 1]),
        bias=draw.flag("bias"),
        input1=x,
        input2=draw.tensor("input2", dtype=x.dtype, shape=(*batch, second), values=SUMMED[:1]),
    )


port(
    "torch.nn.Bilinear",
    "paddle.nn.Bilinear",
    fix="""
    uniform = paddle.nn.initializer.Uniform(-(in1_features**-0.5), in1_features**-0.5)
    layer = $api(in1_features, in2_features, out_features, uniform, bias and uniform)
    layer(input1, input2)
    """,
)


@case("torch.nn.PReLU", "(num_parameters=1, init=0.25)(input)", weights=True)
def prelu(draw: Draw) -> Call:
    menu = {"is 4-d": (2, 3, 2, 5), "is 2-d": (5, 3), "is 3-d": (2, 3, 4), "is square": (3, 3)}
    values = (fills.DISTINCT, fills.TIES, fills.INFINITY, fills.NAN_INSIDE)
    x = draw.tensor("input", dtype=dtypes.FLOATS, shape={**menu, "is 1-d": (5,)}, values=values)
    channels = x.shape[1] if x.ndim > 1 else 1
    counts = {"is the number of channels": channels, "is left out": OMIT, "is 1": 1}
    return Call(
        num_parameters=draw.pick(
            "num_parameters", {**counts, "is too high": invalid(channels + 1)}
        ),
        init=draw.pick("init", [OMIT, 0.1, -0.5]),
        input=x,
    )


port("torch.nn.PReLU", "paddle.nn.PReLU", weights=Weights({"weight": "_weight"}))
port("torch.nn.PReLU", "mindspore.nn.PReLU", weights=Weights({"weight": "w"}))
