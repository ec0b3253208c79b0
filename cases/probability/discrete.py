"""Distributions of counts and categories."""

from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Shape, Tensor, case, dtypes, edge, port

from .parameters import (
    CHANCE,
    FLOATS,
    POSITIVE,
    Batch,
    Spans,
    batch,
    counts,
    on_simplex,
    value_shape,
    within,
)
from .queries import asked, queries, script, signature

LOGITS: Spans = {"has both signs": (-2.0, 2.0), "is positive": (0.5, 3.0)}
BATCHES = {"is one distribution": (), "is 1-d": (3,), "is 2-d": (2, 3), "has one element": (1,)}
CLASSES = 4

_USUAL = queries("log_mass entropy mean variance sample shapes")
_GEOMETRIC = queries("log_pmf log_mass entropy mean variance stddev sample shapes")
_POISSON = queries("log_mass mean variance sample shapes")
_CATEGORICAL = queries("log_mass entropy sample shapes")


def chances(draw: Draw, **ends: Any) -> Batch:
    """`probs`, or `logits` in its place."""
    probs = {**CHANCE, **{f"is {end}": span for end, span in ends.items()}}
    forms = {"is left out": {"probs": probs}, "is given": {"logits": LOGITS}}
    return batch(draw, draw.pick("logits", forms))


@case(
    "torch.distributions.bernoulli.Bernoulli",
    signature("probs=None, logits=None"),
    script=script("$rest"),
)
def bernoulli(draw: Draw) -> Call:
    of = chances(draw, zero=edge((0.0, 0.0)), one=edge((1.0, 1.0)))
    return asked(draw, _USUAL, lambda: counts(draw, of.dtype, of.shape, 2), **of.parameters)


@case(
    "torch.distributions.geometric.Geometric",
    signature("probs=None, logits=None"),
    script=script("$rest"),
)
def geometric(draw: Draw) -> Call:
    of = chances(draw, one=edge((1.0, 1.0)))

    def failures() -> Tensor:
        below = draw.pick("value.values", {"is below 6": 6, "is up to 200": 200}, "data")
        return counts(draw, of.dtype, of.shape, below)

    return asked(draw, _GEOMETRIC, failures, **of.parameters)


@case("torch.distributions.poisson.Poisson", signature("rate"), script=script("rate"))
def poisson(draw: Draw) -> Call:
    of = batch(draw, {"rate": {**POSITIVE, "is 0": edge((0.0, 0.0))}})
    return asked(draw, _POISSON, lambda: counts(draw, of.dtype, of.shape, 12), **of.parameters)


BINOMIAL = ("torch.distributions.binomial.Binomial", "torch.distributions.Binomial")
COUNTED = signature("total_count=1, probs=None, logits=None")


@case(BINOMIAL, COUNTED, script=script("$rest"))
def binomial(draw: Draw) -> Call:
    of = chances(draw, zero=edge((0.0, 0.0)))
    totals = {"is 7": 7, "is left out": OMIT, "is 60": 60}
    total = draw.pick("total_count", totals)
    below = 2 if total is OMIT else total + 1
    return asked(
        draw,
        _USUAL,
        lambda: counts(draw, of.dtype, of.shape, below),
        total_count=total,
        **of.parameters,
    )


def categories(draw: Draw, dtype: str, shape: Shape, name: str) -> dict[str, Tensor]:
    shape = (*shape, CLASSES)
    if name == "logits":
        return {name: within(draw, name, dtype, shape, LOGITS)}
    if draw.pick("probs.values", {"sums to 1": True, "is not normalised": False}, "data"):
        return {name: on_simplex(draw, name, dtype, shape)}
    return {name: draw.plain(name, dtype, shape)}


@case(
    "torch.distributions.categorical.Categorical",
    signature("probs=None, logits=None"),
    script=script("$rest"),
)
def categorical(draw: Draw) -> Call:
    dtype, shape = draw.dtype("the batch", FLOATS), draw.pick("the batch", BATCHES, "shape")
    name = draw.pick("probs", {"is left out": "logits", "is given": "probs"})
    given = categories(draw, dtype, shape, name)
    return asked(draw, _CATEGORICAL, lambda: counts(draw, "int64", shape, CLASSES), **given)


@case("torch.distributions.multinomial.Multinomial", COUNTED, script=script("$rest"))
def multinomial(draw: Draw) -> Call:
    dtype, shape = draw.dtype("the batch", FLOATS), draw.pick("the batch", BATCHES, "shape")
    name = draw.pick("logits", {"is left out": "probs", "is given": "logits"})
    total = draw.pick("total_count", [6, OMIT, 15])

    def tallies() -> Tensor:
        trials = (*value_shape(draw, shape), 1 if total is OMIT else total)
        drawn = draw.integers("value", trials, CLASSES)
        return Tensor(dtypes.rounded(np.eye(CLASSES)[drawn].sum(-2), dtype), dtype)

    return asked(draw, _USUAL, tallies, total_count=total, **categories(draw, dtype, shape, name))


# Paddle has no default for total_count.
port(BINOMIAL, "paddle.distribution.Binomial", call=script("total_count, $rest"))
port(
    "torch.distributions.multinomial.Multinomial",
    "paddle.distribution.Multinomial",
    call=script("total_count, $rest"),
)
