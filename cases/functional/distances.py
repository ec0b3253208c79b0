"""Distances and similarities between vectors, and the margin losses built on them."""

import math
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    shapes,
    symbol,
)

from .common import HINGE, LOGITS, SUMMED, F, reduction, weights, with_zero_row

COSINE = policy.Policy(
    "cosine", "A cosine is a sum of products of unit vectors, so it has the rounding of 1.", scale=1
)
LENGTHS = (*SUMMED, fills.ZEROS, fills.SMALL, fills.HUGE)
"""The square of a small or a huge element leaves the dtype's range before the norm does."""
VECTORS = {
    "is 2-d": (5, 4),
    "is square": (3, 3),
    "is 1-d": (4,),
    "has a batch of one": (1, 4),
    "has a size-1 last axis": (4, 1),
    "has a long axis": (2, 131),
    "has an empty batch": edge((0, 3)),
}
BATCHES = {**VECTORS, "is 3-d": (2, 3, 4)}


def order(draw: Draw, *more: Any) -> Any:
    return draw.pick("p", [OMIT, 2.0, 1.0, 3.0, 0.5, 1, math.inf, edge(0.0), *more])


def partner(draw: Draw, name: str, x: Tensor, shape: Shape) -> Tensor:
    """A second set of vectors, which may lie on the first or be as short as it is."""
    other = weights(draw, name, x.dtype, shape)
    menu = {
        "has distinct values": other,
        "is near 1e-3": Tensor(dtypes.rounded(other.data * 1e-3, x.dtype), x.dtype),
        "is near 1e-8": edge(Tensor(dtypes.rounded(other.data * 1e-8, x.dtype), x.dtype)),
    }
    if shape == x.shape:
        menu["equals the first operand"] = Tensor(x.data, x.dtype)
    chosen: Tensor = draw.pick(f"{name}.values", menu, "data")
    return chosen


@case(f"{F}.normalize", "(input, p=2.0, dim=1, eps=1e-12)")
def normalize(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=(*dtypes.FLOATS, "complex64"))
    return Call(
        input=with_zero_row(draw, "input", x),
        p=order(draw, 2, edge(-1.0)),
        dim=draw.axis("dim", x.ndim, optional=True, tuples=True),
        eps=draw.pick("eps", [OMIT, 1e-6, 5.0, edge(0.0)]),
    )


@case(
    (f"{F}.cosine_similarity", "torch.cosine_similarity"),
    "(x1, x2, dim=1, eps=1e-08)",
    policy=COSINE,
)
def cosine_similarity(draw: Draw) -> Call:
    x = draw.tensor("x1", dtype=dtypes.FLOATS, shape=shapes(1, 2, 3, 4), values=LENGTHS)
    x = with_zero_row(draw, "x1", x)
    return Call(
        x1=x,
        x2=partner(draw, "x2", x, draw.broadcast("x2", x.shape)),
        dim=draw.axis("dim", x.ndim, optional=True),
        eps=draw.pick("eps", [OMIT, 1e-6, 1e-2, 5.0, edge(0.0)]),
    )


@case(f"{F}.pairwise_distance", "(x1, x2, p=2.0, eps=1e-06, keepdim=False)")
def pairwise_distance(draw: Draw) -> Call:
    x = draw.tensor("x1", dtype=dtypes.FLOATS, shape=BATCHES, values=LENGTHS)
    return Call(
        x1=x,
        x2=partner(draw, "x2", x, draw.broadcast("x2", x.shape)),
        p=order(draw, edge(-1.0), edge(-math.inf)),
        eps=draw.pick("eps", [OMIT, 0.25, 0.0]),
        keepdim=draw.flag("keepdim"),
    )


@case(f"{F}.pdist", "(input, p=2.0)")
def pdist(draw: Draw) -> Call:
    menu = {**VECTORS, "is 1-d": invalid((4,)), "is 3-d": invalid((2, 3, 4))}
    x = draw.tensor("input", dtype=dtypes.FLOATS[:2], shape=menu)
    return Call(input=x, p=order(draw, invalid(-1.0)))


