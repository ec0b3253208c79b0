"""Initialisers without randomness, and the arithmetic of gains and fans."""

from collections.abc import Mapping
from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, dtypes, edge, invalid, policy, port

from .random_init import SLICING, Arguments, usage

DTYPES = (*dtypes.FLOATS, "int64", "int32", "bool")
ANY_RANK = {
    "is 2-d": (3, 4),
    "is 1-d": (5,),
    "is 4-d": (4, 3, 2, 2),
    "is 0-d": edge(()),
    "is empty": edge((0, 3)),
}


def initialiser(
    name: str,
    shapes: Mapping[str, Any],
    as_class: str,
    fix: str,
    parameter: str = "",
    arguments: Arguments = lambda draw: {},
) -> None:
    """`as_class` builds the initializer of Paddle's page, and `fix` ends by writing `tensor`."""
    api = f"torch.nn.init.{name}"
    script = f"""
    {SLICING}
    returned = $api(tensor, $rest)
    (returned if use_returned else weight).clone()
    """

    @case(
        api,
        f"(weight, {parameter}{', ' * bool(parameter)}start=0, use_returned=False)",
        script=script,
        policy=policy.EXACT,
        no_gradient="An initialiser works outside the graph.",
    )
    def generate(draw: Draw) -> Call:
        dtype = draw.dtype("weight", DTYPES)
        shape = draw.pick("weight.shape", shapes, "shape")
        used = usage(draw, 2 if shape and shape[0] > 2 else 0)
        return Call(weight=draw.plain("weight", dtype, shape), **used, **arguments(draw))

    *steps, last = fix.splitlines()
    repair = "\n".join([SLICING, *steps, "with paddle.no_grad():", f"    {last}", "weight"])
    port(api, f"paddle.nn.init.{name}", fix=repair)
    port(
        api,
        f"paddle.nn.initializer.{as_class.partition('(')[0]}",
        call=f"{SLICING}\npaddle.nn.initializer.{as_class}(tensor)\nweight",
    )


initialiser("zeros_", ANY_RANK, "Constant(0.0)", "tensor.fill_(0)")
initialiser("ones_", ANY_RANK, "Constant(1.0)", "tensor.fill_(1)")
initialiser(
    "constant_",
    ANY_RANK,
    "Constant(value=val)",
    "tensor.fill_(val)",
    "val",
    lambda draw: {"val": draw.pick("val", [0.3, 0, 1, -4.595, 1e-6, edge(float("-inf"))])},
)
initialiser(
    "eye_",
    {"is wide": (4, 6), "is tall": (6, 3), "is square": (4, 4), "is 3-d": invalid((2, 3, 3))},
    "Assign(paddle.eye(*tensor.shape))",
    "tensor[...] = paddle.eye(*tensor.shape).astype(tensor.dtype)",
)
initialiser(
    "dirac_",
    {
        "is 4-d": (6, 4, 3, 3),
        "is 3-d": (6, 2, 5),
        "is 5-d": (4, 2, 3, 1, 3),
        "has an even kernel": (4, 4, 2, 4),
        "has more inputs than outputs": (4, 7, 3, 3),
        "is 2-d": invalid((4, 4)),
    },
    "Dirac($given(groups))",
    'values = paddle.empty(tensor.shape, "float32")\n'
    "paddle.nn.initializer.Dirac(groups)(values)\n"
    "tensor[...] = values.astype(tensor.dtype)",
    "groups=1",
    lambda draw: {"groups": draw.pick("groups", [OMIT, 2, invalid(5)])},
)
# There it takes only a parameter, which is how a layer calls it.
port(
    "torch.nn.init.dirac_",
    "paddle.nn.initializer.Dirac",
    call="""
    parameter = paddle.base.framework.EagerParamBase.from_tensor(weight)
    paddle.nn.initializer.Dirac($given(groups))(parameter[start:] if start else parameter)
    paddle.assign(parameter.detach(), weight)
    weight
    """,
    before="3.0",
)


@case("torch.nn.init.calculate_gain", "(nonlinearity, param=None)")
def calculate_gain(draw: Draw) -> Call:
    convolutions = [f"conv{kind}{rank}d" for kind in ("", "_transpose") for rank in (1, 2, 3)]
    names = ["leaky_relu", "relu", "tanh", "sigmoid", "selu", "linear", *convolutions]
    return Call(
        nonlinearity=draw.pick("nonlinearity", [*names, invalid("gelu")]),
        param=draw.pick("param", [OMIT, 0.2, 0, 2, None, invalid(True)]),
    )


@case("torch.nn.init._calculate_fan_in_and_fan_out", "(tensor)")
def fans(draw: Draw) -> Call:
    shapes = {
        "is 4-d": (5, 4, 3, 2),
        "is 2-d": (3, 4),
        "is square": (3, 3),
        "is 3-d": (2, 3, 4),
        "is 5-d": (2, 3, 2, 1, 4),
        "is 1-d": invalid((5,)),
    }
    return Call(tensor=draw.plain("tensor", "float32", draw.pick("tensor.shape", shapes, "shape")))
