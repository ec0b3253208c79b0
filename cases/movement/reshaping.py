"""The elements keep their order, and the shape changes."""

import math
from typing import Any

import numpy as np

from opdiff.declare import (
    SHAPES,
    Call,
    Draw,
    DType,
    Shape,
    case,
    dtypes,
    edge,
    invalid,
    policy,
    recipe,
)

from .arguments import WITH_AXES, length_along, passed, written


def same_count(shape: Shape) -> dict[str, Any]:
    """Other shapes with as many elements, and one with more."""
    count = math.prod(shape)
    menu = {
        "reverses the axes": shape[::-1],
        "flattens": (count,),
        "adds size-1 axes": (1, *shape, 1),
        "is unchanged": shape,
        "has another size": invalid((count + 1,)),
    }
    if len(shape) > 2:
        menu["merges two axes"] = (shape[0] * shape[1], *shape[2:])
    if shape and shape[-1] % 2 == 0:
        menu["splits the last axis"] = (*shape[:-1], 2, shape[-1] // 2)
    if count == 1:
        menu["has no axis"] = ()
    return menu


def reshaping(api: str, spread: bool = False, takes_dtype: bool = False) -> None:
    constants = {"dtype": "It is passed in the place of shape."} if takes_dtype else {}

    @case(api, "(input, shape)", policy=policy.EXACT, constants=constants)
    def generate(draw: Draw) -> Call:
        x = draw.moved("input")
        menu = same_count(x.shape) | {
            "has -1": (-1, *x.shape[:1]),
            "is only -1": (-1,),
            "has -1 twice": invalid((-1, -1)),
            "has -2": invalid((-2, *x.shape[:1])),
        }
        if x.data.size:
            menu["has 0"] = invalid((0, -1))
        # This would show a NaN's bits or an empty tensor's strides, and neither is specified.
        if takes_dtype and x.data.size and not np.isnan(x.data).any():
            for name in ("int32", "uint8", "int64", "float32"):
                menu[f"is the dtype {name}"] = DType(name)
        shape = draw.pick("shape", menu)
        if isinstance(shape, DType):
            return Call(input=x, shape=shape)
        return Call(input=x, shape=written(draw, "shape", shape, spread))


reshaping("torch.reshape")
reshaping("torch.Tensor.reshape", spread=True)
reshaping("torch.Tensor.view", spread=True, takes_dtype=True)


def shaping_like(api: str) -> None:
    @case(api, "(input, other)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.moved("input")
        shape = draw.pick("other.shape", same_count(x.shape), "shape")
        return Call(input=x, other=draw.plain("other", draw.partner_dtype("other", x), shape))


shaping_like("torch.Tensor.view_as")
shaping_like("torch.Tensor.reshape_as")
recipe("torch.Tensor.reshape_as", "paddle", "input.reshape(other.shape)")


@case(
    "torch.flatten",
    "(input, start_dim=0, end_dim=-1)",
    policy=policy.EXACT,
    synonyms={"start_dim": "start_axis", "end_dim": "stop_axis"},
)
def flatten(draw: Draw) -> Call:
    x = draw.moved("input", shape={"is 4-d": SHAPES["is 4-d"], **SHAPES})
    start = passed(draw, "start_dim", draw.axis("start_dim", x.ndim, optional=True))
    end = draw.axis("end_dim", x.ndim, optional=True, first=-1)
    return Call(input=x, start_dim=start, end_dim=end)


@case("torch.ravel", "(input)", policy=policy.EXACT)
def ravel(draw: Draw) -> Call:
    return Call(input=draw.moved("input"))


@case("torch.unflatten", "(input, dim, sizes)", policy=policy.EXACT)
def unflatten(draw: Draw) -> Call:
    x = draw.moved("input", shape={"has axes of 6 and 10": (6, 10), **WITH_AXES})
    dim = draw.axis("dim", x.ndim)
    length = length_along(x, dim)
    factor = next((n for n in range(2, length) if length % n == 0), 1)
    menu = {
        "has 2 sizes": (factor, length // factor),
        "has 3 sizes": (length // factor, 1, factor),
        "has 1 size": (length,),
        "has -1 first": (-1, factor),
        "has -1 last": (factor, -1),
        "has another product": invalid((2, length + 1)),
        "has -1 twice": invalid((-1, -1)),
        "is empty": invalid(()),
    }
    return Call(input=x, dim=dim, sizes=written(draw, "sizes", draw.pick("sizes", menu)))


@case("torch.squeeze", "(input, dim=None)", policy=policy.EXACT)
def squeeze(draw: Draw) -> Call:
    menu = {
        "has size 1 on axes 0 and 2": (1, 3, 1, 4),
        "has size 1 on its last axis": (3, 4, 1),
        "has no size-1 axis": (2, 3, 4),
        "has size 1 on every axis": (1, 1, 1),
        "is 1-d with one element": (1,),
        "is 0-d": edge(()),
        "is empty": edge((1, 0, 1)),
    }
    x = draw.moved("input", shape=menu)
    dim = draw.axis("dim", x.ndim, optional=True, tuples=True)
    return Call(input=x, dim=passed(draw, "dim", dim))


@case("torch.unsqueeze", "(input, dim)", policy=policy.EXACT)
def unsqueeze(draw: Draw) -> Call:
    x = draw.moved("input")
    return Call(input=x, dim=draw.axis("dim", x.ndim + 1))


@case("torch.view_as_complex", "(input)", policy=policy.EXACT)
def view_as_complex(draw: Draw) -> Call:
    last = draw.pick("input.last", {"ends in 2": 2, "ends in 3": invalid(3)}, "shape")
    # No empty shape: made from numpy, it has strides of 0, for which alone torch refuses it.
    menu = {f"{label} before its pairs": s for label, s in SHAPES.items() if "empty" not in label}
    leading = draw.shape("input", menu)
    # float16 would give complex32, which numpy cannot hold.
    among = ("float32", "float64")
    return Call(input=draw.tensor("input", dtype=among, shape=(*leading, last)))


@case("torch.view_as_real", "(input)", policy=policy.EXACT)
def view_as_real(draw: Draw) -> Call:
    menu = {f"is {dtype}": dtype for dtype in dtypes.COMPLEX} | {"is float32": invalid("float32")}
    return Call(input=draw.tensor("input", dtype=draw.pick("input.dtype", menu, "dtype")))
