"""Distributions of one real number."""

from collections.abc import Mapping
from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, case, edge, policy, port

from .parameters import CHANCE, FLOATS, LOCATION, POSITIVE, UNIT, Spans, batch, outcomes, within
from .queries import DRAWS, asked, queries, script, signature

ALL = "log_prob entropy mean variance stddev cdf icdf sample rsample shapes leak"
REAL: Spans = {"is around 0": (-2.0, 2.0), "is far in the left tail": (-12.0, -8.0)}
HALF_LINE: Spans = {
    "is between 0.2 and 4": (0.2, 4.0),
    "is near 0": (0.001, 0.01),
    "is near 50": (40.0, 60.0),
}
LOCATED = {"loc": LOCATION, "scale": POSITIVE}


def without(*names: str) -> str:
    return " ".join(name for name in ALL.split() if name not in names)


def family(names: str, spans: Mapping[str, Spans], support: Spans, menu: Mapping[str, Any]) -> None:
    """`names` are the class's paths under torch.distributions."""
    parameters = ", ".join(spans)
    apis = [f"torch.distributions.{name}" for name in names.split()]

    @case(apis, signature(parameters), script=script(parameters))
    def generate(draw: Draw) -> Call:
        of = batch(draw, spans)
        return asked(
            draw,
            menu,
            lambda: outcomes(draw, of, support),
            lambda: outcomes(draw, of, UNIT),
            **of.parameters,
        )


family("normal.Normal", LOCATED, REAL, queries(ALL, "loc scale"))
family("laplace.Laplace", LOCATED, REAL, queries(ALL, "loc scale"))
family("gumbel.Gumbel", LOCATED, REAL, queries(ALL, "loc scale"))
# A Cauchy distribution has no moments.
family("cauchy.Cauchy", LOCATED, REAL, queries(without("mean", "variance", "stddev"), "loc scale"))
family(
    "log_normal.LogNormal",
    {
        "loc": {"is around 0": (-1.5, 1.5), "is near 5": (4.0, 6.0)},
        "scale": {"is between 0.5 and 1.5": (0.5, 1.5), "is below 0.1": (0.01, 0.1)},
    },
    HALF_LINE,
    queries(ALL, "loc scale"),
)
family("exponential.Exponential Exponential", {"rate": POSITIVE}, HALF_LINE, queries(ALL, "rate"))
family(
    "gamma.Gamma",
    {"concentration": POSITIVE, "rate": POSITIVE},
    {**HALF_LINE, "is 0": edge((0.0, 0.0))},
    queries(without("icdf"), "concentration rate"),
)
family("chi2.Chi2", {"df": POSITIVE}, HALF_LINE, queries(without("icdf"), "df"))
family(
    "beta.Beta",
    {"concentration1": POSITIVE, "concentration0": POSITIVE},
    UNIT,
    queries(without("cdf", "icdf")),
)
family(
    "uniform.Uniform",
    {
        "low": {"is negative": (-2.0, -0.5), "is 0": (0.0, 0.0)},
        "high": {"is between 1 and 3": (1.0, 3.0), "is near 100": (90.0, 110.0)},
    },
    {"is inside the range": (0.1, 0.9), "is 0": (0.0, 0.0)},
    queries(ALL),
)


_STUDENT = queries(without("cdf", "icdf"))


@case(
    "torch.distributions.studentT.StudentT",
    signature("df, loc=0.0, scale=1.0"),
    script=script("df, $rest"),
)
def student(draw: Draw) -> Call:
    freedom = {"is above 2": (2.5, 9.0), "is between 1 and 2": (1.1, 1.9), "is below 1": (0.6, 0.9)}
    given = draw.pick("loc and scale", {"are given": LOCATED, "are left out": {}})
    of = batch(draw, {"df": freedom, **given})
    return asked(draw, _STUDENT, lambda: outcomes(draw, of, REAL), **of.parameters)


# Paddle has no defaults for loc and scale.
port(
    "torch.distributions.studentT.StudentT",
    "paddle.distribution.StudentT",
    call=script("df, loc, scale"),
)

_CONTINUOUS_BERNOULLI = queries(ALL, "probs")


@case(
    [
        "torch.distributions.continuous_bernoulli.ContinuousBernoulli",
        "torch.distributions.ContinuousBernoulli",
    ],
    signature("probs=None, logits=None, lims=(0.499, 0.501)"),
    script=script("$rest"),
)
def continuous_bernoulli(draw: Draw) -> Call:
    # Just outside `lims` the closed forms cancel badly on both sides, so 1/2 is met only exactly.
    chances = {"is below 0.4": (0.05, 0.35), "is above 0.6": (0.65, 0.95), "is 0.5": (0.5, 0.5)}
    chances |= {label: CHANCE[label] for label in ("is near 0", "is near 1")}
    forms = {"is left out": {"probs": chances}, "is given": {"logits": {"is above 1": (1.0, 3.0)}}}
    of = batch(draw, draw.pick("logits", forms))

    def inside() -> Tensor:
        return outcomes(draw, of, UNIT)

    lims = draw.pick("lims", [OMIT, (0.2, 0.8)])
    return asked(draw, _CONTINUOUS_BERNOULLI, inside, inside, lims=lims, **of.parameters)


@case(
    "torch.distributions.laplace.Laplace.sample",
    "(loc, scale, sample_shape)",
    script="$lib.distributions.Laplace(loc, scale).sample(sample_shape)",
    policy=policy.POOLED,
)
def laplace_sample(draw: Draw) -> Call:
    dtype = draw.dtype("loc", FLOATS)
    shape = draw.pick("loc.shape", {"has one element": (1,), "is 2-d": (2, 3)}, "shape")
    return Call(
        loc=within(draw, "loc", dtype, shape, {"is 0": (0.0, 0.0), **LOCATION}),
        scale=within(draw, "scale", dtype, shape, {"is 1": (1.0, 1.0), "is small": (0.05, 0.3)}),
        sample_shape=draw.pick("sample_shape", [(4 * DRAWS,), (DRAWS, 2)]),
    )


# The page says that it draws for loc 0 and scale 1, and takes the whole shape.
port(
    "torch.distributions.laplace.Laplace.sample",
    "mindspore.ops.standard_laplace",
    call="loc + scale * $api((*sample_shape, *loc.shape))",
)
