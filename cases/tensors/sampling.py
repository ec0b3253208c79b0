"""Random operations, compared by distribution."""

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


@case("torch.randint", "(low=0, high=..., /, size=..., dtype=None)", policy=policy.RANDOM)
def randint(draw: Draw) -> Call:
    low = draw.pick("low", {"is positive": 2, "is left out": OMIT, "is negative": -3})
    high = draw.pick("high", {"is 5": 5, "is 100": 100, "is below low": invalid(-7)})
    size = draw.shape("size", SIZES)
    return Call(low=low, high=high, size=size, dtype=draw.dtype_argument(COUNTING))


@case("torch.randperm", "(n, dtype=None)", policy=policy.RANDOM)
def randperm(draw: Draw) -> Call:
    n = draw.pick("n", [5, 100, 1, edge(0), invalid(-1)])
    return Call(n=n, dtype=draw.dtype_argument(COUNTING))


# The default seed of 0 gives the same permutation at every call.
port(
    "torch.randperm",
    "mindspore.ops.randperm",
    fix="mindspore.ops.randperm(n, seed=-1, dtype=mindspore.int64 if dtype is None else dtype)",
)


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


port("torch.bernoulli", "mindspore.ops.bernoulli", fix="mindspore.ops.bernoulli(input, p=input)")


@case("torch.multinomial", "(input, num_samples, replacement=False)", policy=policy.RANDOM)
def multinomial(draw: Draw) -> Call:
    x = weights(draw, {"is 1-d": (5,), "is 2-d": (2, 4), "has many rows": (60, 4)}, (0.1, 3.0))
    firsts = {"is positive": None, "has zeros": 0, "has negative entries": invalid(-1)}
    if (first := draw.pick("input.values", firsts, "data")) is not None:
        x.data[..., 0] = first
    counts = {"is 3": 3, "is 1": 1, "exceeds the categories": x.shape[-1] + 2, "is 0": invalid(0)}
    count = draw.pick("num_samples", counts)
    return Call(input=x, num_samples=count, replacement=draw.flag("replacement"))


port(
    "torch.multinomial",
    "mindspore.ops.multinomial",
    fix="mindspore.ops.multinomial(input, num_samples, replacement).astype(mindspore.int64)",
)


@case("torch.normal", "(mean, std, size=None)", policy=policy.RANDOM)
def normal(draw: Draw) -> Call:
    shape = draw.shape("result", SIZES)
    mean = draw.pick("mean", {"is a float": 1.5, "is a tensor": None})
    spreads = {
        "is a float": 2.0,
        "is a tensor": None,
        "is 0": edge(0.0),
        "is negative": invalid(-1.0),
    }
    std = draw.pick("std", spreads)
    if mean is not None and std is not None:
        return Call(mean=mean, std=std, size=shape)
    dtype = draw.dtype("each tensor", dtypes.FLOATS)
    return Call(
        mean=draw.plain("mean", dtype, shape) if mean is None else mean,
        std=draw.plain("std", dtype, shape) if std is None else std,
    )
