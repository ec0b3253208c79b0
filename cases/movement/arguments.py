"""The kinds of argument that this family shares: sizes, axes, positions, masks and fill values."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from opdiff.declare import OMIT, Draw, Shape, Spread, Tensor, dtypes, edge, fills, invalid, shapes

WITH_AXES = shapes(1, 2, 3, 4)
MATRICES = {**shapes(2, 3, 4), "is taller than wide": (5, 2), "is 1-d": invalid((5,))}
MASKED = (*fills.MOVED, fills.INFINITY)
"""A product with a 0/1 mask, in the place of a selection, spreads NaN from these."""
PARTNER_SPAN = (4, 9)
"""Above the first tensor's usual floats, and within every dtype, so that any cast is defined."""


def length_along(x: Tensor, dim: Any) -> int:
    """The axis's length, or any length where the axis is invalid anyway."""
    dim = 0 if dim is OMIT else dim
    return x.shape[dim] if -x.ndim <= dim < x.ndim else 1


def resized(shape: Shape, dim: Any, length: int) -> Shape:
    dim = 0 if dim is OMIT else dim
    return tuple(length if dim in (at, at - len(shape)) else n for at, n in enumerate(shape))


def written(draw: Draw, name: str, items: Sequence[int], spread: bool = False) -> Any:
    """Sizes or axes as a tuple or a list, or as separate arguments where a method takes those."""
    forms: dict[str, Any] = {"is a tuple": tuple(items), "is a list": list(items)}
    if spread and items:
        forms["is given as separate ints"] = Spread(tuple(items))
    return draw.pick(f"{name}.form", forms)


def passed(draw: Draw, name: str, value: Any) -> Any:
    """An optional argument that models pass by position as often as by keyword."""
    if value is OMIT:
        return OMIT
    forms = {"is given by keyword": value, "is given by position": Spread((value,))}
    return draw.pick(f"{name}.form", forms)


def two_axes(draw: Draw, rank: int, defaults: tuple[int, int]) -> dict[str, Any]:
    """The optional `dim1` and `dim2`, which must differ."""
    rank = max(rank, 2)
    dim1 = draw.axis("dim1", rank, optional=True)
    taken = (defaults[0] if dim1 is OMIT else dim1) % rank
    menu: dict[str, Any] = {"is left out": OMIT} if defaults[1] % rank != taken else {}
    menu |= {f"is {n}": n for n in (1, 0, 2, -1, -2) if n < rank and n % rank != taken}
    return {"dim1": dim1, "dim2": draw.pick("dim2", {**menu, "equals dim1": invalid(taken)})}


def mask(draw: Draw, name: str, shape: Shape) -> Tensor:
    return draw.tensor(name, dtype="bool", shape=shape)


def broadcast_mask(draw: Draw, name: str, shape: Shape) -> Tensor:
    """A mask that broadcasts with `shape`, or one of a dtype that torch refuses."""
    drawn = mask(draw, name, draw.broadcast(name, shape))
    menu = {"is bool": "bool", "is int64": invalid("int64"), "is float32": invalid("float32")}
    dtype = draw.pick(f"{name}.dtype", menu, "dtype")
    return Tensor(drawn.data.astype(dtype), dtype, drawn.transposed)


def one_position(draw: Draw, length: int) -> Any:
    menu = {"is inside": length // 2, "is 0": 0, "is -1": -1, "is the lowest": -length}
    return draw.pick("index", {**menu, "is out of range": invalid(length)})


def positions(
    draw: Draw, name: str, data: dtypes.Data, below: int, wraps: bool = False, checked: bool = True
) -> Tensor:
    """`data` as an index into an axis of length `below`.

    With `wraps`, torch counts negative entries from the end. Unless `checked`, what it does with
    entries past the end is unspecified.
    """
    dtype = draw.dtype(name, ("int64", "int32"))
    if data.size:
        order = np.arange(data.size).reshape(data.shape)
        negative = np.where(order % 2, data, data - below)
        menu: dict[str, Any] = {
            "is in range": data,
            "has negative entries": negative if wraps else invalid(negative),
        }
        if checked:
            menu["is out of range"] = invalid(np.where(order, data, below))
        data = draw.pick(f"{name}.values", menu, "data")
    return Tensor(np.array(data, dtype), dtype)


def unrepeated(draw: Draw, name: str, shape: Shape, dim: int, below: int) -> dtypes.Data:
    """Positions below `below` that differ along `dim`, so that no element is written twice."""
    if not -len(shape) <= dim < len(shape):
        return np.zeros(shape, "int64")
    full = resized(shape, dim, below)
    order = np.argsort(draw.integers(name, full, math.prod(full)), axis=dim)
    return np.take(order, np.arange(shape[dim]), axis=dim)


def numbers(dtype: str) -> dict[str, Any]:
    """Python numbers to write into a tensor. float32 holds neither 7.3 nor the large int."""
    menu: dict[str, Any] = {
        "is a Python float": 7.3,
        "is a Python int": 7,
        "is 0": 0,
        "is True": True,
    }
    if dtype != "uint8":
        menu["is negative"] = -100
    if dtype in dtypes.FLOATS:
        menu["is -inf"] = -math.inf
        menu["is -1e9"] = -1e9
        menu["is the dtype's lowest"] = -dtypes.largest(dtype)
        menu["is NaN"] = edge(math.nan)
    if dtype in ("int64", "int32"):
        menu["is a large int"] = edge(int(np.iinfo(dtype).max) - 2)
    if dtype in dtypes.COMPLEX:
        menu["is a Python complex"] = 1.5 - 2j
    return menu


def fill_value(draw: Draw, name: str, x: Tensor) -> Any:
    """A number or a 0-d tensor."""
    value = draw.pick(name, {**numbers(x.dtype), "is a 0-d tensor": None})
    if value is None:
        return draw.plain(name, draw.partner_dtype(name, x), (), PARTNER_SPAN)
    return value


def source_dtype(draw: Draw, name: str, x: Tensor) -> str:
    """For a source that torch wants in the destination's dtype."""
    other = "float64" if x.dtype == "float32" else "float32"
    menu = {"has the same dtype": x.dtype, "has another dtype": invalid(other)}
    return str(draw.pick(f"{name}.dtype", menu, "dtype"))
