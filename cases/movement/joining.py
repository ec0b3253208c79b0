"""Operations on several tensors: joining them, or bringing them to one shape."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Spread,
    Tensor,
    alone,
    case,
    edge,
    invalid,
    policy,
    shapes,
)

from .arguments import PARTNER_SPAN, WITH_AXES, length_along, resized

VECTORS = {
    "is 1-d": (3,),
    "has one element": (1,),
    "has a long axis": (101,),
    "is empty": edge((0,)),
    "is 2-d": invalid((2, 3)),
}
SECOND_VECTOR = {"is of another length": (4,), "has 3 elements": (3,), "has one element": (1,)}


def companions(
    draw: Draw, first: Tensor, shape: Shape, many: bool = False, promotes: bool = True
) -> list[Tensor]:
    """`first` and further tensors of this shape."""
    counts: dict[str, Any] = {"has 2 items": 2, "has 3 items": 3, "has 1 item": 1}
    count = draw.pick("tensors.count", counts | ({"has 12 items": alone(12)} if many else {}))
    dtype = first.dtype
    if count > 1 and promotes:
        dtype = draw.partner_dtype("second tensor", first)
    elif count > 1:
        other = invalid("float32" if dtype == "int64" else "int64")
        menu = {"has the same dtype": dtype, "has another dtype": other}
        dtype = draw.pick("second tensor.dtype", menu, "dtype")
    others = [draw.plain(f"tensors{at}", dtype, shape, PARTNER_SPAN) for at in range(1, count)]
    return [first, *others]


def several(draw: Draw, first: Tensor, shape: Shape) -> Any:
    """`first` and its companions in a list or tuple."""
    items = companions(draw, first, shape, many=True)
    forms = {"is a list": items, "is a tuple": tuple(items), "is an empty list": invalid([])}
    return draw.pick("tensors", forms)


def separately(draw: Draw, items: list[Tensor], or_list: bool = False) -> Any:
    """The arguments of a function that takes `*tensors`."""
    spread = Spread(tuple(items))
    if not or_list:
        return spread
    return draw.pick("tensors", {"is given as separate arguments": spread, "is a list": items})


def joinable(first: Tensor, dim: Any) -> dict[str, Any]:
    """The shapes of a tensor to be joined to `first` along an axis that it has."""
    menu = {
        "is longer along dim": resized(first.shape, dim, length_along(first, dim) + 1),
        "has the same shape": first.shape,
        "is empty along dim": edge(resized(first.shape, dim, 0)),
        "has another rank": invalid((2, *first.shape)),
    }
    if first.ndim > 1:
        menu["differs on every axis"] = invalid(tuple(n + 1 for n in first.shape))
    return menu


@case(
    ("torch.cat", "torch.concat", "torch.concatenate"),
    "(tensors, dim=0)",
    policy=policy.EXACT,
    constants={"axis": "It is another name for dim."},
)
def cat(draw: Draw) -> Call:
    first = draw.moved("first tensor", shape={**WITH_AXES, "is 0-d": invalid(())})
    dim = draw.axis("dim", first.ndim, optional=True)
    # Caches often start as torch.tensor([]), which joins a tensor of any rank.
    menu = {**joinable(first, dim), "has shape (0,)": edge((0,))}
    shape = draw.pick("second tensor.shape", menu, "shape")
    return Call(tensors=several(draw, first, shape), dim=dim)


@case("torch.stack", "(tensors, dim=0)", policy=policy.EXACT)
def stack(draw: Draw) -> Call:
    first = draw.moved("first tensor")
    menu = {"has the same shape": first.shape, "has another rank": invalid((2, *first.shape))}
    if first.ndim:
        menu["has size 1 on the last axis"] = invalid((*first.shape[:-1], 1))
    shape = draw.pick("second tensor.shape", menu, "shape")
    dim = draw.axis("dim", first.ndim + 1, optional=True)
    return Call(tensors=several(draw, first, shape), dim=dim)


def stacking(*apis: str, dim: int, vector_dim: int | None = None) -> None:
    """Joins along `dim`, after adding axes to tensors that lack it, or vectors along their own."""

    @case(apis, "(tensors)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        first = draw.moved("first tensor")
        along = vector_dim if first.ndim == 1 else dim
        menu: dict[str, Any] = {"has the same shape": first.shape}
        if along is not None and along < first.ndim:
            menu = joinable(first, along)
        if first.ndim == 2 and dim < 2:
            menu["is 1-d"] = (first.shape[1 - dim],)
        shape = draw.pick("second tensor.shape", menu, "shape")
        return Call(tensors=several(draw, first, shape))


stacking("torch.vstack", "torch.row_stack", dim=0)
stacking("torch.hstack", dim=1, vector_dim=0)
stacking("torch.column_stack", dim=1)
stacking("torch.dstack", dim=2)


def at_least(api: str) -> None:
    @case(api, "(tensors)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        first = draw.moved("first tensor")
        others = {"comes alone": None, "has a 0-d companion": (), "has a 1-d companion": (4,)}
        shape = draw.pick("first tensor.company", others)
        if shape is None:
            return Call(tensors=first)
        second = draw.plain("second tensor", draw.partner_dtype("second tensor", first), shape)
        return Call(tensors=separately(draw, [first, second], or_list=True))


at_least("torch.atleast_1d")
at_least("torch.atleast_2d")
at_least("torch.atleast_3d")


@case("torch.block_diag", "(tensors)", policy=policy.EXACT)
def block_diag(draw: Draw) -> Call:
    first = draw.moved("first tensor", shape={**shapes(0, 1, 2), "is 3-d": invalid((2, 3, 4))})
    menu = {"is 2-d": (2, 3), "is 1-d": (2,), "is 0-d": (), "is empty": edge((0, 2))}
    shape = draw.pick("second tensor.shape", menu, "shape")
    return Call(tensors=separately(draw, companions(draw, first, shape)))


@case("torch.broadcast_tensors", "(tensors)", policy=policy.EXACT)
def broadcast_tensors(draw: Draw) -> Call:
    first = draw.moved("first tensor")
    shape = draw.broadcast("second tensor", first.shape)
    return Call(tensors=separately(draw, companions(draw, first, shape)))


@case("torch.broadcast_shapes", "(shapes)")
def broadcast_shapes(draw: Draw) -> Call:
    first = draw.shape("first shape")
    second = draw.broadcast("second shape", first)
    menu = {
        "has 2 items": (first, second),
        "has 2 items, swapped": (second, first),
        "has 3 items": (first, second, (4, *(1,) * max(len(first), len(second)))),
        "has 1 item": (first,),
        "has a negative size": invalid((first, (-1,))),
    }
    items = draw.pick("shapes", menu)
    form = draw.pick("shapes.form", {"has tuples": tuple, "has lists": list})
    return Call(shapes=Spread(tuple(map(form, items))))


@case("torch.meshgrid", "(tensors, indexing=None)", policy=policy.EXACT)
def meshgrid(draw: Draw) -> Call:
    first = draw.moved("first tensor", shape={**VECTORS, "is 0-d": edge(())})
    items = companions(
        draw, first, draw.pick("second tensor.shape", SECOND_VECTOR, "shape"), promotes=False
    )
    indexing = draw.pick("indexing", ["ij", OMIT, "xy", invalid("yx")])
    return Call(tensors=separately(draw, items, or_list=True), indexing=indexing)


@case("torch.cartesian_prod", "(tensors)", policy=policy.EXACT)
def cartesian_prod(draw: Draw) -> Call:
    first = draw.moved("first tensor", shape=VECTORS)
    shape = draw.pick("second tensor.shape", SECOND_VECTOR, "shape")
    return Call(tensors=separately(draw, companions(draw, first, shape, promotes=False)))


@case("torch.combinations", "(input, r=2, with_replacement=False)", policy=policy.EXACT)
def combinations(draw: Draw) -> Call:
    # No long axis: the result grows with its r-th power.
    menu = {label: shape for label, shape in VECTORS.items() if label != "has a long axis"}
    x = draw.moved("input", shape={**menu, "is 1-d": (4,)})
    r = draw.pick("r", [OMIT, 1, 2, 3, 5, edge(0), invalid(-1)])
    return Call(input=x, r=r, with_replacement=draw.flag("with_replacement"))
