"""Dropout and Gumbel noise, compared by distribution."""

from collections.abc import Callable
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Tensor,
    alone,
    case,
    dtypes,
    edge,
    invalid,
    policy,
    port,
)

from .common import F, weights

# The mean of a long draw shows a shift in the rate that a hundred short draws could not.
ELEMENTS = {
    "is 2-d": (3, 4),
    "is long": (1000,),
    "is 4-d": alone((2, 3, 2, 2)),
    "is 0-d": edge(()),
    "is empty": edge((0, 3)),
}


def channels(rank: int) -> dict[str, Any]:
    sides = (3, 2, 2)[:rank]
    return {
        "is batched": (2, 4, *sides),
        "has many channels": (4, 100, *(1,) * (rank - 1), 2),
        "lacks an axis": (4, *sides),
        "has an empty batch": edge((0, 4, *sides)),
    }


def activations(draw: Draw, name: str, menu: dict[str, Any]) -> Tensor:
    dtype = draw.dtype(name, dtypes.FLOATS)
    # Exact in float32, since a detour through it would pass for another distribution.
    x = draw.plain(name, "float32", draw.shape(name, menu, least=2))
    return Tensor(dtypes.rounded(x.data, dtype), dtype)


def rate(draw: Draw, x: Tensor, *more: Any) -> Any:
    # Not 0.5 first: there the rate of keeping and the rate of dropping are the same. In float64,
    # a scale of 1 / 0.9 that was rounded to float32 would pass for another distribution.
    rates = [0.75, *[0.1] * (x.dtype != "float64"), *more, 0.0]
    return draw.pick("p", [*rates, edge(1.0), alone(0), invalid(1.5), invalid(-0.1)])


def function(menu: dict[str, Any], trains: bool = True) -> Callable[[Draw], Call]:
    """`trains` is torch's default for `training`. The plainest sample always trains."""

    def generate(draw: Draw) -> Call:
        modes = [OMIT, False, alone(True)] if trains else [True, OMIT, False]
        x = activations(draw, "input", menu)
        return Call(
            input=x,
            p=rate(draw, x, OMIT),
            training=draw.pick("training", modes),
            inplace=draw.pick("inplace", [OMIT, alone(True), alone(False)]),
        )

    return generate


def native(menu: dict[str, Any]) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        x = activations(draw, "input", menu)
        return Call(input=x, p=rate(draw, x), train=draw.pick("train", [True, False]))

    return generate


for name, shapes, default in (
    ("dropout", ELEMENTS, True),
    ("dropout1d", channels(1), True),
    ("dropout2d", channels(2), True),
    ("dropout3d", channels(3), True),
    ("alpha_dropout", ELEMENTS, False),
    ("feature_alpha_dropout", channels(2), False),
):
    signature = f"(input, p=0.5, training={default}, inplace=False)"
    case(f"{F}.{name}", signature, policy=policy.RANDOM)(function(shapes, default))
    if not name.endswith("d"):
        case(
            f"torch.{name}",
            "(input, p, train)",
            policy=policy.RANDOM,
            synonyms={"train": "training"},
        )(native(shapes))

# The table names Paddle's general dropout, which drops whole channels when given their axes.
port(
    f"{F}.dropout1d",
    "paddle.nn.functional.dropout",
    call="$api(input, axis=list(range(input.ndim - 1)), $rest)",
)


@case(
    f"{F}.gumbel_softmax",
    "(logits, tau=1, hard=False, eps=1e-10, dim=-1)",
    policy=policy.RANDOM,
)
def gumbel_softmax(draw: Draw) -> Call:
    menu = {"is 2-d": (3, 4), "is 3-d": (2, 3, 4), "has many rows": (100, 3), "is 1-d": alone((5,))}
    dtype = draw.dtype("logits", dtypes.FLOATS[:3])
    x = weights(draw, "logits", dtype, draw.shape("logits", menu, least=2))
    return Call(
        logits=x,
        tau=draw.pick("tau", [OMIT, 0.25, 4.0, alone(2)]),
        hard=draw.pick("hard", [OMIT, True, alone(False)]),
        eps=draw.pick("eps", [OMIT, alone(1e-10)]),
        dim=draw.pick("dim", [OMIT, 0, alone(1), alone(-2), invalid(5)]),
    )
