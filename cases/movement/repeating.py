"""Repeating elements: broadcasting, tiling and interleaving."""

from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    edge,
    invalid,
    policy,
    port,
)

from .arguments import length_along, written

STRETCHABLE = {
    "has a size-1 axis": (3, 1, 4),
    "is a column": (3, 1),
    "is a row": (1, 4),
    "is 1-d": (5,),
    "has no size-1 axis": (3, 4),
    "has two size-1 axes": (2, 1, 1, 5),
    "has one element": (1, 1),
    "has a long axis": (1, 131),
    "is 0-d": (),
    "is empty": edge((0, 1)),
}


def grown(shape: Shape, size: int) -> Shape:
    return tuple(size if n == 1 else n for n in shape)


def broadcasts(shape: Shape) -> dict[str, Any]:
    """The shapes that `shape` can be broadcast to, and some that it cannot."""
    menu = {
        "grows the size-1 axes": grown(shape, 2),
        "adds axes": (2, 1, *grown(shape, 3)),
        "is unchanged": shape,
        "makes the size-1 axes empty": edge(grown(shape, 0)),
        "adds an empty axis": edge((0, *shape)),
    }
    if shape:
        menu["doubles every axis"] = invalid(tuple(2 * n for n in shape))
        menu["has fewer axes"] = invalid(shape[1:])
        menu["is all ones"] = invalid((1,) * len(shape))
    return menu


def expanding(api: str, spread: bool = False) -> None:
    @case(api, "(input, size)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.moved("input", shape=STRETCHABLE)
        kept = tuple(2 if n == 1 else -1 for n in x.shape)
        menu = broadcasts(x.shape) | {
            "keeps the other axes by -1": kept,
            "adds an axis before -1": (2, *(-1,) * x.ndim),
            "has -1 for a new axis": invalid((-1, *x.shape)),
        }
        return Call(input=x, size=written(draw, "size", draw.pick("size", menu), spread))


expanding("torch.broadcast_to")
expanding("torch.Tensor.expand", spread=True)


@case("torch.Tensor.expand_as", "(input, other)", policy=policy.EXACT)
def expand_as(draw: Draw) -> Call:
    x = draw.moved("input", shape=STRETCHABLE)
    shape = draw.pick("other.shape", broadcasts(x.shape), "shape")
    return Call(input=x, other=draw.plain("other", draw.partner_dtype("other", x), shape))


def tiling(api: str, name: str, spread: bool = False, pads: bool = True) -> None:
    """With `pads`, torch takes fewer counts than the tensor has axes."""

    @case(api, f"(input, {name})", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.moved("input")
        counts = (2, 1, 2, 3)[4 - x.ndim :]
        menu = {
            "has one count for each axis": counts,
            "has more counts than axes": (2, *counts),
            "is all ones": (1,) * x.ndim,
            "repeats only the first axis": (3, *(1,) * (x.ndim - 1)),
            "has a 0": edge((0, *counts[1:])),
            "has a negative count": invalid((-1, *counts[1:])),
        }
        if x.ndim > 1:
            menu["has fewer counts than axes"] = counts[1:] if pads else invalid(counts[1:])
        return Call(input=x, **{name: written(draw, name, draw.pick(name, menu), spread)})


tiling("torch.tile", "dims")
tiling("torch.Tensor.tile", "dims", spread=True)
tiling("torch.Tensor.repeat", "repeats", spread=True, pads=False)
port(
    "torch.Tensor.repeat",
    "mindspore.Tensor.tile",
    fix="input.tile(tuple(np.ravel(repeats).tolist()))",
)


@case(
    "torch.repeat_interleave", "(input, repeats, dim=None, output_size=None)", policy=policy.EXACT
)
def repeat_interleave(draw: Draw) -> Call:
    x = draw.moved("input")
    dim = draw.axis("dim", x.ndim, optional=True) if x.ndim else OMIT
    length = x.data.size if dim is OMIT else length_along(x, dim)
    each = draw.integers("repeats", (length,), 3)
    menu = {
        "is 2": 2,
        "is 1": 1,
        "is 0": edge(0),
        "has one count for each element": each + 1,
        "has counts of 0": each,
        "is a tensor of one count": np.array([3]),
        "is a 0-d tensor": np.array(3),
        "is negative": invalid(-1),
        "has negative counts": invalid(each - 1),
        "has too many counts": invalid(np.ones(length + 2, "int64")),
    }
    repeats = draw.pick("repeats", menu)
    total = int(np.sum(repeats)) * (length if np.size(repeats) == 1 else 1)
    if isinstance(repeats, np.ndarray):
        dtype = draw.dtype("repeats", ("int64", "int32"))
        repeats = Tensor(repeats.astype(dtype), dtype)
    sizes = {"is left out": OMIT, "is right": total, "is too large": invalid(total + 1)}
    return Call(input=x, repeats=repeats, dim=dim, output_size=draw.pick("output_size", sizes))
