"""Selecting and replacing elements by a mask or condition."""

import math
from typing import Any

import numpy as np

from opdiff.declare import Call, Draw, Tensor, case, fills, invalid, policy, port

from .arguments import MASKED, PARTNER_SPAN, broadcast_mask, fill_value, mask, numbers, source_dtype


def masked(draw: Draw, name: str) -> Tensor:
    return draw.tensor(name, values=MASKED, signed=False)


@case("torch.masked_select", "(input, mask)", policy=policy.EXACT)
def masked_select(draw: Draw) -> Call:
    x = draw.moved("input")
    return Call(input=x, mask=broadcast_mask(draw, "mask", x.shape))


@case("torch.masked_fill", "(input, mask, value)", policy=policy.EXACT)
def masked_fill(draw: Draw) -> Call:
    x = masked(draw, "input")
    selector = broadcast_mask(draw, "mask", x.shape)
    return Call(input=x, mask=selector, value=fill_value(draw, "value", x))


@case("torch.masked_scatter", "(input, mask, source)", policy=policy.EXACT)
def masked_scatter(draw: Draw) -> Call:
    x = masked(draw, "input")
    selector = broadcast_mask(draw, "mask", x.shape)
    try:
        selected = np.broadcast_arrays(selector.data, x.data)[0]
    except ValueError:  # The mask is invalid, so any source will do.
        selected = x.data
    count = int(np.count_nonzero(selected))
    menu: dict[str, Any] = {
        "has the result's shape": selected.shape,
        "has just enough elements": (count,),
        "is 2-d with elements to spare": (2, count + 1),
    }
    if count:
        menu["has too few elements"] = invalid((count - 1,))
    shape = draw.pick("source.shape", menu, "shape")
    dtype = source_dtype(draw, "source", x)
    source = draw.tensor(
        "source",
        dtype=dtype,
        shape=shape,
        values=(fills.DISTINCT, fills.INFINITY),
        span=PARTNER_SPAN,
        signed=False,
    )
    return Call(input=x, mask=selector, source=source)


def with_zeros(draw: Draw) -> Tensor:
    x = draw.tensor("input", values=(fills.DISTINCT, fills.TINY, fills.HUGE, fills.NAN_INSIDE))
    zeros: dict[str, Any] = {"has some zeros": (3, 0), "has no zeros": None, "is all zeros": (1, 0)}
    if x.data.dtype.kind == "f":
        zeros["has negative zeros"] = (3, -0.0)
    if x.data.dtype.kind == "c":
        zeros["has imaginary numbers"] = (3, 1j)
    if x.data.size and (chosen := draw.pick("input.zeros", zeros, "data")):
        x.data.flat[:: chosen[0]] = chosen[1]
    return x


@case("torch.nonzero", "(input, as_tuple=False)")
def nonzero(draw: Draw) -> Call:
    return Call(input=with_zeros(draw), as_tuple=draw.flag("as_tuple"))


@case("torch.argwhere", "(input)")
def argwhere(draw: Draw) -> Call:
    return Call(input=with_zeros(draw))


def alternative(draw: Draw, x: Tensor) -> Any:
    """`other`, which is promoted with `x` and not cast to it."""
    menu = {"is a tensor": None, **numbers(x.dtype), "is -inf": -math.inf}
    if (number := draw.pick("other", menu)) is not None:
        return number
    dtype, shape = draw.partner_dtype("other", x), draw.broadcast("other", x.shape)
    return draw.tensor("other", dtype=dtype, shape=shape, values=MASKED, signed=False)


@case("torch.where", "(condition, input=None, other=None, /)", forms=False)
def where(draw: Draw) -> Call:
    forms = {
        "is a tensor": "tensor",
        "is a Python float": 2.3,
        "is a Python int": 2,
        "is left out": None,
    }
    form = draw.pick("input", forms)
    if form is None:
        dtype = draw.dtype("lone condition", ("bool", "int64", "float32"))
        selector = mask(draw, "lone condition", draw.shape("lone condition"))
        return Call(condition=Tensor(selector.data.astype(dtype), dtype, selector.transposed))
    if form == "tensor":
        x = masked(draw, "input")
        other = alternative(draw, x)
        return Call(condition=broadcast_mask(draw, "condition", x.shape), input=x, other=other)
    other = draw.pick("other", {"is a tensor": None, **numbers("float32")})
    other = masked(draw, "other") if other is None else other
    shape = other.shape if isinstance(other, Tensor) else (3, 4)
    return Call(condition=broadcast_mask(draw, "condition", shape), input=form, other=other)


@case("torch.Tensor.where", "(input, condition, other)", policy=policy.EXACT)
def where_method(draw: Draw) -> Call:
    x = masked(draw, "input")
    other = alternative(draw, x)
    return Call(input=x, condition=broadcast_mask(draw, "condition", x.shape), other=other)


# Paddle's method belongs to the condition.
port("torch.Tensor.where", "paddle.Tensor.where", call="condition.where(input, other)")
