"""Norms of vectors and matrices, and distances."""

import math
from collections.abc import Mapping
from typing import Any

from opdiff.declare import (
    OMIT,
    REAL_SIZES,
    SHAPES,
    Call,
    Draw,
    DType,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    shapes,
)

from .matrices import LAPACK
from .operands import INEXACT, SECOND, WITH_NAN, Axes, layout

INF = math.inf
VECTOR_ORDERS = (2, 1, INF, -INF, 0, 3, 0.5, -1, -2)
MATRIX_ORDERS = ("fro", "nuc", 1, -1, 2, -2, INF, -INF)
MATRICES = shapes(2, 3, 4)
VECTORS = {**SHAPES, **REAL_SIZES}
SYNONYMS = {"p": "ord", "ord": "p"}


def accumulator(draw: Draw, x: Tensor) -> Any:
    """torch takes no `dtype=` that is narrower than the input's."""
    widest = "complex128" if x.dtype in dtypes.COMPLEX else "float64"
    menu = {"is left out": OMIT, "is the input's": DType(x.dtype), "is the widest": DType(widest)}
    return draw.pick("dtype", menu, "dtype")


def operand(draw: Draw, menu: Mapping[str, Any], order: Any = None) -> Tensor:
    """`order` is given for a matrix norm, as some of those need singular values."""
    if order not in ("nuc", 2, -2):
        return draw.tensor("input", dtype=INEXACT, shape=menu)
    # The least singular value of a singular matrix is nothing but rounding.
    values = (fills.DISTINCT, fills.SMALL) if order == -2 else fills.FINITE
    return draw.tensor("input", dtype=LAPACK, shape=menu, values=values)


def vector_axes(draw: Draw, x: Tensor) -> Any:
    menu: dict[str, Any] = {"is left out": OMIT, "is -1": -1, "is 0": 0, "is None": None}
    menu["is a list of one axis"] = [-1]
    if x.ndim > 1:
        menu |= {"is 1": 1, "is (0, -1)": (0, -1)}
    if x.ndim > 2:
        menu["is three axes"] = (0, 1, 2)
    menu |= {"is out of range": invalid(x.ndim + 1), "repeats an axis": invalid((0, 0))}
    return draw.pick("dim", menu)


def matrix_axes(draw: Draw, optional: bool) -> Any:
    pairs = [(-2, -1), (0, 1), (1, 0), [-1, 0], invalid((0, 0))]
    return draw.pick("dim", [OMIT] * optional + pairs)


def norm_call(draw: Draw, x: Tensor, dim: Any, **order: Any) -> Call:
    return Call(input=x, **order, dim=dim, keepdim=draw.flag("keepdim"), dtype=accumulator(draw, x))


@case("torch.norm", "(input, p='fro', dim=None, keepdim=False, dtype=None)", synonyms=SYNONYMS)
def norm(draw: Draw) -> Call:
    """A number is the order of a vector norm here, over however many axes."""
    p = draw.pick("p", [OMIT, *VECTOR_ORDERS, "fro", "nuc", None, invalid("max")])
    if p == "nuc":
        x = operand(draw, MATRICES, p)
        return norm_call(draw, x, matrix_axes(draw, x.ndim == 2), p=p)
    x = operand(draw, VECTORS)
    return norm_call(draw, x, vector_axes(draw, x), p=p)


@case(
    "torch.linalg.vector_norm",
    "(input, ord=2, dim=None, keepdim=False, dtype=None)",
    synonyms=SYNONYMS,
)
def vector_norm(draw: Draw) -> Call:
    x = operand(draw, VECTORS)
    return norm_call(draw, x, vector_axes(draw, x), ord=draw.pick("ord", [OMIT, *VECTOR_ORDERS]))


@case(
    "torch.linalg.matrix_norm",
    "(input, ord='fro', dim=(-2, -1), keepdim=False, dtype=None)",
    synonyms=SYNONYMS,
)
def matrix_norm(draw: Draw) -> Call:
    order = draw.pick("ord", [OMIT, *MATRIX_ORDERS, invalid(3), invalid(0)])
    x = operand(draw, {**MATRICES, "is 1-d": invalid((5,))}, order)
    return norm_call(draw, x, matrix_axes(draw, optional=True), ord=order)