def signs(draw: Draw, dtype: str, shape: Shape) -> Tensor:
    """The target of a margin loss: 1 for a similar pair, -1 for a dissimilar one."""
    mixed = 2 * draw.integers("target", shape, 2) - 1
    menu = {"has 1 and -1": mixed, "is all 1": mixed * 0 + 1, "is all -1": mixed * 0 - 1}
    dtype = draw.pick("target.dtype", {"has the same dtype": dtype, "is int64": "int64"}, "dtype")
    return Tensor(dtypes.rounded(draw.pick("target.values", menu, "data"), dtype), dtype)


def margin(draw: Draw) -> Any:
    return draw.pick("margin", [OMIT, 0.5, 2.0, 1, 0.0, edge(-0.5)])


@case(f"{F}.soft_margin_loss", "(input, target, reduction='mean')", policy=policy.LOG_PROBABILITY)
def soft_margin(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=dtypes.FLOATS, values=LOGITS)
    return Call(input=x, target=signs(draw, x.dtype, x.shape), reduction=reduction(draw))


@case(f"{F}.hinge_embedding_loss", "(input, target, margin=1.0, reduction='mean')")
def hinge_embedding(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=dtypes.FLOATS, values=LOGITS)
    target = signs(draw, x.dtype, draw.broadcast("target", x.shape))
    return Call(input=x, target=target, margin=margin(draw), reduction=reduction(draw))


@case(f"{F}.margin_ranking_loss", "(input1, input2, target, margin=0.0, reduction='mean')")
def margin_ranking(draw: Draw) -> Call:
    x = draw.tensor("input1", dtype=dtypes.FLOATS, values=SUMMED)
    return Call(
        input1=x,
        input2=partner(draw, "input2", x, x.shape),
        target=signs(draw, x.dtype, x.shape),
        margin=margin(draw),
        reduction=reduction(draw),
    )


@case(
    f"{F}.cosine_embedding_loss",
    "(input1, input2, target, margin=0.0, reduction='mean')",
    policy=COSINE,
)
def cosine_embedding(draw: Draw) -> Call:
    x = draw.tensor("input1", dtype=dtypes.FLOATS, shape=VECTORS, values=LENGTHS)
    x = with_zero_row(draw, "input1", x)
    return Call(
        input1=x,
        input2=partner(draw, "input2", x, x.shape),
        target=signs(draw, x.dtype, x.shape[:-1]),
        margin=draw.pick("margin", [OMIT, 0.5, -0.5, 0, edge(2.0)]),
        reduction=reduction(draw),
    )


def triplet(draw: Draw) -> dict[str, Any]:
    x = draw.tensor("anchor", dtype=dtypes.FLOATS, shape=BATCHES, values=SUMMED)
    return {
        "anchor": x,
        "positive": partner(draw, "positive", x, x.shape),
        "negative": weights(draw, "negative", x.dtype, x.shape),
        "margin": draw.pick("margin", [OMIT, 0.5, 3.0, 2, invalid(0.0), invalid(-1.0)]),
        "swap": draw.flag("swap"),
        "reduction": reduction(draw),
    }


TRIPLET = "anchor, positive, negative, margin=1.0, swap=False, reduction='mean'"
_MANHATTAN = "lambda a, b: (a - b).abs().sum(-1)"
MANHATTAN = symbol(
    "the Manhattan distance", torch=_MANHATTAN, mindspore=_MANHATTAN, paddle=_MANHATTAN
)


@case(f"{F}.triplet_margin_loss", f"({TRIPLET}, p=2, eps=1e-06)", policy=HINGE)
def triplet_margin(draw: Draw) -> Call:
    p = draw.pick("p", [OMIT, 2, 1, 3, 1.5, math.inf])
    return Call(**triplet(draw), p=p, eps=draw.pick("eps", [OMIT, 0.25, 0.0]))


@case(
    f"{F}.triplet_margin_with_distance_loss", f"({TRIPLET}, distance_function=None)", policy=HINGE
)
def triplet_margin_with_distance(draw: Draw) -> Call:
    function = draw.pick("distance_function", [OMIT, MANHATTAN])
    return Call(**triplet(draw), distance_function=function)
