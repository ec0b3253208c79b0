"""Products of two vectors, matrices or tensors."""

from collections.abc import Mapping
from typing import Any

from opdiff.declare import (
    OMIT,
    SHAPES,
    Call,
    Draw,
    Tensor,
    case,
    dtypes,
    edge,
    invalid,
    port,
    recipe,
)

from .operands import INEXACT, NUMBERS, PRODUCT, SECOND, SUMMED, Axes, first, layout, second

Layouts = str | Mapping[str, Any]


def product(apis: str | tuple[str, ...], other: str, left: Layouts, right: Layouts) -> None:
    """A product of `input` and `other`, which torch wants in one dtype."""

    @case(apis, f"(input, {other})", policy=PRODUCT)
    def generate(draw: Draw) -> Call:
        ours, theirs = layout(draw, "input", left), layout(draw, other, right)
        axes = Axes(draw, "input", ours + theirs, is_product=True)
        x = first(draw, "input", axes(ours))
        return Call(input=x, **{other: second(draw, other, x.dtype, axes(theirs))})


product(
    ("torch.matmul", "torch.linalg.matmul"),
    "other",
    {
        "is a matrix": "mk",
        "is a vector": "k",
        "is 3-d": "bmk",
        "is 4-d": "cbmk",
        "is 4-d with a batch axis to broadcast": "c1mk",
        "is 0-d": invalid(""),
    },
    {
        "is a matrix": "kn",
        "is a vector": "k",
        "is 3-d": "bkn",
        "is 4-d": "cbkn",
        "is 3-d with a batch axis to broadcast": "1kn",
        "is 5-d": "b11kn",
        "has another inner size": invalid("xn"),
        "has an inner size of 1 that would broadcast": invalid("1n"),
    },
)
product(
    "torch.mm",
    "mat2",
    {"is a matrix": "mk", "is a vector": invalid("k"), "is 3-d": invalid("bmk")},
    {"is a matrix": "kn", "is a vector": invalid("k"), "has another inner size": invalid("xn")},
)
product(
    "torch.bmm",
    "mat2",
    {"is 3-d": "bmk", "is a matrix": invalid("mk"), "is 4-d": invalid("cbmk")},
    {
        "is 3-d": "bkn",
        "is a matrix": invalid("kn"),
        "has a batch of one": invalid("1kn"),
        "has another batch size": invalid("xkn"),
        "has another inner size": invalid("bxn"),
    },
)
product(
    "torch.mv",
    "vec",
    {"is a matrix": "mk", "is 3-d": invalid("bmk")},
    {"is a vector": "k", "is a column": invalid("k1"), "has another length": invalid("x")},
)
recipe("torch.mv", "paddle", "paddle.mv(input, vec)")

VECTOR = {"is a vector": "k", "is a matrix": invalid("mk"), "is 0-d": invalid("")}
SAME_VECTOR = {"is a vector": "k", "has another length": invalid("x"), "has length 1": invalid("1")}
product("torch.dot", "tensor", VECTOR, SAME_VECTOR)
port("torch.dot", "mindspore.ops.tensor_dot", call="$api(input, tensor, axes=1)")
product("torch.vdot", "other", VECTOR, SAME_VECTOR)

product(
    "torch.inner",
    "other",
    {"is a matrix": "mk", "is a vector": "k", "is 3-d": "bmk", "is 0-d": edge("")},
    {
        "is a matrix": "nk",
        "is a vector": "k",
        "is 3-d": "cnk",
        "is 0-d": edge(""),
        "has another inner size": invalid("nx"),
    },
)


@case(("torch.outer", "torch.ger"), "(input, vec2)")
def outer(draw: Draw) -> Call:
    ours = layout(draw, "input", {"is a vector": "m", "is a matrix": invalid("bm")})
    theirs = layout(draw, "vec2", {"is a vector": "n", "is 0-d": invalid("")})
    axes = Axes(draw, "input", "mn")
    x = draw.tensor("input", shape=axes(ours))
    return Call(input=x, vec2=second(draw, "vec2", draw.partner_dtype("vec2", x), axes(theirs)))


