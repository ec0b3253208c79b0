"""Transforms of distributions: forward, inverse, log-determinant and shapes."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    invalid,
    policy,
    port,
    recipe,
    symbol,
)

from .multivariate import lower_triangle
from .parameters import FLOATS, Spans, on_simplex, within
from .spelling import in_both

Maker = Callable[[Draw, str, Shape], Tensor]

PREFIX = "torch.distributions.transforms."
SHAPES = {"is 2-d": (3, 4), "is 1-d": (4,), "is 3-d": (2, 3, 4)}
MATRICES = {"is 2-d": (3, 4), "is 3-d": (2, 3, 4)}


def _query(name: str, torch: str, paddle: str = "") -> object:
    both = {"torch": f"lambda t, x: {torch}", "paddle": f"lambda t, x: {paddle or torch}"}
    return symbol(f"transform {name}", **both)


QUERIES = {
    "the forward map": _query("forward", "t(x)"),
    "the inverse": _query("inverse", "t.inv(x)", "t.inverse(x)"),
    "the log-determinant": _query(
        "log-determinant", "t.log_abs_det_jacobian(x, t(x))", "t.forward_log_det_jacobian(x)"
    ),
    "forward_shape": _query("forward_shape", "list(t.forward_shape(tuple(x.shape)))"),
    "inverse_shape": _query("inverse_shape", "list(t.inverse_shape(tuple(x.shape)))"),
}


def between(spans: Spans, name: str = "x") -> Maker:
    def make(draw: Draw, dtype: str, shape: Shape) -> Tensor:
        return draw.plain("x", dtype, shape, draw.pick(name, spans, "data"))

    return make


def image(spans: Spans) -> Maker:
    return between(spans, "the inverted value")


REAL = between({"is around 0": (-2.0, 2.0), "is up to 15 in size": (-15.0, 15.0)})
MODERATE = between({"is around 0": (-1.5, 1.5)})
ABOVE_ZERO = {"is positive": (0.1, 3.0), "is near 0": (0.001, 0.01)}
INSIDE_UNIT = {"is inside (0, 1)": (0.05, 0.95)}


def simplex(draw: Draw, dtype: str, shape: Shape) -> Tensor:
    return on_simplex(draw, "x", dtype, shape)


def applied(
    draw: Draw,
    domain: Maker,
    codomain: Maker,
    shapes: Mapping[str, Shape] = SHAPES,
    is_bijective: bool = True,
    parameters: Callable[[Draw, str], Mapping[str, Any]] = lambda draw, dtype: {},
) -> Call:
    names = [name for name in QUERIES if is_bijective or name != "the log-determinant"]
    dtype = draw.dtype("x", FLOATS)
    name = draw.pick("the query", {f"is {name}": name for name in names})
    make = codomain if "inverse" in name else domain
    x = make(draw, dtype, draw.pick("x.shape", shapes, "shape"))
    call = Call(query=QUERIES[name], x=x, **parameters(draw, dtype))
    is_a_sum = name in ("the inverse", "the log-determinant")
    return call.judged_by(policy.ACCUMULATED) if is_a_sum else call


def transform(name: str, signature: str = "", passed: str = "", **options: Any) -> None:
    """`passed` is the constructor's argument list, and `options` are those of `applied`."""
    script = f"transform = $api({passed or signature})\nquery(transform, x)"
    full = f"({signature}{', ' * bool(signature)}query=..., x=...)"
    case(PREFIX + name, full, script=script)(lambda draw: applied(draw, **options))


def _logits(draw: Draw, dtype: str, shape: Shape) -> Tensor:
    """Softmax ignores a row's level, so rows may lie far apart."""
    gap = draw.pick("x", {"is around 0": 0, "has rows that lie 120 apart": 120}, "data")
    levels = gap * np.arange(np.prod(shape[:-1], dtype=int)).reshape(*shape[:-1], 1)
    data = draw.plain("x", dtype, shape, (-2.0, 2.0)).data + levels
    return Tensor(dtypes.rounded(data, dtype), dtype)


transform("AbsTransform", domain=REAL, codomain=image(ABOVE_ZERO), is_bijective=False)
transform("ExpTransform", domain=REAL, codomain=image(ABOVE_ZERO))
transform(
    "SigmoidTransform",
    domain=REAL,
    codomain=image({**INSIDE_UNIT, "is 0": edge((0.0, 0.0)), "is 1": edge((1.0, 1.0))}),
)
transform(
    "TanhTransform",
    domain=REAL,
    codomain=image({"is inside (-1, 1)": (-0.95, 0.95), "is 1": edge((1.0, 1.0))}),
)
transform("SoftmaxTransform", domain=_logits, codomain=simplex, is_bijective=False)
transform("StickBreakingTransform", domain=MODERATE, codomain=simplex)


def _operand(draw: Draw, name: str, dtype: str, spans: Spans) -> Any:
    forms = {"is 1-d": (4,), "is 0-d": (), "is a Python float": None}
    shape = draw.pick(name, forms)
    tensor = within(draw, name, dtype, shape or (), spans)
    return float(str(tensor.data[()])) if shape is None else tensor


SIGNS = {"is positive": (0.5, 2.5), "is negative": (-2.5, -0.5)}
transform(
    "AffineTransform",
    "loc, scale, event_dim=0",
    "loc, scale, $rest",
    domain=MODERATE,
    codomain=MODERATE,
    parameters=lambda draw, dtype: {
        "loc": _operand(draw, "loc", dtype, {"is near 5": (4.0, 6.0)}),
        "scale": _operand(draw, "scale", dtype, SIGNS),
        "event_dim": draw.pick("event_dim", [OMIT, 1]),
    },
)
transform(
    "PowerTransform",
    "exponent",
    domain=between(ABOVE_ZERO),
    codomain=between(ABOVE_ZERO),
    parameters=lambda draw, dtype: {"exponent": _operand(draw, "exponent", dtype, SIGNS)},
)

