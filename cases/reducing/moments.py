"""Variances, covariances and correlations."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    port,
    recipe,
)

from .operands import INEXACT, LONG, MODERATE, axes, keepdim_with, reduced

SPREAD = "(input, dim=None, unbiased=None, correction=None, keepdim=False)"
DDOF = {"correction": "ddof"}


def spread(draw: Draw) -> Call:
    """`unbiased` is the older spelling of `correction`, and torch takes one or the other."""
    x = reduced(draw, INEXACT, LONG)
    dim = axes(draw, x.ndim)
    unbiased = draw.flag("unbiased")
    if unbiased is not OMIT:
        return Call(input=x, dim=dim, unbiased=unbiased, keepdim=keepdim_with(draw, dim))
    correction = draw.pick("correction", [OMIT, 0, 1, 2, edge(0.5), edge(-1), edge(20)])
    return Call(input=x, dim=dim, correction=correction, keepdim=draw.flag("keepdim"))


for name in ("std", "var", "std_mean", "var_mean"):
    case(f"torch.{name}", SPREAD, synonyms=DDOF)(spread)

# These take no bool for `ddof`, and the methods have two overloads whose keywords do not mix.
WITH_DDOF = """
ddof = correction if unbiased is None else int(unbiased)
$api(input, axis=dim, keepdims=keepdim, **({} if ddof is None else {"ddof": ddof}))
"""
for name in ("std", "var"):
    port(f"torch.Tensor.{name}", f"mindspore.Tensor.{name}", call=WITH_DDOF)
    port(f"torch.{name}", f"mindspore.numpy.{name}", call=WITH_DDOF)

VARIANCE = """
correction = int(unbiased is not False) if correction is None else correction
variance = paddle.var(input, dim, keepdim=keepdim, correction=correction)
"""
recipe("torch.var_mean", "paddle", f"{VARIANCE}variance, paddle.mean(input, dim, keepdim)")
recipe("torch.std_mean", "paddle", f"{VARIANCE}variance.sqrt(), paddle.mean(input, dim, keepdim)")

COVARIANCE = policy.Policy(
    "covariance",
    "A covariance is a sum of products of both signs, so it has the rounding of the variances.",
    shared_scale=True,
)
NUMBERS = (*dtypes.REAL, *dtypes.COMPLEX)
VARIABLES = {
    "is 2-d": (3, 5),
    "is 1-d": (6,),
    "is square": (4, 4),
    "has more variables than observations": (5, 3),
    "has one variable": (1, 4),
    "has a long axis": (2, 131),
    "has one observation": edge((3, 1)),
    "is 0-d": edge(()),
    "is empty on its first axis": edge((0, 3)),
    "is empty on its last axis": edge((3, 0)),
    "is 3-d": invalid((2, 3, 4)),
}


def weights(draw: Draw, name: str, dtype: str, count: int) -> Any:
    given = draw.plain(name, dtype, (count,), (1, 4))
    with_zero = given.data.copy()
    with_zero[:1] = 0
    menu = {
        "is left out": OMIT,
        "is given": given,
        "has a zero": Tensor(with_zero, dtype),
        "is negative": invalid(Tensor(-given.data, dtype)),
        "has the wrong length": invalid(draw.plain(name, dtype, (count + 1,))),
    }
    return draw.pick(name, menu)


@case(
    "torch.cov",
    "(input, correction=1, fweights=None, aweights=None)",
    policy=COVARIANCE,
    synonyms=DDOF,
)
def cov(draw: Draw) -> Call:
    x = reduced(draw, NUMBERS, VARIABLES, MODERATE)
    count = x.shape[-1] if x.ndim else 1
    correction = draw.pick("correction", [OMIT, 0, 1, 2])
    if count == 1:
        # With weights torch overwrites a single observation, and divides rounding noise by zero.
        return Call(input=x, correction=correction)
    real = "float64" if x.dtype == "complex128" else "float32"
    return Call(
        input=x,
        correction=correction,
        fweights=weights(draw, "fweights", "int64", count),
        aweights=weights(draw, "aweights", x.dtype if x.dtype in dtypes.FLOATS else real, count),
    )


@case("torch.corrcoef", "(input)", policy=COVARIANCE)
def corrcoef(draw: Draw) -> Call:
    # A constant variable's correlation is 0/0, or noise where its mean is rounded.
    varying = [label for label in MODERATE if label != fills.TIES]
    return Call(input=draw.tensor("input", dtype=NUMBERS, shape=VARIABLES, values=varying))