@case("torch.kron", "(input, other)")
def kron(draw: Draw) -> Call:
    """Both are contiguous, since torch's own kron fails on mixed layouts."""
    dtype = draw.dtype("input")
    x = Tensor(draw.array("input", dtype, draw.shape("input")), dtype)
    menu = {
        "is 2-d": (2, 5),
        "is 1-d": (3,),
        "is 3-d": (3, 1, 2),
        "is 0-d": edge(()),
        "is empty": edge((0, 2)),
    }
    dtype = draw.partner_dtype("other", x)
    other = draw.array("other", dtype, draw.shape("other", menu), SECOND)
    return Call(input=x, other=Tensor(other, dtype))


@case("torch.linalg.vecdot", "(x, y, dim=-1)", policy=PRODUCT)
def vecdot(draw: Draw) -> Call:
    x = draw.tensor("x", dtype=INEXACT, shape=SHAPES, values=SUMMED)
    shape = draw.broadcast("y", x.shape)
    # torch documents broadcasting, but of two vectors it takes torch.vdot, which has none.
    y = second(draw, "y", x.dtype, x.shape if x.ndim == len(shape) == 1 else shape)
    return Call(x=x, y=y, dim=draw.axis("dim", max(x.ndim, y.ndim), optional=True))


def cross(draw: Draw, defaults_to_last: bool) -> Call:
    """Without `dim`, torch.cross takes the first axis of size 3, and linalg.cross the last axis."""
    menu = {
        "has size 3 on its last axis": (2, 3),
        "is a vector": (3,),
        "has size 3 on both axes": (3, 3),
        "has size 3 on its first axis": (3, 4),
        "has size 3 on its middle axis": (2, 3, 4),
        "has size 3 on its first and last axes": (3, 2, 3),
        "has a long axis": (131, 3),
        "is empty": edge((0, 3)),
        "has size 2 on its last axis": invalid((4, 2)),
    }
    x = first(draw, "input", draw.pick("input.shape", menu, "shape"))
    threes = [axis for axis, size in enumerate(x.shape) if size == 3] or [x.ndim - 1]
    dims: dict[str, Any] = {
        "is left out": OMIT,
        "is the first axis of size 3": threes[0],
        "is the last axis of size 3, counted from the end": threes[-1] - x.ndim,
        "is out of range": invalid(x.ndim),
    }
    if not defaults_to_last:
        dims["is None"] = None
    others = {
        "has the same shape": x.shape,
        "has size 1 on the other axes": tuple(size if size == 3 else 1 for size in x.shape),
        "has more axes": invalid((2, *x.shape)),
    }
    other = second(draw, "other", x.dtype, draw.pick("other.shape", others, "shape"))
    return Call(input=x, other=other, dim=draw.pick("dim", dims))


case("torch.cross", "(input, other, dim=None)", policy=PRODUCT)(lambda draw: cross(draw, False))
case("torch.linalg.cross", "(input, other, dim=-1)", policy=PRODUCT)(lambda draw: cross(draw, True))


@case("torch.trace", "(input)")
def trace(draw: Draw) -> Call:
    menu = {
        "is wide": (3, 4),
        "is square": (3, 3),
        "is tall": (5, 2),
        "is 1x1": (1, 1),
        "is large": (33, 33),
        "is empty": edge((0, 3)),
        "is 1-d": invalid((4,)),
        "is 3-d": invalid((2, 3, 4)),
    }
    return Call(input=first(draw, "input", draw.shape("input", menu), NUMBERS))


def powers(draw: Draw, shapes: Mapping[str, Any], least: int) -> dict[str, Any]:
    x = draw.tensor(
        "x",
        dtype=("float32", "float64", *dtypes.INTEGERS, *dtypes.COMPLEX),
        shape=shapes,
        values=SUMMED,
    )
    fewer = [n if n >= least else invalid(n) for n in (1, 0)]
    return {"x": x, "N": draw.pick("N", [OMIT, 3, 6, None, *fewer, invalid(-1)])}


POINTS = {"is 1-d": (4,), "has one element": (1,), "is empty": edge((0,)), "is 0-d": invalid(())}


@case("torch.vander", "(x, N=None, increasing=False)", synonyms={"N": "n"})
def vander(draw: Draw) -> Call:
    arguments = powers(draw, {**POINTS, "is 2-d": invalid((2, 4))}, least=0)
    return Call(**arguments, increasing=draw.flag("increasing"))


@case("torch.linalg.vander", "(x, N=None)", synonyms={"N": "n"})
def increasing_vander(draw: Draw) -> Call:
    return Call(**powers(draw, {**POINTS, "is 2-d": (2, 4)}, least=2))
