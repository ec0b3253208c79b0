"""Cutting a tensor into pieces, or one piece out of it."""

from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Tensor,
    case,
    edge,
    invalid,
    policy,
    port,
    recipe,
    shapes,
)

from .arguments import WITH_AXES, length_along, one_position

DIVISIBLE = {**WITH_AXES, "has axes of 6 and 10": (6, 10), "is 0-d": invalid(())}
OVERLOADS = dict.fromkeys(("indices", "sections"), "It is passed as indices_or_sections.")


def pieces(length: int) -> dict[str, Any]:
    """A count or size of pieces, by how it fits an axis of this length."""
    menu = {"equals the axis's length": max(length, 1), "is 1": 1}
    if divisor := next((n for n in range(2, length) if length % n == 0), None):
        menu["divides the axis"] = divisor
    if length > 2:
        menu["does not divide the axis"] = length - 1
    if small := next((n for n in range(2, length - 1) if length % n), None):
        menu["is small and leaves a remainder"] = small
    wrong = {"is 0": invalid(0), "is negative": invalid(-1)}
    return {**menu, "exceeds the axis's length": length + 2, **wrong}


def sections(length: int) -> dict[str, Any]:
    """The sizes of the pieces, one by one."""
    sizes = [length // 3, length - length // 3] if length > 2 else [length]
    menu = {"is a list of sizes": sizes, "is a tuple of sizes": tuple(sizes)}
    if length > 3:
        menu["has three sizes"] = [1, length - 3, 2]
    return {
        **menu,
        "has a size of 0": edge([0, length]),
        "does not add up": invalid([length, 1]),
        "falls short": invalid([1, max(length - 2, 0)]),
        "has a size of -1": invalid([1, -1]),
    }


def cuts(length: int) -> dict[str, Any]:
    """The places to cut at, which act as the bounds of slices, or a count of pieces."""
    low, high = length // 3, length - length // 3
    return {
        "is a list of places": [low, high],
        "is a tuple of places": (low, high),
        "has one place": [length // 2],
        "has a negative place": [-1],
        "has both ends": edge([0, length]),
        "has a place twice": edge([low, low]),
        "has a place past the end": edge([low, length + 2]),
        "has falling places": edge([high, low]),
        "has no place": edge([]),
        **pieces(length),
    }


@case("torch.chunk", "(input, chunks, dim=0)", policy=policy.EXACT)
def chunk(draw: Draw) -> Call:
    x = draw.moved("input", shape=DIVISIBLE)
    dim = draw.axis("dim", x.ndim, optional=True)
    return Call(input=x, chunks=draw.pick("chunks", pieces(length_along(x, dim))), dim=dim)


def splitting(api: str, first: str, second: str) -> None:
    @case(api, f"({first}, {second}, dim=0)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.moved(first, shape=DIVISIBLE)
        dim = draw.axis("dim", x.ndim, optional=True)
        length = length_along(x, dim)
        sizes = draw.pick(second, sections(length) | pieces(length))
        return Call(**{first: x, second: sizes}, dim=dim)


splitting("torch.split", "tensor", "split_size_or_sections")
splitting("torch.Tensor.split", "input", "split_size")


@case("torch.split_with_sizes", "(input, split_sizes, dim=0)", policy=policy.EXACT)
def split_with_sizes(draw: Draw) -> Call:
    x = draw.moved("input", shape=DIVISIBLE)
    dim = draw.axis("dim", x.ndim, optional=True)
    sizes = draw.pick("split_sizes", sections(length_along(x, dim)))
    return Call(input=x, split_sizes=sizes, dim=dim)


@case(
    "torch.tensor_split",
    "(input, indices_or_sections, dim=0)",
    policy=policy.EXACT,
    constants=OVERLOADS,
    host_arguments=("indices_or_sections",),
)
def tensor_split(draw: Draw) -> Call:
    x = draw.moved("input", shape=DIVISIBLE)
    dim = draw.axis("dim", x.ndim, optional=True)
    menu = cuts(length_along(x, dim))
    menu["is a tensor of places"] = Tensor(np.array(menu["is a list of places"]), "int64")
    return Call(input=x, indices_or_sections=draw.pick("indices_or_sections", menu), dim=dim)


def splitting_along(api: str, dim: int, menu: dict[str, Any]) -> None:
    @case(api, "(input, indices_or_sections)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.moved("input", shape=menu)
        options = cuts(length_along(x, dim if x.ndim > 1 else 0))
        return Call(input=x, indices_or_sections=draw.pick("indices_or_sections", options))


splitting_along("torch.hsplit", 1, DIVISIBLE)
splitting_along("torch.vsplit", 0, {**DIVISIBLE, "is 1-d": invalid((5,))})
splitting_along(
    "torch.dsplit",
    2,
    {
        **shapes(3, 4),
        "has a depth of 1": (2, 3, 1),
        "has a long axis": (2, 3, 102),
        "is empty on its first axis": edge((0, 3, 4)),
        "is empty on its last axis": edge((2, 3, 0)),
        "is 2-d": invalid((3, 4)),
    },
)


@case("torch.unbind", "(input, dim=0)", policy=policy.EXACT)
def unbind(draw: Draw) -> Call:
    x = draw.moved("input", shape={**WITH_AXES, "is 0-d": invalid(())})
    return Call(input=x, dim=draw.axis("dim", x.ndim, optional=True))


def narrowing(api: str) -> None:
    @case(api, "(input, dim, start, length)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.moved("input", shape=WITH_AXES)
        dim = draw.axis("dim", x.ndim)
        size = length_along(x, dim)
        starts = {
            "is inside": size // 3,
            "is 0": 0,
            "is negative": -min(size, 2),
            "is at the end": edge(size),
            "is past the end": invalid(size + 1),
        }
        start = draw.pick("start", starts)
        rest = -start if start < 0 else max(size - start, 0)
        lengths = {
            "stops short of the end": (rest + 1) // 2,
            "reaches the end": rest,
            "is 0": edge(0),
            "runs past the end": invalid(rest + 1),
            "is negative": invalid(-1),
        }
        return Call(input=x, dim=dim, start=start, length=draw.pick("length", lengths))


narrowing("torch.narrow")
narrowing("torch.narrow_copy")
port(
    ("torch.narrow", "torch.Tensor.narrow"),
    "paddle.slice",
    call="""
    start += input.shape[dim] if start < 0 else 0
    paddle.slice(input, axes=[dim], starts=[start], ends=[start + length])
    """,
)
recipe(
    ("torch.narrow_copy", "torch.Tensor.narrow_copy"),
    "paddle",
    "paddle.narrow(input, dim, start, length).clone()",
)


@case("torch.select", "(input, dim, index)", policy=policy.EXACT)
def select(draw: Draw) -> Call:
    x = draw.moved("input", shape=WITH_AXES)
    dim = draw.axis("dim", x.ndim)
    return Call(input=x, dim=dim, index=one_position(draw, length_along(x, dim)))


recipe(
    ("torch.select", "torch.Tensor.select"),
    "paddle",
    "input[(slice(None),) * range(input.ndim)[dim] + (index,)]",
)


@case("torch.Tensor.unfold", "(input, dimension, size, step)", policy=policy.EXACT)
def unfold(draw: Draw) -> Call:
    x = draw.moved("input", shape={**DIVISIBLE, "is 0-d": edge(())})
    dimension = draw.axis("dimension", x.ndim)
    length = length_along(x, dimension)
    sizes = {
        "is below the axis's length": min(length, max(length // 2, 2)),
        "is 1": 1,
        "equals the axis's length": length,
        "is 0": edge(0),
        "exceeds the axis's length": invalid(length + 1),
    }
    size = draw.pick("size", sizes)
    steps = {
        "is 1": 1,
        "is 2": 2,
        "equals size": max(size, 1),
        "is above size": size + 1,
        "is 0": invalid(0),
    }
    return Call(input=x, dimension=dimension, size=size, step=draw.pick("step", steps))


@case("torch.as_strided", "(input, size, stride, storage_offset=None)", policy=policy.EXACT)
def as_strided(draw: Draw) -> Call:
    stores = {"is 2-d": (4, 6), "is 1-d": (24,), "is 3-d": (2, 3, 4)}
    # The windows below need all 24 elements, so these sizes are not drawn.
    x = draw.moved("input", shape=draw.pick("input.shape", stores, "shape"))
    sizes = {
        "has 2 axes": (2, 3),
        "has 1 axis": (4,),
        "has 3 axes": (2, 1, 3),
        "has no axis": edge(()),
        "has a 0": edge((0, 3)),
    }
    size = draw.pick("size", sizes)
    steps = {
        "skips elements": (11, 6, 2),
        "is dense": (3, 3, 1),
        "overlaps": (1, 1, 1),
        "rises": (1, 2, 5),
        "has a 0": (2, 0, 1),
        "is negative": invalid((1, 1, -1)),
    }
    stride = draw.pick("stride", steps)[3 - len(size) :]
    offset = draw.pick("storage_offset", [OMIT, 0, 1, 4, invalid(-1)])
    return Call(input=x, size=size, stride=stride, storage_offset=offset)
