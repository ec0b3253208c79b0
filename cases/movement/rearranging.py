"""Joining, splitting and reshaping: the elements stay, their places change."""

import math
from typing import Any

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
    shapes,
)

WITH_AXES = shapes(1, 2, 3, 4)


def length_along(x: Tensor, dim: Any) -> int:
    """The axis's length, or any length where the axis is invalid anyway."""
    dim = 0 if dim is OMIT else dim
    return x.shape[dim] if -x.ndim <= dim < x.ndim else 1


def resized(shape: Shape, dim: Any, length: int) -> Shape:
    dim = 0 if dim is OMIT else dim
    return tuple(length if dim in (at, at - len(shape)) else n for at, n in enumerate(shape))


def several(draw: Draw, first: Tensor, shape: Shape) -> Any:
    """`first` and its companions of this shape, in a list or tuple."""
    count = draw.pick("tensors.count", {"has 2 items": 2, "has 3 items": 3, "has 1 item": 1})
    dtype = draw.partner_dtype("second tensor", first) if count > 1 else first.dtype
    others = [draw.plain(f"tensors{at}", dtype, shape, (4, 9)) for at in range(1, count)]
    return draw.pick("tensors", {"is a list": list, "is a tuple": tuple})([first, *others])


@case("torch.cat", "(tensors, dim=0)", policy=policy.EXACT)
def cat(draw: Draw) -> Call:
    first = draw.moved("first tensor", shape=WITH_AXES)
    dim = draw.axis("dim", first.ndim, optional=True)
    menu = {
        "is longer along dim": resized(first.shape, dim, length_along(first, dim) + 1),
        "has the same shape": first.shape,
        "is empty along dim": edge(resized(first.shape, dim, 0)),
        "has another rank": invalid((2, *first.shape)),
    }
    shape = draw.pick("second tensor.shape", menu, "shape")
    return Call(tensors=several(draw, first, shape), dim=dim)


@case("torch.stack", "(tensors, dim=0)", policy=policy.EXACT)
def stack(draw: Draw) -> Call:
    first = draw.moved("first tensor")
    menu = {"has the same shape": first.shape, "has another rank": invalid((2, *first.shape))}
    shape = draw.pick("second tensor.shape", menu, "shape")
    dim = draw.axis("dim", first.ndim + 1, optional=True)
    return Call(tensors=several(draw, first, shape), dim=dim)


def pieces(length: int) -> dict[str, Any]:
    """A count or size of pieces, by how it fits an axis of this length."""
    menu = {"equals the axis's length": max(length, 1), "is 1": 1}
    if divisor := next((n for n in range(2, length) if length % n == 0), None):
        menu["divides the axis"] = divisor
    if length > 2:
        menu["does not divide the axis"] = length - 1
    return {**menu, "exceeds the axis's length": length + 2, "is negative": invalid(-1)}


@case("torch.chunk", "(input, chunks, dim=0)", policy=policy.EXACT)
def chunk(draw: Draw) -> Call:
    x = draw.moved("input", shape=WITH_AXES)
    dim = draw.axis("dim", x.ndim, optional=True)
    return Call(input=x, chunks=draw.pick("chunks", pieces(length_along(x, dim))), dim=dim)


@case("torch.split", "(tensor, split_size_or_sections, dim=0)", policy=policy.EXACT)
def split(draw: Draw) -> Call:
    x = draw.moved("tensor", shape=WITH_AXES)
    dim = draw.axis("dim", x.ndim, optional=True)
    length = length_along(x, dim)
    sections = {
        "is a list of sizes": [length // 3, length - length // 3] if length > 2 else [length],
        "has a size of 0": edge([0, length]),
        "does not add up": invalid([length, 1]),
    }
    sizes = draw.pick("split_size_or_sections", sections | pieces(length))
    return Call(tensor=x, split_size_or_sections=sizes, dim=dim)


port("torch.split", "paddle.split", fix="paddle.compat.split(tensor, split_size_or_sections, dim)")


@case("torch.unbind", "(input, dim=0)", policy=policy.EXACT)
def unbind(draw: Draw) -> Call:
    x = draw.moved("input", shape=WITH_AXES)
    return Call(input=x, dim=draw.axis("dim", x.ndim, optional=True))


@case("torch.reshape", "(input, shape)", policy=policy.EXACT)
def reshape(draw: Draw) -> Call:
    x = draw.moved("input")
    count = math.prod(x.shape)
    menu = {
        "reverses the axes": x.shape[::-1],
        "flattens": (count,),
        "has -1": (-1, *x.shape[:1]),
        "adds size-1 axes": (1, *x.shape, 1),
        "is a list": list(x.shape[::-1]),
        "has another size": invalid((count + 1,)),
        "has -1 twice": invalid((-1, -1)),
    }
    if count:
        menu["has 0"] = invalid((0, -1))
    return Call(input=x, shape=draw.pick("shape", menu))


@case("torch.squeeze", "(input, dim=None)", policy=policy.EXACT)
def squeeze(draw: Draw) -> Call:
    menu = {
        "has size 1 on axes 0 and 2": (1, 3, 1, 4),
        "has size 1 on its last axis": (3, 4, 1),
        "has no size-1 axis": (2, 3, 4),
        "has size 1 on every axis": (1, 1, 1),
        "is 0-d": edge(()),
        "is empty": edge((1, 0, 1)),
    }
    x = draw.moved("input", shape=menu)
    return Call(input=x, dim=draw.axis("dim", x.ndim, optional=True, tuples=True))


@case("torch.unsqueeze", "(input, dim)", policy=policy.EXACT)
def unsqueeze(draw: Draw) -> Call:
    x = draw.moved("input")
    return Call(input=x, dim=draw.axis("dim", x.ndim + 1))


@case("torch.t", "(input)", policy=policy.EXACT)
def t(draw: Draw) -> Call:
    menu = {**shapes(0, 1, 2), "is a row": (1, 4), "is 3-d": invalid((2, 3, 4))}
    return Call(input=draw.moved("input", shape=menu))


@case("torch.transpose", "(input, dim0, dim1)", policy=policy.EXACT)
def transpose(draw: Draw) -> Call:
    x = draw.moved("input")
    dim0 = draw.axis("dim0", x.ndim)
    return Call(input=x, dim0=dim0, dim1=draw.axis("dim1", x.ndim, first=-1))
