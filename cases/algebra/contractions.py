"""Products over any axes or of many operands: einsum, tensordot and matrix chains."""

from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Spread,
    Tensor,
    alone,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    recipe,
)

from .operands import PRODUCT, WITH_NAN, Axes, first, layout, second

# Each has the equation and, where its letters do not say them, the operands' axes.
EQUATIONS: dict[str, Any] = {
    "is a matrix product": ("mk,kn->mn",),
    "is a batched product": ("bmk,bkn->bmn",),
    "gives attention scores": ("bcmk,bcnk->bcmn",),
    "permutes the axes of a product": ("bmck,nkb->cnbm",),
    "sums over two axes": ("bmk,bkn->mn",),
    "is a dot product": ("k,k->",),
    "is an outer product": ("m,n->mn",),
    "is an elementwise product": ("mk,mk->mk",),
    "sums an axis that one operand has": ("mk,kn->m",),
    "transposes": ("bmk->kbm",),
    "sums one axis": ("mk->m",),
    "sums all axes": ("mk->",),
    "takes a diagonal": ("bmm->bm",),
    "takes a trace": ("kk",),
    "repeats a letter in one of two operands": ("kk,kn->n",),
    "has three operands": ("bk,mkn,bn->bm",),
    "has no arrow": ("nk,km",),
    "has no arrow and one operand": ("nk",),
    "has no arrow and capital letters": ("ak,kB", "mk,kn"),
    "has capital letters": ("aA,AB->aB", "mk,kn"),
    "has spaces": ("m k, k n -> m n", "mk,kn"),
    "has a leading ellipsis": ("...mk,...kn->...mn", "cbmk,cbkn"),
    "has an ellipsis in the middle": ("m...k,kn->n...m", "mbck,kn"),
    "has an ellipsis for no axes": ("...mk,...kn->...mn", "mk,kn"),
    "has ellipses that broadcast": ("...mk,...kn->...mn", "c1mk,bkn"),
    "has an ellipsis and no arrow": ("k...,k", "kbm,k"),
    "sums over an ellipsis": ("...k->k", "bmk"),
    "broadcasts a letter of size 1": ("bmk,bkn->bmn", "bmk,1kn"),
    "broadcasts a summed letter of size 1": ("mk,kn->mn", "mk,1n"),
    "has a 0-d operand": edge(("mk,->mk",)),
    "gives a letter two sizes": invalid(("mk,kn->mn", "mk,xn")),
    "has too few letters": invalid(("k,kn->n", "mk,kn")),
    "repeats a letter of the result": invalid(("mk,kn->mm",)),
    "has an unknown letter in the result": invalid(("mk,kn->mb",)),
}


def chain(draw: Draw, name: str, layouts: list[str], empty: bool = True) -> list[Tensor]:
    """No infinity: whether it turns into NaN depends on the order of the contractions."""
    axes = Axes(draw, name, "".join(layouts), empty)
    head = first(draw, name, axes(layouts[0]), values=WITH_NAN)
    rest = [
        draw.plain(f"{name}{at}", head.dtype, axes(letters))
        for at, letters in enumerate(layouts[1:], 1)
    ]
    if head.data.dtype.kind == "c":
        turned = [x.data + 0.5j * np.flip(x.data) for x in rest]
        rest = [Tensor(dtypes.rounded(data, head.dtype), head.dtype) for data in turned]
    return [head, *rest]


@case("torch.einsum", "(equation, operands)", policy=PRODUCT)
def einsum(draw: Draw) -> Call:
    equation, *given = draw.pick("equation", EQUATIONS)
    layouts = (given[0] if given else equation.partition("->")[0]).split(",")
    # torch plans three operands with opt_einsum, where installed, which fails on an empty one.
    operands = chain(draw, "operands", layouts, empty=len(layouts) < 3)
    forms = {"is passed one by one": "spread", "is a list": alone("list")}
    if equation == "mk,kn->mn":
        forms["is in the sublist format"] = alone("sublists")
    match draw.pick("operands", forms):
        case "list":
            return Call(equation=equation, operands=operands)
        case "sublists":
            return Call(
                equation=operands[0], operands=Spread(([0, 1], operands[1], [1, 2], [0, 2]))
            )
    return Call(equation=equation, operands=Spread(tuple(operands)))


CONTRACTED: dict[str, Any] = {
    "is left out": (OMIT, "mbk", "bkn"),
    "is 1": (1, "bmk", "kn"),
    "is 0": (0, "mk", "n"),
    "is the rank of both": (2, "mk", "mk"),
    "is two lists of one axis": ([[0], [1]], "km", "nk"),
    "is two lists of two axes": ([[2, 0], [0, 1]], "bmk", "kbn"),
    "is two tuples": (((1, 2), (2, 0)), "mbk", "knb"),
    "has negative axes": ([[-1], [-2]], "bmk", "ckn"),
    "is two empty lists": edge(([[], []], "mk", "n")),
    "is a tensor": (Tensor(np.array([[0], [1]], "int64"), "int64"), "km", "nk"),
    "pairs an axis with one of size 1": (1, "mk", "1n"),
    "pairs axes of different sizes": invalid((1, "mk", "xn")),
    "is lists of different lengths": invalid(([[0, 1], [0]], "kk", "kk")),
    "is above the rank": invalid((3, "mk", "kn")),
    "is negative": invalid((-1, "mk", "kn")),
}


@case("torch.tensordot", "(a, b, dims=2)", policy=PRODUCT)
def tensordot(draw: Draw) -> Call:
    dims, ours, theirs = draw.pick("dims", CONTRACTED)
    axes = Axes(draw, "a", ours + theirs)
    a = first(draw, "a", axes(ours), values=WITH_NAN)
    return Call(a=a, b=second(draw, "b", a.dtype, axes(theirs), (fills.DISTINCT,)), dims=dims)


CHAINS = {
    "has three matrices": "mk,kn,nb",
    "has two matrices": "mk,kn",
    "has five matrices": "mk,kn,nb,bc,cm",
    "has sizes that do not fit": invalid("mk,xn,nb"),
    "has a 3-d tensor": invalid("bmk,kn"),
}


@case("torch.linalg.multi_dot", "(tensors)", policy=PRODUCT)
def multi_dot(draw: Draw) -> Call:
    menu = {
        **CHAINS,
        "starts with a vector": "k,kn,nb",
        "ends with a vector": "mk,kn,n",
        "starts and ends with a vector": "k,kn,n",
        "has two vectors": "k,k",
        "has a vector in the middle": invalid("mk,k,mn"),
        "has one matrix": invalid("mk"),
    }
    return Call(tensors=chain(draw, "tensors", layout(draw, "tensors", menu).split(",")))


@case("torch.chain_matmul", "(matrices)", policy=PRODUCT)
def chain_matmul(draw: Draw) -> Call:
    layouts = layout(draw, "matrices", {**CHAINS, "has one matrix": "mk"}).split(",")
    return Call(matrices=Spread(tuple(chain(draw, "matrices", layouts))))


recipe(
    "torch.chain_matmul",
    "paddle",
    """
    chain = matrices if isinstance(matrices, tuple) else (matrices,)
    paddle.linalg.multi_dot(list(chain)) if len(chain) > 1 else chain[0].clone()
    """,
)
