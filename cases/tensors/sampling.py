"""Random operations, compared by distribution."""

from collections.abc import Sequence
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Spread,
    Tensor,
    case,
    dtypes,
    edge,
    invalid,
    policy,
    port,
    recipe,
)

# The mean of a long draw shows a shift that a hundred short draws could not.
SIZES = {"is 2-d": (2, 3), "is long": (1000,), "is 0-d": edge(()), "is empty": edge((0, 3))}
COUNTING = ("int64", "int32", "int16", "uint8", "float32", "float64")


def continuous(draw: Draw) -> Call:
    shape = draw.shape("size", SIZES)
    separate = {"is given as separate ints": Spread(shape)} if shape else {}
    size = draw.pick("size", {"is a tuple": shape, **separate})
    return Call(size=size, dtype=draw.dtype_argument(dtypes.FLOATS))


case("torch.rand", "(size, dtype=None)", policy=policy.RANDOM)(continuous)
case("torch.randn", "(size, dtype=None)", policy=policy.RANDOM)(continuous)


def template(draw: Draw, among: Sequence[str] = dtypes.FLOATS) -> Tensor:
    """A tensor that gives the draws their dtype and shape."""
    return draw.plain("input", draw.dtype("input", among), draw.shape("input", SIZES))


def continuous_like(draw: Draw) -> Call:
    return Call(input=template(draw), dtype=draw.dtype_argument(dtypes.FLOATS[:3]))


for name in ("rand", "randn"):
    case(f"torch.{name}_like", "(input, dtype=None)", policy=policy.RANDOM)(continuous_like)
    code = f"paddle.{name}(input.shape, dtype=input.dtype if dtype is None else dtype)"
    recipe(f"torch.{name}_like", "paddle", code)


def bounds(draw: Draw) -> dict[str, Any]:
    low = draw.pick("low", {"is positive": 2, "is left out": OMIT, "is negative": -3})
    high = draw.pick("high", {"is 5": 5, "is 100": 100, "is below low": invalid(-7)})
    return {"low": low, "high": high}


@case("torch.randint", "(low=0, high=..., /, size=..., dtype=None)", policy=policy.RANDOM)
def randint(draw: Draw) -> Call:
    return Call(**bounds(draw), size=draw.shape("size", SIZES), dtype=draw.dtype_argument(COUNTING))


@case("torch.randint_like", "(input, low=0, high=..., /, dtype=None)", policy=policy.RANDOM)
def randint_like(draw: Draw) -> Call:
    x = template(draw, COUNTING)
    return Call(input=x, **bounds(draw), dtype=draw.dtype_argument(("int32", "float32")))


@case("torch.randperm", "(n, dtype=None)", policy=policy.RANDOM)
def randperm(draw: Draw) -> Call:
    n = draw.pick("n", [5, 100, 1, edge(0), invalid(-1)])
    return Call(n=n, dtype=draw.dtype_argument(COUNTING))


def weights(draw: Draw, menu: dict[str, Any], span: tuple[float, float]) -> Tensor:
    dtype = draw.dtype("input", dtypes.FLOATS)
    return draw.plain("input", dtype, draw.shape("input", menu), span)


@case("torch.bernoulli", "(input)", policy=policy.RANDOM)
def bernoulli(draw: Draw) -> Call:
    x = weights(draw, SIZES, (0.0, 0.4))
    changes = {
        "is below 0.4": lambda p: p,
        "is above 0.6": lambda p: 1 - p,
        "has only 0 and 1": lambda p: p > 0.2,
        "is above 1": invalid(lambda p: p + 2),
    }
    changed = draw.pick("input.values", changes, "data")(x.data)
    return Call(input=Tensor(dtypes.rounded(changed, x.dtype), x.dtype))


@case("torch.multinomial", "(input, num_samples, replacement=False)", policy=policy.RANDOM)
def multinomial(draw: Draw) -> Call:
    x = weights(draw, {"is 1-d": (5,), "is 2-d": (2, 4), "has many rows": (60, 4)}, (0.1, 3.0))
    firsts = {"is positive": None, "has zeros": 0, "has negative entries": invalid(-1)}
    if (first := draw.pick("input.values", firsts, "data")) is not None:
        x.data[..., 0] = first
    counts = {"is 3": 3, "is 1": 1, "exceeds the categories": x.shape[-1] + 2, "is 0": invalid(0)}
    count = draw.pick("num_samples", counts)
    return Call(input=x, num_samples=count, replacement=draw.flag("replacement"))


@case("torch.normal", "(mean, std=1.0, /, size=None)", policy=policy.RANDOM)
def normal(draw: Draw) -> Call:
    shape = draw.shape("result", SIZES)
    mean = draw.pick("mean", {"is a float": 1.5, "is a tensor": None})
    spreads = {
        "is a float": 2.0,
        "is a tensor": None,
        "is 0": edge(0.0),
        "is negative": invalid(-1.0),
    }
    std = draw.pick("std", spreads | ({"is left out": OMIT} if mean is None else {}))
    if mean is not None and std is not None:
        return Call(mean=mean, std=std, size=shape)
    dtype = draw.dtype("each tensor", dtypes.FLOATS)
    if std is None:
        forms = {"has the result's shape": shape, "has fewer axes": shape[1:]}
        std = draw.plain(
            "std", dtype, draw.pick("std.shape", forms, "shape") if mean is None else shape
        )
    return Call(mean=draw.plain("mean", dtype, shape) if mean is None else mean, std=std)


# It always takes the shape, and takes it first.
port(
    "torch.normal",
    "mindspore.ops.normal",
    call="""
    shape = getattr(mean, "shape", None) if size is None else size
    mindspore.ops.normal(std.shape if shape is None else shape, mean, std)
    """,
)


@case("torch.poisson", "(input)", policy=policy.RANDOM)
def poisson(draw: Draw) -> Call:
    # Samplers change their method at a rate of about 10.
    spans = {"is below 3": (0.1, 3.0), "is above 10": (12.0, 90.0), "is 0": edge((0.0, 0.0))}
    x = weights(
        draw,
        SIZES,
        draw.pick("input.values", spans | {"is negative": invalid((-3.0, -1.0))}, "data"),
    )
    return Call(input=x)


port("torch.poisson", "mindspore.ops.poisson", call="$api(input.shape, input)")
# Its first argument is how many draws to make at each rate.
port("torch.poisson", "mindspore.ops.random_poisson", call="$api(mindspore.Tensor([1]), input)[0]")
