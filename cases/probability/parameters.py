"""Parameters and outcomes of distributions."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from opdiff.declare import Draw, Shape, Tensor, alone, dtypes, invalid

Spans = Mapping[str, Any]
"""A menu of (low, high), between which the elements lie."""

FLOATS = ("float32", "float64")
LOCATION: Spans = {"is around 0": (-1.5, 1.5), "is near 30": (28.0, 32.0)}
POSITIVE: Spans = {
    "is between 0.5 and 3": (0.5, 3.0),
    "is below 0.3": (0.05, 0.3),
    "is between 10 and 40": (10.0, 40.0),
    "is negative": invalid((-2.0, -1.0)),
}
CHANCE: Spans = {
    "is between 0.1 and 0.9": (0.1, 0.9),
    "is near 0": (0.002, 0.02),
    "is near 1": (0.98, 0.998),
    "is above 1": invalid((1.1, 1.5)),
}
UNIT: Spans = {"is inside (0, 1)": (0.05, 0.95), "is near 0": (0.001, 0.01)}

_BATCH = (2, 3)


@dataclass(frozen=True)
class Batch:
    """The parameters of a batch of distributions, by name."""

    parameters: dict[str, Any]
    dtype: str
    shape: Shape


def within(draw: Draw, name: str, dtype: str, shape: Shape, spans: Spans) -> Tensor:
    return draw.plain(name, dtype, shape, draw.pick(f"{name}.values", spans, "data"))


def batch(draw: Draw, spans: Mapping[str, Spans]) -> Batch:
    """Parameters that each hold one number for a distribution. A shape of None is a float."""
    count = len(spans)
    forms: dict[str, Any] = {
        "is 2-d": [_BATCH] * count,
        "is 1-d": [(4,)] * count,
        "has one element": [(1,)] * count,
        "is 0-d": [()] * count,
        "is given as Python floats": [None] * count,
    }
    if count > 1:
        rest = [_BATCH] * (count - 1)
        forms["broadcasts the first parameter"] = [_BATCH[1:], *rest]
        forms["broadcasts the last parameter"] = [*rest, _BATCH[1:]]
        forms["has a Python float as its last parameter"] = alone([*rest, None])
    shapes: list[Shape | None] = draw.pick("the batch", forms, "shape")
    dtype = "float32" if shapes[0] is None else draw.dtype("the batch", FLOATS)
    parameters: dict[str, Any] = {}
    for (name, menu), shape in zip(spans.items(), shapes, strict=True):
        tensor = within(draw, name, dtype, shape or (), menu)
        parameters[name] = float(str(tensor.data[()])) if shape is None else tensor
    return Batch(parameters, dtype, max((shape or () for shape in shapes), key=len))


def value_shape(draw: Draw, shape: Shape) -> Shape:
    menu = {"has one outcome for each distribution": shape, "has several outcomes": (5, *shape)}
    return tuple(draw.pick("value.shape", menu, "shape"))


def outcomes(draw: Draw, of: Batch, spans: Spans) -> Tensor:
    return within(draw, "value", of.dtype, value_shape(draw, of.shape), spans)


def counts(draw: Draw, dtype: str, shape: Shape, below: int) -> Tensor:
    """Whole numbers in [0, below), spread over that range."""
    shape = value_shape(draw, shape)
    step = max(below // math.prod(shape), 1)
    return Tensor(dtypes.rounded(draw.integers("value", shape, below // step) * step, dtype), dtype)


def on_simplex(draw: Draw, name: str, dtype: str, shape: Shape) -> Tensor:
    """Multiples of 1/256, so that each row's sum is 1 in every dtype."""
    weights = draw.plain(name, "float64", shape).data
    shares = (weights / weights.sum(-1, keepdims=True) * 256) // 1
    shares[..., -1] += 256 - shares.sum(-1)
    return Tensor(dtypes.rounded(shares / 256, dtype), dtype)
