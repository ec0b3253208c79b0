"""Selecting elements by position, mask or condition."""

from typing import Any

import numpy as np

from opdiff.declare import (
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    edge,
    fills,
    invalid,
    policy,
    port,
    shapes,
)

from .rearranging import WITH_AXES, length_along, resized


def mask(draw: Draw, name: str, shape: Shape) -> Tensor:
    return draw.tensor(name, dtype="bool", shape=shape)


GATHER_POST = Call(
    input=Tensor(np.arange(1, 25).reshape(2, 3, 4), "int64"),
    dim=-1,
    index=Tensor(
        np.array(
            [[0, 1, 2, 0], [2, 0, 1, 3], [3, 3, 0, 2], [1, 2, 3, 0], [0, 1, 2, 3], [3, 0, 1, 2]]
        ).reshape(2, 3, 4),
        "int64",
    ),
)


@case(
    ("torch.gather", "torch.Tensor.gather"),
    "(input, dim, index)",
    policy=policy.EXACT,
    examples={"from the MindSpore forum, shape (2, 3, 4)": GATHER_POST},
)
def gather(draw: Draw) -> Call:
    x = draw.moved("input")
    dim = draw.axis("dim", x.ndim)
    length = length_along(x, dim)
    menu: dict[str, Any] = {"has input's shape": x.shape}
    if x.ndim:
        menu["is longer along dim"] = resized(x.shape, dim, length + 2)
        menu["has size 1 along dim"] = resized(x.shape, dim, 1)
        menu["is empty"] = edge(resized(x.shape, dim, 0))
    if x.ndim > 1:
        shorter = tuple(n - (n > 2) for n in x.shape)
        menu["has size 1 on the other axes"] = resized((1,) * x.ndim, dim, length)
        menu["is shorter on the other axes"] = resized(shorter, dim, length)
        menu["has fewer axes"] = invalid(x.shape[:1])
    shape = draw.pick("index.shape", menu, "shape")
    return Call(input=x, dim=dim, index=draw.index("index", shape, length))


# No table lists these two, so porters take them for torch's gather. They are TensorFlow's.
GATHER_D = "mindspore.ops.gather_d(input, dim, index)"
port(
    "torch.gather",
    "mindspore.ops.gather",
    call="mindspore.ops.gather(input, index, dim)",
    fix=GATHER_D,
)
port("torch.gather", "mindspore.Tensor.gather", call="input.gather(index, axis=dim)", fix=GATHER_D)
port(
    "torch.gather",
    "paddle.take_along_axis",
    fix="paddle.take_along_axis(input, index, dim, broadcast=False)",
)
port(
    "torch.Tensor.gather",
    "paddle.Tensor.take_along_axis",
    fix="input.take_along_axis(index, dim, broadcast=False)",
)


@case("torch.index_select", "(input, dim, index)", policy=policy.EXACT)
def index_select(draw: Draw) -> Call:
    x = draw.moved("input", shape=WITH_AXES)
    dim = draw.axis("dim", x.ndim)
    menu = {
        "has 2 entries": (2,),
        "has repeats": (7,),
        "has 1 entry": (1,),
        "is 0-d": edge(()),
        "is empty": edge((0,)),
        "is 2-d": invalid((2, 2)),
    }
    index = draw.index("index", draw.shape("index", menu), length_along(x, dim))
    return Call(input=x, dim=dim, index=index)


@case("torch.masked_select", "(input, mask)", policy=policy.EXACT)
def masked_select(draw: Draw) -> Call:
    x = draw.moved("input")
    return Call(input=x, mask=mask(draw, "mask", draw.broadcast("mask", x.shape)))


@case("torch.narrow", "(input, dim, start, length)", policy=policy.EXACT)
def narrow(draw: Draw) -> Call:
    x = draw.moved("input", shape=WITH_AXES)
    dim = draw.axis("dim", x.ndim)
    size = length_along(x, dim)
    start = draw.pick("start", {"is inside": size // 3, "is 0": 0, "is negative": -min(size, 2)})
    rest = -start if start < 0 else size - start
    lengths = {
        "stops short of the end": (rest + 1) // 2,
        "reaches the end": rest,
        "is 0": edge(0),
        "runs past the end": invalid(rest + 1),
    }
    return Call(input=x, dim=dim, start=start, length=draw.pick("length", lengths))


port(
    "torch.narrow",
    "paddle.slice",
    call="""
    start += input.shape[dim] if start < 0 else 0
    paddle.slice(input, axes=[dim], starts=[start], ends=[start + length])
    """,
    fix="paddle.narrow(input, dim, start, length)",
)


@case("torch.nonzero", "(input, as_tuple=False)")
def nonzero(draw: Draw) -> Call:
    values = (fills.DISTINCT, fills.TINY, fills.HUGE, fills.NAN_INSIDE)
    x = draw.tensor("input", values=values)
    zeros = {"has some zeros": 3, "has no zeros": 0, "is all zeros": 1}
    if x.data.size and (step := draw.pick("input.zeros", zeros, "data")):
        x.data.flat[::step] = 0
    return Call(input=x, as_tuple=draw.flag("as_tuple"))


@case("torch.where", "(condition, input=None, other=None, /)")
def where(draw: Draw) -> Call:
    forms = ("is a tensor", "is a Python float", "is left out")
    form = draw.pick("input", {label: label for label in forms})
    if form == "is left out":
        return Call(condition=mask(draw, "condition", draw.shape("condition")))
    x = draw.moved("input")
    other = draw.operand("other", x, values=fills.MOVED, signed=False)
    condition = mask(draw, "condition", draw.broadcast("condition", x.shape))
    return Call(condition=condition, input=x if form == "is a tensor" else 2.5, other=other)


MASK_POST = Call(
    input=Tensor(np.arange(154.0).reshape(2, 1, 7, 11), "float64"),
    index=(Tensor(np.ones((2, 1, 7), bool), "bool"), slice(None)),
)


@case(
    "torch.Tensor.__getitem__",
    "(input, index)",
    policy=policy.EXACT,
    script="input[$index]",
    examples={"from the MindSpore forum, x[mask, :] of shape (2, 1, 7, 11)": MASK_POST},
)
def getitem(draw: Draw) -> Call:
    """Boolean masks, with what may stand before and after them."""
    menu = {"is 4-d": (2, 3, 4, 5), **shapes(1, 2, 3), "has a size-1 axis": (2, 1, 4, 5)}
    x = draw.moved("input", shape=menu)
    before: dict[str, Any] = {"comes first": ()}
    if x.ndim > 1:
        before |= {"follows ':'": (slice(None),), "follows an int": (0,)}
    head = draw.pick("mask.position", before)
    free = x.ndim - len(head)
    rank = draw.pick("mask.rank", {f"is {n}-d": n for n in range(1, free + 1)})
    after: dict[str, Any] = {"comes last": (), "precedes '...'": (...,), "precedes None": (None,)}
    if rank < free:
        after |= {
            "precedes ':'": (slice(None),),
            "precedes '1:'": (slice(1, None),),
            "precedes an int": (-1,),
        }
    selector = mask(draw, "mask", x.shape[len(head) : len(head) + rank])
    index = (*head, selector, *draw.pick("mask.sequel", after))
    return Call(input=x, index=index if len(index) > 1 else selector)


port("torch.Tensor.__getitem__", "mindspore.Tensor.__getitem__")
