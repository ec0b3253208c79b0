"""Random initialisers, compared by the distribution of a large weight's elements.

`weight` is a parameter, of which the rows from `start` on are initialised. `use_returned` reads the
values from what the call returns, as `Parameter(init.normal_(torch.empty(...)))` does.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    alone,
    case,
    dtypes,
    edge,
    invalid,
    policy,
    port,
    symbol,
)

Arguments = Callable[[Draw], Mapping[str, Any]]

SLICING = "tensor = weight[start:] if start else weight"
FLAT = "weight[start:].flatten()"
LINEAR = "is a Linear layer's, which Paddle stores transposed"
# With 24,000 elements or more, a spread that is 7% off shows.
SHAPES: dict[str, Shape] = {
    "is a 2-d convolution's": (96, 32, 3, 3),
    LINEAR: (360, 80),
    "is a matrix of the same shape on both sides": (80, 360),
    "is a 1-d convolution's": (40, 140, 5),
    "is a 3-d convolution's": (48, 32, 2, 3, 3),
}


def _parameter(label: str, dtype: str) -> object:
    """Code in place of data, which would fill a reproducer. It starts far from any result."""
    shape = SHAPES[label]
    stored = list(shape[::-1] if label == LINEAR else shape)
    sevens = "default_initializer=paddle.nn.initializer.Constant(7.0)"
    return symbol(
        f"a {dtype} weight that {label}",
        torch=f"torch.nn.Parameter(torch.full({shape}, 7.0, dtype=torch.{dtype}))",
        paddle=f'paddle.create_parameter({stored}, "{dtype}", {sevens})',
        mindspore=f"mindspore.Tensor(np.full({shape}, 7.0), mindspore.{dtype})",
    )


WEIGHTS = {(label, dtype): _parameter(label, dtype) for label in SHAPES for dtype in dtypes.FLOATS}


def usage(draw: Draw, start: int) -> dict[str, Any]:
    """How the call is used. A `start` of 0 offers no slice."""
    parts = {"is given the whole weight": OMIT, "is given a slice of the weight": start}
    if start and draw.pick("the initialiser", parts) is not OMIT:
        return {"start": start}
    uses = {"is ignored": OMIT, "is used": alone(True)}
    return {"use_returned": draw.pick("the return value", uses)}


def weight(draw: Draw, has_fans: bool) -> dict[str, Any]:
    dtype = draw.dtype("weight", dtypes.FLOATS)
    labels = list(SHAPES) if has_fans else list(SHAPES)[:2]
    label = draw.pick("weight", {label: label for label in labels}, "shape")
    return {
        "weight": WEIGHTS[label, dtype],
        "of_linear": True if label == LINEAR else OMIT,
        **usage(draw, 0 if label == LINEAR else SHAPES[label][0] // 8),
    }


def signature(parameters: str) -> str:
    return f"(weight, {parameters}, start=0, of_linear=False, use_returned=False)"


def initialiser(
    name: str,
    parameters: str,
    arguments: Arguments,
    as_class: str,
    fix: str = "",
    fans: bool = False,
) -> None:
    """`as_class` builds the initializer of Paddle's page, and `fix` computes `values`."""
    api = f"torch.nn.init.{name}"
    names = ", ".join(parameter.partition("=")[0] for parameter in parameters.split(", "))
    script = f"""
    {SLICING}
    returned = $api(tensor, $given({names}))
    (returned if use_returned else weight[start:]).flatten()
    """
    case(api, signature(parameters), script=script, policy=policy.POOLED)(
        lambda draw: Call(**weight(draw, fans), **arguments(draw))
    )
    if fix:
        steps = (line.strip() for line in fix.strip().splitlines())
        writing = ["with paddle.no_grad():", "    tensor[...] = values.astype(tensor.dtype)"]
        port(api, f"paddle.nn.init.{name}", fix="\n".join([SLICING, *steps, *writing, FLAT]))
    port(
        api,
        f"paddle.nn.initializer.{as_class.partition('(')[0]}",
        call=f"{SLICING}\npaddle.nn.initializer.{as_class}(tensor)\n{FLAT}",
    )


def _range(draw: Draw) -> dict[str, Any]:
    ranges = {
        "is left out": (OMIT, OMIT),
        "is around 0": (-0.05, 0.05),
        "is given as ints": (2, 5),
        "has only a": (-3.0, OMIT),
        "has only b": (OMIT, 0.25),
        "is one point": edge((0.5, 0.5)),
        "runs backwards": invalid((2.0, 1.0)),
    }
    return dict(zip("ab", draw.pick("the range", ranges), strict=True))


