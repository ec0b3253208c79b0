"""Subscripts, for reading and for writing.

An index has one subject (a mask, a slice, an int, positions), and whatever may stand around it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from opdiff.declare import (
    Array,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    extra,
    invalid,
    policy,
    port,
    shapes,
)

from .arguments import PARTNER_SPAN, mask, numbers, positions, unrepeated

ALL = slice(None)
INDEXED = {
    "is 4-d": (2, 3, 4, 5),
    **shapes(1, 2, 3),
    "has a size-1 axis": (2, 1, 4, 5),
    "has equal axes": (3, 3, 3, 3),
    "is 0-d": edge(()),
}

Parts = tuple[Any, ...]
Subject = Callable[[Draw, Shape, bool], Parts]
"""(draw, the axes that are left, whether positions may repeat) -> parts of an index"""


def a_mask(draw: Draw, axes: Shape, repeats: bool) -> Parts:
    rank = draw.pick("mask.rank", {f"is {n}-d": n for n in range(1, len(axes) + 1)})
    selector = mask(draw, "mask", axes[:rank])
    forms: dict[str, Any] = {
        "is a tensor": selector,
        "is a numpy array": Array(selector.data),
        "is uint8": edge(Tensor(selector.data.astype("uint8"), "uint8")),
        "is too short": invalid(Tensor(selector.data[..., 1:], "bool")),
    }
    if rank == 1 and selector.data.size:
        forms["is a list of bools"] = selector.data.tolist()
    return (draw.pick("mask.form", forms),)


def a_slice(draw: Draw, axes: Shape, repeats: bool) -> Parts:
    length = axes[0]
    menu = {
        "is '1:'": slice(1, None),
        "is ':'": ALL,
        "is ':-1'": slice(None, -1),
        "is '-2:'": slice(-2, None),
        "is '0:1'": slice(0, 1),
        "is '::2'": slice(None, None, 2),
        "is '1::3'": slice(1, None, 3),
        "runs past both ends": slice(-length - 2, length + 2),
        "ends at a 0-d tensor": slice(None, Tensor(np.array(2), "int64")),
        "is ':0'": edge(slice(None, 0)),
        "ends before it starts": edge(slice(2, 1)),
        "starts past the end": edge(slice(length + 1, None)),
        "has a negative step": invalid(slice(None, None, -1)),
        "has a step of 0": invalid(slice(None, None, 0)),
    }
    return (draw.pick("slice", menu),)


def an_int(draw: Draw, axes: Shape, repeats: bool) -> Parts:
    length = axes[0]
    menu = {
        "is inside": length // 2,
        "is -1": -1,
        "is the lowest": -length,
        "is a 0-d tensor": Tensor(np.array(length // 2), "int64"),
        "is out of range": invalid(length),
        "is below the lowest": invalid(-length - 1),
    }
    return (draw.pick("int", menu),)


def chosen(draw: Draw, name: str, shape: Shape, length: int) -> Any:
    """Positions that repeat only if there are more of them than the axis has."""
    return np.resize(unrepeated(draw, name, (length,), 0, length), shape)


def in_some_form(draw: Draw, name: str, data: Any, length: int) -> Any:
    index = positions(draw, name, data, length, wraps=True)
    forms: dict[str, Any] = {"is a tensor": index, "is a numpy array": Array(index.data)}
    # torch reads a nested list as a tuple of indices, and has deprecated that.
    if index.ndim == 1:
        forms["is a list"] = index.data.tolist()
        forms["is a range"] = extra(range(min(index.data.size, length)))
    return draw.pick(f"{name}.form", forms)


def some_positions(draw: Draw, axes: Shape, repeats: bool) -> Parts:
    length = axes[0]
    menu = {
        "has 2 entries": (min(length, 2),),
        "has 1 entry": (min(length, 1),),
        "is as long as the axis": (length,),
        "is 2-d": (min(length, 2), length // 2),
        "is empty": edge((0,)),
    }
    if repeats and length:
        menu["has repeats"] = (length + 2,)
    shape = draw.pick("sequence.shape", menu, "shape")
    return (in_some_form(draw, "sequence", chosen(draw, "sequence", shape, length), length),)


def two_sequences(draw: Draw, axes: Shape, repeats: bool) -> Parts:
    """Where something stands between the two, their result's axes move to the front."""
    gaps: dict[str, Parts] = {"is adjacent": (), "is split by None": (None,)}
    if len(axes) > 2:
        gaps |= {"is split by ':'": (ALL,), "is split by an int": (0,)}
    gap = draw.pick("pair.gap", gaps)
    first, second = axes[0], axes[1 + axes_used(gap)]
    count = min(first, 2) if second else 0
    menu = {
        "has equal lengths": ((count,), (count,)),
        "is a column and a row": ((count, 1), (min(second, 3),)),
        "has a second of 1 entry": ((count,), (min(second, 1),)),
        "starts with a mask": (None, ((first + 1) // 2 if second else 0,)),
        "does not broadcast": invalid(((2,), (3,))),
    }
    left, right = draw.pick("pair.shape", menu, "shape")
    other = Tensor(chosen(draw, "second", right, second), "int64")
    if left is None:
        return (Tensor(np.arange(first) % 2 == 0, "bool"), *gap, other)
    return (in_some_form(draw, "pair", chosen(draw, "pair", left, first), first), *gap, other)


def no_axis(draw: Draw) -> Parts:
    menu = {
        "is None": (None,),
        "is '...'": (...,),
        "is '..., None'": (..., None),
        "is 'None, ..., None'": (None, ..., None),
        "is ()": (),
        "is True": edge((True,)),
        "is False": edge((False,)),
        "is a 0-d mask": edge((Tensor(np.array(True), "bool"),)),
        "is a false 0-d mask": edge((Tensor(np.array(False), "bool"),)),
    }
    return tuple(draw.pick("subscript", menu))


def as_array(part: Any) -> dtypes.Data:
    return part.data if isinstance(part, Tensor | Array) else np.asarray(part)


def is_mask(part: Any) -> bool:
    return as_array(part).dtype.name in ("bool", "uint8")


def axes_used(parts: Parts) -> int:
    using = [part for part in parts if part is not None and part is not ...]
    return sum(as_array(part).ndim if is_mask(part) else 1 for part in using)


def surrounded(draw: Draw, name: str, subject: Subject, shape: Shape, repeats: bool) -> Parts:
    """The subject, between what precedes and what follows it."""
    least = 2 if subject is two_sequences else 1
    before: dict[str, Parts] = {"comes first": (), "follows None": (None,)}
    if len(shape) > least:
        before |= {"follows ':'": (ALL,), "follows an int": (0,), "follows '...'": (...,)}
    if len(shape) > least + 1:
        before |= {
            "follows an int and ':'": (-1, ALL),
            "follows ':' and '::2'": (ALL, slice(None, None, 2)),
        }
    head = draw.pick(f"{name}.position", before)
    if head == (...,):
        return (..., *subject(draw, shape[-least:], repeats))
    parts = (*head, *subject(draw, shape[axes_used(head) :], repeats))
    free = len(shape) - axes_used(parts)
    after: dict[str, Any] = {"comes last": (), "precedes '...'": (...,), "precedes None": (None,)}
    if free:
        after |= {
            "precedes ':'": (ALL,),
            "precedes '1:'": (slice(1, None),),
            "precedes an int": (-1,),
            "precedes '..., ::2'": (..., slice(None, None, 2)),
            "precedes a list": ([0],),
        }
    if free > 1:
        after["precedes ':' and an int"] = (ALL, 0)
    after["precedes too many ints"] = invalid((0,) * (free + 1))
    return (*parts, *draw.pick(f"{name}.sequel", after))


def subscript(draw: Draw, shape: Shape, repeats: bool) -> Parts:
    subjects: dict[str, tuple[str, Subject] | None] = {}
    if shape:
        subjects["has a slice"] = ("slice", a_slice)
        subjects["has an int"] = ("int", an_int)
        subjects["has a mask"] = ("mask", a_mask)
        subjects["has a sequence of positions"] = ("sequence", some_positions)
    if len(shape) > 1:
        subjects["has a pair of sequences"] = ("pair", two_sequences)
    subject = draw.pick("index", {**subjects, "uses no axis": None})
    return surrounded(draw, subject[0], subject[1], shape, repeats) if subject else no_axis(draw)


def selected_shape(shape: Shape, parts: Parts) -> Shape:
    """Unlike numpy, torch applies ints and slices first, and sequences to what is left."""
    basic: list[Any] = []
    advanced: list[Any] = []
    for part in parts:
        data = part.data if isinstance(part, Tensor | Array) else part
        if isinstance(part, slice):
            basic.append(slice(part.start, getattr(part.stop, "data", part.stop), part.step))
            advanced.append(ALL)
        elif part is None or part is ...:
            basic.append(part)
            advanced.append(part or ALL)
        elif is_mask(part):
            basic += [ALL] * np.ndim(data)
            advanced.append(np.asarray(data, bool))
        elif np.ndim(data):
            basic.append(ALL)
            advanced.append(data)
        else:
            basic.append(int(data))
    try:
        return np.shape(np.asarray(np.empty(shape)[tuple(basic)])[tuple(advanced)])
    except (IndexError, ValueError):  # The index is invalid, so any shape will do.
        return ()


def between_brackets(parts: Parts) -> Any:
    return parts[0] if len(parts) == 1 else parts


MASK_POST = Call(
    input=Tensor(np.arange(154.0).reshape(2, 1, 7, 11), "float64"),
    index=(Tensor(np.ones((2, 1, 7), bool), "bool"), ALL),
)


@case(
    "torch.Tensor.__getitem__",
    "(input, index)",
    policy=policy.EXACT,
    script="input[$index]",
    examples={"from the MindSpore forum, x[mask, :] of shape (2, 1, 7, 11)": MASK_POST},
)
def getitem(draw: Draw) -> Call:
    x = draw.moved("input", shape=INDEXED)
    call = Call(input=x, index=between_brackets(subscript(draw, x.shape, repeats=True)))
    draw.probe_for_view(call)
    return call


@case(
    "torch.Tensor.__setitem__",
    "(input, index, value)",
    policy=policy.EXACT,
    script="input[$index] = value\ninput",
)
def setitem(draw: Draw) -> Call:
    x = draw.moved("input", shape=INDEXED)
    # torch leaves open which of two writes to one element wins.
    parts = subscript(draw, x.shape, repeats=False)
    value = draw.pick("value", {"is a tensor": None, **numbers(x.dtype)})
    if value is None:
        shape = selected_shape(x.shape, parts)
        menu = {"has the selection's shape": shape, "is 0-d": (), "has a leading 1": (1, *shape)}
        if shape:
            menu["has only the last axis"] = shape[-1:]
            menu["has size 1 on the last axis"] = (*shape[:-1], 1)
        wrong = {"does not broadcast": invalid((*shape[:-1], sum(shape) + 2))}
        shape = draw.pick("value.shape", menu | wrong, "shape")
        value = draw.plain("value", draw.partner_dtype("value", x), shape, PARTNER_SPAN)
    return Call(input=x, index=between_brackets(parts), value=value)


port("torch.Tensor.__getitem__", "mindspore.Tensor.__getitem__")
port("torch.Tensor.__setitem__", "mindspore.Tensor.__setitem__")
