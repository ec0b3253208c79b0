"""Finds the sample that is most like a call from elsewhere, so that conditions can speak of it."""

import math
from typing import Any

import numpy as np

from opdiff.inputs.choices import Sample
from opdiff.inputs.shapes import LONG, MILLION
from opdiff.inputs.values import OMIT, Array, Call, Image, Spread, Tensor
from opdiff.search.space import Space

_ROUNDS = 2
"""A choice may only be offered, or only matter, once a later one is made."""
_UNLIKE = 12.0


def nearest(space: Space, call: Call) -> Sample:
    wanted = _traits(call)
    distances: dict[Sample, float] = {}

    def distance(sample: Sample) -> float:
        if sample not in distances:
            oddness = 0.1 * len(sample.recipe.choices) + _UNLIKE * sample.is_invalid
            distances[sample] = _apart(_traits(sample.call), wanted) + oddness
        return distances[sample]

    best = space.plainest
    for _ in range(_ROUNDS):
        tried: set[str] = set()
        while choice := next((c for c in best.offered.values() if c.name not in tried), None):
            tried.add(choice.name)
            others = (space.sample(best.recipe.choosing(choice.name, n)) for n in choice.labels)
            best = min((best, *others), key=distance)
    return best


Traits = dict[tuple[str, str], tuple[Any, float]]
"""By argument and trait: its value, and how much a difference in it counts."""


def _traits(call: Call) -> Traits:
    manner = call.manner
    spelling = (bool(manner.by_position), bool(manner.by_keyword), manner.has_out)
    ways = (*spelling, manner.writes, manner.twice, manner.only, call.overwritten, call.use)
    traits: Traits = {("", str(at)): (way, 4) for at, way in enumerate(ways)}
    for name, value in call.arguments.items():
        traits |= {(name, trait): weighed for trait, weighed in _of_value(value).items()}
    return traits


def _of_value(value: Any) -> dict[str, tuple[Any, float]]:
    kind = {"kind": (type(value), _UNLIKE)}
    if isinstance(value, Tensor | Array | Image):
        return kind | _of_data(value)
    if isinstance(value, list | tuple | Spread):
        items = value.items if isinstance(value, Spread) else value
        marks = [n if n in (0, 1, -1) else int for n in items if type(n) is int]
        first = next((_of_data(x) for x in items if isinstance(x, Tensor)), {})
        return first | {
            "kind": (tuple, _UNLIKE),
            "container": (type(value), 1),
            "length": (len(items), 1),
            "items": ({type(item) for item in items}, 3),
            "marks": (set(marks), 1),
        }
    if isinstance(value, int | float) and not isinstance(value, bool):
        scale = round(math.log10(abs(value))) if value and math.isfinite(value) else repr(value)
        kind = {"kind": (float, _UNLIKE), "type": (type(value), 1)}
        sign = (value < 0, value == 0, abs(value) == 1)
        return kind | {"value": (value, 1), "sign": (sign, 1), "scale": (scale, 0.5)}
    return kind | {"value": (value, 4)}


def _of_data(value: Tensor | Array | Image) -> dict[str, tuple[Any, float]]:
    shape, flat = value.data.shape, value.data.reshape(-1)[: 4 * LONG].real.astype(float)
    finite = flat[np.isfinite(flat)]
    largest = float(abs(finite).max(initial=0))
    return {
        "dtype": (getattr(value, "dtype", value.data.dtype), 4),
        "rank": (len(shape), 2),
        "empty": (not flat.size, 6),
        "one element": (flat.size == 1, 1),
        "size-1 axis": (1 in shape, 0.3),
        "square": (len(shape) > 1 and shape[-1] == shape[-2], 0.3),
        "long": (max(shape, default=0) >= LONG, 0.3),
        "real size": (tuple(at for at, n in enumerate(shape) if n > 0.9 * MILLION), 3),
        "transposed": (getattr(value, "transposed", False), 0.5),
        "NaN": (bool(np.isnan(flat).any()), 3),
        "infinity": (bool(np.isinf(flat).any()), 3),
        "zeros": (bool((flat == 0).any()), 0.3),
        "ignored labels": (bool((flat == -100).any()), 3),
        "signs": ((bool((flat < 0).any()), bool((flat > 0).any())), 1),
        "scale": (round(math.log10(largest) / 2) if largest else 0, 0.5),
    }


def _apart(one: Traits, other: Traits) -> float:
    absent = (OMIT, 0.0)
    pairs = ((one.get(key, absent), other.get(key, absent)) for key in one.keys() | other.keys())
    return sum(max(a[1], b[1]) for a, b in pairs if a[0] != b[0])