_AFFINE = "$d.AffineTransform($tensor(0.5), $tensor(-2.0))"
_PARTS = {
    "is tanh and then exp": in_both("[$d.TanhTransform(), $d.ExpTransform()]"),
    "is affine and then sigmoid": in_both(f"[{_AFFINE}, $d.SigmoidTransform()]"),
    "is exp alone": in_both("[$d.ExpTransform()]"),
    "is tanh and then a reshape": in_both("[$d.TanhTransform(), $d.ReshapeTransform((4,), (4,))]"),
    "is empty": edge([]),
}
transform(
    "ComposeTransform",
    "parts",
    domain=MODERATE,
    codomain=image({"is between 0.5 and 0.9": (0.5, 0.9)}),
    parameters=lambda draw, dtype: {"parts": draw.pick("parts", _PARTS)},
)

_BASES = {f"is {name}": in_both(f"$d.{name}Transform()") for name in ("Exp", "Sigmoid")}
_BASES["is Affine"] = in_both(_AFFINE)
transform(
    "IndependentTransform",
    "base_transform, reinterpreted_batch_ndims",
    domain=MODERATE,
    codomain=image(INSIDE_UNIT),
    shapes=MATRICES,
    parameters=lambda draw, dtype: {
        "base_transform": draw.pick("base_transform", _BASES),
        "reinterpreted_batch_ndims": draw.pick("reinterpreted_batch_ndims", [1, 2, 0]),
    },
)


@case(
    PREFIX + "ReshapeTransform",
    "(in_shape, out_shape, query, x)",
    script="transform = $api(in_shape, out_shape)\nquery(transform, x)",
)
def reshape(draw: Draw) -> Call:
    dtype = draw.dtype("x", FLOATS)
    name = draw.pick("the query", {f"is {name}": name for name in QUERIES})
    source = draw.pick("in_shape", [(2, 6), (12,)])
    target = draw.pick("out_shape", [(4, 3), (12,), (2, 3, 2), invalid((5,))])
    batch = draw.pick("x.shape", {"has a batch axis": (2,), "is one event": ()}, "shape")
    x = draw.plain("x", dtype, batch + (target if "inverse" in name else source))
    return Call(in_shape=source, out_shape=target, query=QUERIES[name], x=x)


_STACKS = {
    "is exp, tanh and sigmoid": in_both(
        "[$d.ExpTransform(), $d.TanhTransform(), $d.SigmoidTransform()]"
    ),
    "has an affine transform": in_both(f"[$d.ExpTransform(), {_AFFINE}, $d.TanhTransform()]"),
}
transform(
    "StackTransform",
    "tseq, dim=0",
    "tseq, $rest",
    domain=MODERATE,
    codomain=image(INSIDE_UNIT),
    shapes={"is 2-d": (3, 3), "is 3-d": (3, 3, 3)},
    parameters=lambda draw, dtype: {
        "tseq": draw.pick("tseq", _STACKS),
        "dim": draw.pick("dim", [OMIT, 1, -1, invalid(4)]),
    },
)
port(
    PREFIX + "StackTransform",
    "paddle.distribution.StackTransform",
    call="transform = $api(tseq, $given(axis=dim))\nquery(transform, x)",
)


def _positive_definite(draw: Draw, dtype: str, shape: Shape) -> Tensor:
    factor = lower_triangle(draw, "x", shape)
    return Tensor(dtypes.rounded(factor @ factor.swapaxes(-1, -2), dtype), dtype)


@case(PREFIX + "PositiveDefiniteTransform", "(query, x)", script="query($api(), x)")
def positive_definite(draw: Draw) -> Call:
    shapes = {"is one matrix": (3, 3), "is a batch": (2, 4, 4)}
    call = applied(draw, MODERATE, _positive_definite, shapes, is_bijective=False)
    return call.judged_by(policy.ACCUMULATED)


recipe(
    PREFIX + "PositiveDefiniteTransform",
    "paddle",
    """
    def on_diagonal(x, function):  # diag_embed has no gradient.
        values = function(x.diagonal(0, -2, -1))
        return values.unsqueeze(-1) * paddle.eye(x.shape[-1], dtype=x.dtype)

    class PositiveDefiniteTransform(paddle.distribution.Transform):
        def _forward(self, x):
            factor = x.tril(-1) + on_diagonal(x, paddle.exp)
            return paddle.matmul(factor, factor, transpose_y=True)

        def _inverse(self, y):
            factor = paddle.linalg.cholesky(y)
            return factor.tril(-1) + on_diagonal(factor, paddle.log)

    query(PositiveDefiniteTransform(), x)
    """,
)


@case(
    PREFIX + "Transform",
    "(query, x)",
    script="""
    class Cube($api):
        domain = codomain = torch.distributions.constraints.positive
        bijective = True

        def _call(self, x):
            return x * x * x

        def _inverse(self, y):
            return y ** (1 / 3)

        def log_abs_det_jacobian(self, x, y):
            return (3 * x * x).log()

    query(Cube(), x)
    """,
)
def base_class(draw: Draw) -> Call:
    return applied(draw, between(ABOVE_ZERO), between(ABOVE_ZERO))


# A subclass overrides the methods that Paddle's page for the class names.
port(
    PREFIX + "Transform",
    "paddle.distribution.Transform",
    call="""
    class Cube($api):
        def _forward(self, x):
            return x * x * x

        def _inverse(self, y):
            return y ** (1 / 3)

        def _forward_log_det_jacobian(self, x):
            return (3 * x * x).log()

    query(Cube(), x)
    """,
)