# The page asks for torch's default of `a`, since Paddle's is -1.
initialiser(
    "uniform_",
    "a=0.0, b=1.0",
    _range,
    "Uniform(low=a, $given(high=b))",
    "values = a + (b - a) * paddle.rand(tensor.shape)",
)
port(
    "torch.nn.init.uniform_",
    "mindspore.ops.uniform",
    call="""
    low, high = mindspore.Tensor(a, weight.dtype), mindspore.Tensor(b, weight.dtype)
    $api(weight[start:].shape, low, high, dtype=weight.dtype).flatten()
    """,
)
initialiser(
    "normal_",
    "mean=0.0, std=1.0",
    lambda draw: {
        "mean": draw.pick("mean", [OMIT, 0.5, -2]),
        "std": draw.pick("std", [OMIT, 0.02, 3, edge(0.0), invalid(-1.0)]),
    },
    "Normal($given(mean, std))",
    "values = mean + std * paddle.randn(tensor.shape)",
)


def _truncation(draw: Draw) -> dict[str, Any]:
    bounds = {"is left out": (OMIT, OMIT), "is narrow": (-0.04, 0.6), "has only a": (0.0, OMIT)}
    return {
        "mean": draw.pick("mean", [OMIT, 0.5]),
        "std": draw.pick("std", [OMIT, 0.02, 2.0]),
        **dict(zip("ab", draw.pick("the range", bounds), strict=True)),
    }


initialiser(
    "trunc_normal_",
    "mean=0.0, std=1.0, a=-2.0, b=2.0",
    _truncation,
    "TruncatedNormal($given(mean, std, a, b))",
    """
    values = paddle.empty(tensor.shape, "float32")
    paddle.nn.initializer.TruncatedNormal(mean, std, a, b)(values)
    """,
)

_FANS = """
    shape = tensor.shape[::-1] if of_linear else tensor.shape  # as torch stores it
    fan_in, fan_out = int(tensor.size) // shape[0], int(tensor.size) // shape[1]"""
_NOISE = {
    "normal": "values = std * paddle.randn(tensor.shape)",
    "uniform": "values = std * 3**0.5 * (2 * paddle.rand(tensor.shape) - 1)",
}


def _gain(draw: Draw) -> dict[str, Any]:
    return {"gain": draw.pick("gain", {"is left out": OMIT, "is 0.1": 0.1, "is 2": 2})}


def _kaiming(draw: Draw) -> dict[str, Any]:
    nonlinearities = [OMIT, "relu", "leaky_relu", "linear", "tanh", alone("selu"), invalid("gelu")]
    return {
        "a": draw.pick("a", {"is left out": OMIT, "is the root of 5": math.sqrt(5), "is 1": 1}),
        "mode": draw.pick("mode", [OMIT, "fan_out", alone("fan_in"), invalid("fan_avg")]),
        "nonlinearity": draw.pick("nonlinearity", nonlinearities),
    }


for kind, noise in _NOISE.items():
    initialiser(
        f"xavier_{kind}_",
        "gain=1.0",
        _gain,
        f"Xavier{kind.title()}($given(gain))",
        f"""{_FANS}
        std = gain * (2 / (fan_in + fan_out)) ** 0.5
        {noise}
        """,
        fans=True,
    )
    # The page asks for torch's default of `nonlinearity`, since Paddle's is "relu".
    initialiser(
        f"kaiming_{kind}_",
        "a=0, mode='fan_in', nonlinearity='leaky_relu'",
        _kaiming,
        f"Kaiming{kind.title()}(nonlinearity=nonlinearity, $given(mode, negative_slope=a))",
        fans=True,
    )


def _measure(name: str, code: str) -> object:
    return symbol(f"the weight's {name}", torch=f"lambda m: {code}", paddle=f"lambda m: {code}")


# The product's rounding errors are random too, so it is read to four decimals. Adding 0 clears -0.
_PRODUCT = "((m @ m.T if m.shape[0] < m.shape[1] else m.T @ m) * 1e4).round() / 1e4 + 0"
_MEASURES = {
    "is the product with its transpose": (_measure("product", _PRODUCT), policy.ROUNDING),
    "is the distribution of elements": (_measure("elements", "m.flatten()"), policy.POOLED),
}
_MEASURED = "measure({0}.reshape([weight.shape[0] - start, -1]))"


@case(
    "torch.nn.init.orthogonal_",
    signature("measure, gain=1"),
    script=f"""
    {SLICING}
    returned = $api(tensor, $given(gain))
    {_MEASURED.format("(returned if use_returned else weight[start:])")}
    """,
)
def orthogonal_(draw: Draw) -> Call:
    measure, judged_by = draw.pick("the measure", _MEASURES)
    return Call(**weight(draw, True), measure=measure, **_gain(draw)).judged_by(judged_by)


_ORTHOGONAL = f"""
{SLICING}
values = paddle.empty(tensor.shape, tensor.dtype)
paddle.nn.initializer.Orthogonal(gain)(values)
with paddle.no_grad():
    tensor[...] = values
{_MEASURED.format("weight[start:]")}
"""
port("torch.nn.init.orthogonal_", "paddle.nn.init.orthogonal_", fix=_ORTHOGONAL)
port(
    "torch.nn.init.orthogonal_",
    "paddle.nn.initializer.Orthogonal",
    call=f"{SLICING}\n$api($given(gain))(tensor)\n{_MEASURED.format('weight[start:]')}",
)
