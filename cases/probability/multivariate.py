"""Distributions of vectors and matrices, and those that are built from another."""

from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Shape, Tensor, case, dtypes, edge, invalid

from .parameters import FLOATS, LOCATION, POSITIVE, on_simplex, value_shape, within
from .queries import asked, queries, script, signature
from .spelling import in_both

BATCHES = {"is 1-d": (2,), "is one distribution": (), "is 2-d": (2, 1)}

_USUAL = queries("log_prob entropy mean variance sample rsample shapes leak")
_WITHOUT_MOMENTS = queries("log_prob sample rsample shapes")
_LKJ = queries("log_prob sample shapes")


def lower_triangle(draw: Draw, name: str, shape: Shape) -> Any:
    """Well conditioned, and in sixteenths so that its products are exact."""
    entries = (draw.plain(name, "float64", shape, (-0.8, 0.8)).data * 16) // 1 / 16
    return np.tril(entries, -1) + np.eye(shape[-1]) * (1 + abs(entries))


@case(
    "torch.distributions.dirichlet.Dirichlet",
    signature("concentration"),
    script=script("concentration"),
)
def dirichlet(draw: Draw) -> Call:
    dtype = draw.dtype("the batch", FLOATS)
    shape = (*draw.pick("the batch", BATCHES, "shape"), 3)
    return asked(
        draw,
        _USUAL,
        lambda: on_simplex(draw, "value", dtype, value_shape(draw, shape)),
        concentration=within(draw, "concentration", dtype, shape, POSITIVE),
    )


@case(
    [
        "torch.distributions.multivariate_normal.MultivariateNormal",
        "torch.distributions.MultivariateNormal",
    ],
    signature("loc, covariance_matrix=None, precision_matrix=None, scale_tril=None"),
    script=script("loc, $rest"),
)
def multivariate_normal(draw: Draw) -> Call:
    dtype, shape = draw.dtype("the batch", FLOATS), draw.pick("the batch", BATCHES, "shape")
    names = ("covariance_matrix", "precision_matrix", "scale_tril")
    name = draw.pick("the matrix", {f"is {name}": name for name in names})
    own = draw.pick("the matrix.shape", {"is batched": shape, "is shared": ()}, "shape")
    matrix = lower_triangle(draw, "matrix", (*own, 3, 3))
    if name != "scale_tril":
        matrix = matrix @ matrix.swapaxes(-1, -2)
    return asked(
        draw,
        _USUAL,
        lambda: draw.plain("value", dtype, value_shape(draw, (*shape, 3)), (-2.0, 2.0)),
        loc=within(draw, "loc", dtype, (*shape, 3), LOCATION),
        **{name: Tensor(dtypes.rounded(matrix, dtype), dtype)},
    )


@case(
    "torch.distributions.lkj_cholesky.LKJCholesky",
    signature("dim, concentration=1.0"),
    script=script("dim, $rest"),
)
def lkj_cholesky(draw: Draw) -> Call:
    dim = draw.pick("dim", [3, 2, 4, invalid(1)])
    forms = {"is 0-d": (), "is 1-d": (2,), "is a Python float": 2.5, "is left out": OMIT}
    concentration = draw.pick("concentration", forms)
    dtype, shape = "float32", ()
    if isinstance(concentration, tuple):
        dtype, shape = draw.dtype("concentration", FLOATS), concentration
        concentration = within(draw, "concentration", dtype, shape, POSITIVE)

    def factor() -> Tensor:
        rows = lower_triangle(draw, "value", value_shape(draw, (*shape, dim, dim)))
        unit = rows / np.sqrt((rows * rows).sum(-1, keepdims=True))
        return Tensor(dtypes.rounded(unit, dtype), dtype)

    return asked(draw, _LKJ, factor, dim=dim, concentration=concentration)


def _located(draw: Draw, shape: Shape) -> tuple[str, dict[str, Tensor]]:
    dtype = draw.dtype("loc", FLOATS)
    return dtype, {
        "loc": draw.plain("loc", dtype, shape, (-1.0, 1.0)),
        "scale": draw.plain("scale", dtype, shape, (0.4, 1.2)),
    }


_BASES = {f"is {name}": in_both(f"$d.{name}") for name in ("Normal", "Laplace")}


@case(
    "torch.distributions.independent.Independent",
    signature("base, loc, scale, reinterpreted_batch_ndims"),
    script=script("base(loc, scale), reinterpreted_batch_ndims"),
)
def independent(draw: Draw) -> Call:
    shape = draw.pick("loc.shape", {"is 2-d": (2, 3), "is 3-d": (2, 1, 3)}, "shape")
    dtype, parameters = _located(draw, shape)
    return asked(
        draw,
        _USUAL,
        lambda: draw.plain("value", dtype, value_shape(draw, shape), (-2.0, 2.0)),
        base=draw.pick("base", _BASES),
        reinterpreted_batch_ndims=draw.pick("reinterpreted_batch_ndims", [1, 2, 0, invalid(4)]),
        **parameters,
    )


_AFFINE = "$d.AffineTransform($tensor(0.5), $tensor(-2.0))"
_CHAINS = {
    "is exp": "$d.ExpTransform()",
    "is tanh": "$d.TanhTransform()",
    "is affine": _AFFINE,
    "is affine and then sigmoid": f"{_AFFINE}, $d.SigmoidTransform()",
    "is stick-breaking": "$d.StickBreakingTransform()",
}
_TRANSFORMS = {label: (label, in_both(f"[{code}]")) for label, code in _CHAINS.items()}
_ODD_TRANSFORMS = {
    "is one transform without a list": ("", in_both("$d.ExpTransform()")),
    "is empty": edge(("", [])),
}


@case(
    "torch.distributions.transformed_distribution.TransformedDistribution",
    signature("base, loc, scale, transforms"),
    script=script("base(loc, scale), transforms"),
)
def transformed(draw: Draw) -> Call:
    shape = draw.pick("loc.shape", {"is 2-d": (2, 3), "is 1-d": (3,)}, "shape")
    dtype, parameters = _located(draw, shape)
    label, transforms = draw.pick("transforms", _TRANSFORMS | _ODD_TRANSFORMS)

    def outcome() -> Tensor:
        if label == "is stick-breaking":
            return on_simplex(draw, "value", dtype, value_shape(draw, (*shape[:-1], shape[-1] + 1)))
        return draw.plain("value", dtype, value_shape(draw, shape), (0.05, 0.95))

    base = draw.pick("base", _BASES)
    return asked(draw, _WITHOUT_MOMENTS, outcome, base=base, transforms=transforms, **parameters)
