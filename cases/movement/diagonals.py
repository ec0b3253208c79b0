"""Diagonals and triangles: reading them, building from them, writing into them."""

from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Shape, case, edge, invalid, policy, shapes

from .arguments import MASKED, MATRICES, PARTNER_SPAN, numbers, two_axes

SHORT = {
    "is 1-d": (5,),
    "is 2-d": (3, 4),
    "is 3-d": (2, 3, 4),
    "has one element": (1,),
    "has a size-1 axis": (3, 1),
    "is empty on its first axis": edge((0, 3)),
    "is empty on its last axis": edge((3, 0)),
}
"""For operations whose result has the square of a length."""


def offset(draw: Draw, name: str = "offset") -> Any:
    """7 is beyond the corner of most matrices here."""
    return draw.pick(name, [OMIT, 0, 1, -1, 2, -2, edge(7), edge(-7)])


def triangle(api: str) -> None:
    @case(api, "(input, diagonal=0)", policy=policy.EXACT, synonyms={"diagonal": "k"})
    def generate(draw: Draw) -> Call:
        x = draw.tensor("input", shape=MATRICES, values=MASKED, signed=False)
        return Call(input=x, diagonal=offset(draw, "diagonal"))


triangle("torch.tril")
triangle("torch.triu")


@case("torch.diag", "(input, diagonal=0)", policy=policy.EXACT, synonyms={"diagonal": "k"})
def diag(draw: Draw) -> Call:
    menu = {
        "is 1-d": (5,),
        **shapes(2),
        "is taller than wide": (5, 2),
        "is 1-d with one element": (1,),
        "is 1-d and empty": edge((0,)),
        "is 0-d": invalid(()),
        "is 3-d": invalid((2, 3, 4)),
    }
    x = draw.tensor("input", shape=menu, values=MASKED, signed=False)
    return Call(input=x, diagonal=offset(draw, "diagonal"))


@case("torch.diagflat", "(input, offset=0)", policy=policy.EXACT, synonyms={"offset": "k"})
def diagflat(draw: Draw) -> Call:
    menu = {"is 2-d": (3, 4), **SHORT, "is 0-d": edge(())}
    x = draw.tensor("input", shape=menu, values=MASKED, signed=False)
    return Call(input=x, offset=offset(draw))


@case("torch.diag_embed", "(input, offset=0, dim1=-2, dim2=-1)", policy=policy.EXACT)
def diag_embed(draw: Draw) -> Call:
    x = draw.tensor("input", shape={"is 2-d": (3, 4), **SHORT}, values=MASKED, signed=False)
    return Call(input=x, offset=offset(draw), **two_axes(draw, x.ndim + 1, (-2, -1)))


def diagonal(api: str, first: str, defaults: tuple[int, int]) -> None:
    signature = f"({first}, offset=0, dim1={defaults[0]}, dim2={defaults[1]})"

    @case(api, signature, policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.tensor(first, shape=MATRICES, values=MASKED, signed=False)
        return Call(**{first: x}, offset=offset(draw), **two_axes(draw, x.ndim, defaults))


diagonal("torch.diagonal", "input", (0, 1))
diagonal("torch.linalg.diagonal", "A", (-2, -1))


def diagonal_shape(shape: Shape, offset: Any, dim1: Any, dim2: Any) -> Shape:
    given = {"offset": offset, "axis1": dim1, "axis2": dim2}
    try:
        return np.empty(shape).diagonal(**{n: v for n, v in given.items() if v is not OMIT}).shape
    except ValueError:  # The axes are invalid, so any shape will do.
        return (1,)


@case("torch.diagonal_scatter", "(input, src, offset=0, dim1=0, dim2=1)", policy=policy.EXACT)
def diagonal_scatter(draw: Draw) -> Call:
    x = draw.tensor("input", shape=MATRICES, values=MASKED, signed=False)
    where = {"offset": offset(draw), **two_axes(draw, x.ndim, (0, 1))}
    shape = diagonal_shape(x.shape, **where)
    menu = {"fits the diagonal": shape, "has one element": invalid((1,))}
    shape = draw.pick("src.shape", menu, "shape")
    src = draw.plain("src", draw.partner_dtype("src", x), shape, PARTNER_SPAN)
    return Call(input=x, src=src, **where)


@case("torch.Tensor.fill_diagonal_", "(input, fill_value, wrap=False)", policy=policy.EXACT)
def fill_diagonal(draw: Draw) -> Call:
    menu = {
        **shapes(2),
        "is taller than wide": (7, 3),
        "is a column": (4, 1),
        "is a cube": (3, 3, 3),
        "is 3-d with unequal axes": invalid((2, 3, 4)),
        "is 1-d": invalid((5,)),
    }
    x = draw.moved("input", shape=menu)
    value = draw.pick("fill_value", numbers(x.dtype))
    return Call(input=x, fill_value=value, wrap=draw.flag("wrap"))
