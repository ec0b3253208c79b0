"""Decides which of torch's arrays each tensor of a model takes. It never guesses by shape."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from .checkpoints import Stored

_NATIVE_NAMES = {
    r"(bn2d\.)?gamma$|(scale|embedding_table|_weight|w)$": "weight",
    r"(bn2d\.)?beta$": "bias",
    r"(bn2d\.)?moving_mean$|_mean$": "running_mean",
    r"(bn2d\.)?moving_variance$|_variance$": "running_var",
    r"cross_attn(?=\.)": "multihead_attn",
    r"dense(?P<number>[12])(?=\.)": r"linear\g<number>",
}
"""Parts of the native layers' names, and torch's for them."""
_PROJECTION = re.compile(r"(.*?)(?<![^.])([qkv])_proj\.(weight|bias)")
_COUNTER = "num_batches_tracked"
"""Native layers have none, and files often leave it out."""
_MOST_LISTED = 20


class Source(NamedTuple):
    """Where a tensor's values come from."""

    name: str
    third: int | None = None
    """Of a joint projection's rows: 0 for the query, 1 for the key, 2 for the value."""
    transposed: bool = False

    def shape(self, stored: Mapping[str, Stored]) -> tuple[float, ...]:
        shape: tuple[float, ...] = stored[self.name].shape
        if self.third is not None and shape:
            shape = (shape[0] / 3, *shape[1:])
        return shape[::-1] if self.transposed else shape

    def values(self, stored: Mapping[str, Stored]) -> Any:
        values = stored[self.name].read()
        if self.third is not None:
            values = np.split(values, 3)[self.third]
        return values.T if self.transposed else values


def sources_for(name: str) -> Iterator[Source]:
    """What torch may call a tensor of the model, its own name first."""
    native = name
    for pattern, own in _NATIVE_NAMES.items():
        native = re.sub(rf"(?<![^.])(?:{pattern})", own, native)
    yield from (Source(name), Source(native))
    if found := _PROJECTION.fullmatch(native):
        owner, letter, kind = found.groups()
        yield Source(f"{owner}{letter}_proj_{kind}")
        yield Source(f"{owner}in_proj_{kind}", "qkv".index(letter))


def placed(
    held: Mapping[str, Any], transposed: Collection[int], stored: Mapping[str, Stored], path: object
) -> Iterator[tuple[Any, Any]]:
    """Each tensor with its values. All is checked first, so an error leaves the model as it was.

    A tied tensor is held under several names. `transposed` has the ids of those that the target
    stores the other way round.
    """
    names: dict[int, list[str]] = {}
    for name, tensor in held.items():
        names.setdefault(id(tensor), []).append(name)
    plan, faults, taken = [], [], []
    for own in names.values():
        tensor = held[own[0]]
        firsts = (next((s for s in sources_for(n) if s.name in stored), None) for n in own)
        sources = [s._replace(transposed=id(tensor) in transposed) for s in firsts if s]
        taken += sources
        if fault := _fault(own[0], tuple(tensor.shape), sources, stored):
            faults.append(fault)
        elif sources:
            plan.append((tensor, sources[0]))
    faults += _left_over(taken, stored)
    if faults:
        more = [f"and {len(faults) - _MOST_LISTED} more"] if len(faults) > _MOST_LISTED else []
        lines = [f"{path} does not fit the model:", *faults[:_MOST_LISTED], *more]
        raise ValueError("\n  ".join(lines))
    for tensor, source in plan:
        yield tensor, np.ascontiguousarray(source.values(stored)).reshape(tensor.shape)


def _fault(
    name: str, shape: tuple[int, ...], sources: list[Source], stored: Mapping[str, Stored]
) -> str:
    if not sources:
        return "" if name.endswith(_COUNTER) else f"the file has nothing for the model's {name}"
    first, *others = sources
    # MindSpore's Conv1d and Paddle's Bilinear have a further axis of length 1.
    given = first.shape(stored)
    with_an_axis = [(*given[:at], 1, *given[at:]) for at in range(len(given) + 1)]
    if shape != given and shape not in with_an_axis:
        return f"{first.name} is {stored[first.name].shape}, but the model's {name} is {shape}"
    for other in others:
        if not np.array_equal(first.values(stored), other.values(stored), equal_nan=True):
            return f"{first.name} and {other.name} differ, but the model ties them"
    return ""


def _left_over(taken: list[Source], stored: Mapping[str, Stored]) -> Iterator[str]:
    thirds: dict[str, set[int | None]] = {}
    for source in taken:
        thirds.setdefault(source.name, set()).add(source.third)
    for name in stored:
        if name in thirds and None not in thirds[name] and len(thirds[name]) < 3:
            yield f"the model has a place for only a part of the file's {name}"
        if (
            name not in thirds
            and not name.endswith(_COUNTER)
            and not _is_tied(name, thirds, stored)
        ):
            yield f"the model has no place for the file's {name}"


def _is_tied(name: str, taken: Collection[str], stored: Mapping[str, Stored]) -> bool:
    """A port may use its embedding as its head, and so hold that matrix once."""
    shape = stored[name].shape
    if len(shape) < 2:
        return False
    values = stored[name].read()
    alike = (stored[other] for other in taken if stored[other].shape == shape)
    # Two constant matrices are equal by chance.
    is_varied = bool(values.size) and values.min() != values.max()
    return is_varied and any(np.array_equal(values, other.read()) for other in alike)