@case(
    "torch.linalg.norm", "(input, ord=None, dim=None, keepdim=False, dtype=None)", synonyms=SYNONYMS
)
def linalg_norm(draw: Draw) -> Call:
    """A matrix norm over two axes, and a vector norm over one."""
    order = draw.pick("ord", [OMIT, *VECTOR_ORDERS, "fro", "nuc"])
    one = {"is -1": -1, "is 0": 0, "is a list of one axis": [-1]}
    two = {"is (-2, -1)": (-2, -1), "is (1, 0)": (1, 0), "is [0, -1]": [0, -1]}
    menu: dict[str, Any] = {"is left out": OMIT}
    menu |= {} if isinstance(order, str) else one
    menu |= two if order in (OMIT, *MATRIX_ORDERS) else {}
    dim = draw.pick("dim", {**menu, "is out of range": invalid(5)})
    if dim in two.values():
        x = operand(draw, MATRICES, order)
    elif dim is not OMIT or order is OMIT:
        x = operand(draw, VECTORS)
    else:
        ranks = (2,) if isinstance(order, str) else (1, 2) if order in MATRIX_ORDERS else (1,)
        x = operand(draw, {**shapes(*ranks), "is 3-d": invalid((2, 3, 4))}, order)
    return norm_call(draw, x, dim, ord=order)


@case("torch.renorm", "(input, p, dim, maxnorm)")
def renorm(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=INEXACT, shape={**MATRICES, "is 1-d": invalid((5,))})
    return Call(
        input=x,
        p=draw.pick("p", [2, 1, 3.0, 0.5, INF, invalid(0), invalid(-1)]),
        dim=draw.axis("dim", x.ndim),
        maxnorm=draw.pick("maxnorm", [3.0, 1, 1e-3, 1000.0, edge(0.0), invalid(-1.0)]),
    )


@case("torch.dist", "(input, other, p=2)")
def dist(draw: Draw) -> Call:
    x = draw.tensor("input", dtype=INEXACT)
    same = draw.pick("other", {"differs from input": False, "equals input": True})
    other = x if same else draw.operand("other", x, scalars=False, values=SECOND)
    return Call(input=x, other=other, p=draw.pick("p", [OMIT, *VECTOR_ORDERS]))


DISTANCES = policy.Policy(
    "squared distances",
    "torch may take a Euclidean distance from x.x + y.y - 2 x.y, whose rounding is that of the"
    " largest square. So squares are compared, at that scale.",
    shared_scale=True,
)
MODES = (
    "use_mm_for_euclid_dist_if_necessary",
    "use_mm_for_euclid_dist",
    "donot_use_mm_for_euclid_dist",
)


@case(
    "torch.cdist",
    f"(x1, x2, p=2.0, compute_mode={MODES[0]!r})",
    policy=DISTANCES,
    view="result * abs(result) if p == 2 else result",
)
def cdist(draw: Draw) -> Call:
    ours = {"is 2-d": "mk", "is 3-d": "bmk", "is 4-d": "cbmk", "is 1-d": invalid("k")}
    theirs = {
        "has the same batch axes": "...nk",
        "has no batch axes": "nk",
        "has a batch of one": "1nk",
        "has another number of features": invalid("...nx"),
    }
    letters = layout(draw, "x1", ours)
    axes = Axes(draw, "x1", f"{letters}n")
    dtype = draw.dtype("x1", ("float32", "float64"))
    same = draw.pick("x2", {"differs from x1": False, "equals x1": True})
    # Among points that are all close together, that formula is nothing but rounding.
    values = (fills.DISTINCT, fills.HALVES) if same else WITH_NAN
    x1 = draw.tensor("x1", dtype=dtype, shape=axes(letters), values=values)
    x2 = x1
    if not same:
        shape = axes(layout(draw, "x2", theirs).replace("...", letters[:-2]))
        x2 = draw.tensor("x2", dtype=dtype, shape=shape, values=SECOND)
    return Call(
        x1=x1,
        x2=x2,
        p=draw.pick("p", [OMIT, 2.0, 1.0, 0.0, 0.5, 3.0, 1, INF, invalid(-1.0)]),
        compute_mode=draw.pick("compute_mode", [OMIT, *MODES, invalid("fast")]),
    )
