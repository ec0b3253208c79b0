"""Methods that overwrite a tensor with random draws, compared by distribution."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, edge, exclude, invalid, policy, port, recipe

from .sampling import COUNTING, template

BY_POSITION = {"from": "It is a Python keyword, so it is passed by position as `from_`."}


def located(draw: Draw, centre: str, spread: str) -> Call:
    x = template(draw)
    arguments = {
        centre: draw.pick(centre, [OMIT, 1.5, -2]),
        spread: draw.pick(spread, [OMIT, 0.5, 0.02, invalid(-1.0)]),
    }
    return Call(input=x, **arguments)


case("torch.Tensor.normal_", "(input, mean=0, std=1)", policy=policy.RANDOM)(
    lambda draw: located(draw, "mean", "std")
)
case("torch.Tensor.log_normal_", "(input, mean=1, std=2)", policy=policy.RANDOM)(
    lambda draw: located(draw, "mean", "std")
)
case("torch.Tensor.cauchy_", "(input, median=0, sigma=1)", policy=policy.RANDOM)(
    lambda draw: located(draw, "median", "sigma")
)
exclude("torch.Tensor.log_normal", "torch has no such method, only the in-place log_normal_.")


@case(
    "torch.Tensor.uniform_",
    "(input, from_=0, to=1, /)",
    policy=policy.RANDOM,
    constants=BY_POSITION,
)
def uniform_(draw: Draw) -> Call:
    x = template(draw)
    ranges = {
        "is left out": (OMIT, OMIT),
        "is around 0": (-0.25, 0.25),
        "is given as ints": (2, 5),
        "has only a start": (-3.0, OMIT),
        "is one point": edge((0.5, 0.5)),
        "runs backwards": invalid((2.0, 1.0)),
    }
    start, end = draw.pick("the range", ranges)
    return Call(input=x, from_=start, to=end)


@case(
    "torch.Tensor.random_",
    "(input, from_=0, /, to=None)",
    policy=policy.RANDOM,
    constants=BY_POSITION,
)
def random_(draw: Draw) -> Call:
    x = template(draw, ("float32", *COUNTING, "bool"))
    ranges: dict[str, Any] = {
        "is from 0 to 2": (0, 2),
        "is left out": (OMIT, OMIT),
        "is empty": invalid((1, 1)),
    }
    if x.dtype != "bool":
        # A single argument is the end of the range.
        ranges |= {
            "is from 3 to 100": (3, 100),
            "is one number": (5, OMIT),
            "has only to=": (OMIT, 5),
        }
    start, end = draw.pick("the range", ranges)
    return Call(input=x, from_=start, to=end)


# The table renames `to` to `max`, and a single argument is `to`.
port(
    "torch.Tensor.random_",
    "paddle.Tensor.uniform_",
    call="""
    bounds = [from_, to] if to is not None else [0, from_] if from_ else []
    input.uniform_(*bounds)
    """,
)


@case("torch.Tensor.exponential_", "(input, lambd=1)", policy=policy.RANDOM)
def exponential_(draw: Draw) -> Call:
    return Call(input=template(draw), lambd=draw.pick("lambd", [OMIT, 4.0, 0.25, 2, invalid(-1.0)]))


@case("torch.Tensor.geometric_", "(input, p)", policy=policy.RANDOM)
def geometric_(draw: Draw) -> Call:
    x = template(draw, ("float32", "float64", "float16", "int64", "int32"))
    return Call(input=x, p=draw.pick("p", [0.3, 0.9, invalid(0.0), invalid(1.5)]))


@case("torch.Tensor.bernoulli_", "(input, p=0.5)", policy=policy.RANDOM)
def bernoulli_(draw: Draw) -> Call:
    x = template(draw, ("float32", "float64", "float16", "bfloat16", "int64", "bool"))
    chances = {
        "is 0.9": 0.9,
        "is left out": OMIT,
        "is a tensor": draw.plain("p", "float32", x.shape, (0.0, 0.4)),
        "is 0": 0.0,
        "is 1": 1.0,
        "is above 1": invalid(1.5),
    }
    return Call(input=x, p=draw.pick("p", chances))


recipe(
    "torch.Tensor.bernoulli_",
    "paddle",
    "paddle.assign(paddle.bernoulli(paddle.zeros(input.shape) + p).astype(input.dtype), input)",
)
