"""Linear layers."""

from opdiff.declare import Call, Draw, Weights, case, dtypes, edge, port

from ..functional.common import SUMMED


@case(
    "torch.nn.Linear",
    "(in_features, out_features, bias=True)(input)",
    weights=True,
    synonyms={"bias": ("has_bias", "bias_attr")},
)
def linear(draw: Draw) -> Call:
    width = draw.pick("in_features", [4, 1, 131])
    outer = {"is 2-d": (5,), "is 1-d": (), "is 3-d": (2, 3), "has an empty batch": edge((0,))}
    shape = (*draw.pick("input.shape", outer, "shape"), width)
    return Call(
        in_features=width,
        out_features=draw.pick("out_features", {"is 3": 3, "equals in_features": width, "is 1": 1}),
        bias=draw.flag("bias"),
        input=draw.tensor("input", dtype=dtypes.FLOATS, shape=shape, values=SUMMED),
    )


port(
    "torch.nn.Linear",
    "paddle.nn.Linear",
    weights=Weights({"weight": "weight.T"}),
    fix="""
    uniform = paddle.nn.initializer.Uniform(-(in_features**-0.5), in_features**-0.5)
    layer = paddle.nn.Linear(in_features, out_features, uniform, bias and uniform)
    layer(input)
    """,
)
