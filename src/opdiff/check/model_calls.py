"""The calls that real models make, with generated values. ci/models/record.py records them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from opdiff.catalogue.tables import CASES_FOLDER
from opdiff.files import read_shipped
from opdiff.inputs import dtypes, periods, stream
from opdiff.inputs.choices import Recipe, Sample
from opdiff.inputs.codec import decode_value
from opdiff.inputs.values import Call, Manner, Tensor, Use
from opdiff.search.positions import by_position, dropout_of, named
from opdiff.search.space import Space

MODEL_CALLS = CASES_FOLDER / "model-calls.jsonl.gz"
_TAGS = {"slice", "dtype", "complex", "ellipsis", "float"}
_MOST_ELEMENTS = 200_000
"""Of inputs, weights and result. A larger call differs from a smaller one only in its widths."""
_MOST_DRAWN = 4096
"""For a random call, which is made a hundred times."""


class ModelCall(msgspec.Struct):
    """The smallest of the calls that differ only in their sizes."""

    api: str
    arguments: dict[str, Any]
    """A positional one is named by its place."""
    models: list[str]
    elements: int
    trains: bool
    built: dict[str, Any] | None = None
    """A layer's own arguments."""
    training: bool | None = None
    made: int = 0


def read_calls(path: Path = MODEL_CALLS) -> list[ModelCall]:
    return msgspec.json.Decoder(ModelCall).decode_lines(read_shipped(path))


@cache
def _by_api() -> dict[str, list[ModelCall]]:
    calls = defaultdict(list)
    for call in read_calls():
        calls[call.api].append(call)
    return dict(calls)


def model_samples(space: Space, api: str) -> Iterator[tuple[Sample, bool]]:
    """Each with whether the models differentiate it."""
    most = _MOST_DRAWN if space.case.policy.is_random else _MOST_ELEMENTS
    for recorded in _by_api().get(api, ()):
        if recorded.elements <= most and (call := as_call(recorded, space)):
            yield Sample(call, Recipe(0), models=tuple(recorded.models)), recorded.trains


def as_call(recorded: ModelCall, space: Space) -> Call | None:
    """None where the case is a scenario, or lacks one of the call's parameters."""
    case = space.case
    if not case.is_one_call:
        return None
    parameters = case.signature.parameters
    written = _drawn(recorded.arguments if recorded.built is None else recorded.built, "")
    keywords = {name: value for name, value in written.items() if not name.isdigit()}
    if recorded.built is None:
        arguments = named(space, written)
    else:
        positional = [value for name, value in written.items() if name.isdigit()]
        arguments = by_position(space, [p.name for p in parameters], positional, list(keywords))
        keywords.pop("dtype", None)
        arguments |= keywords | named(space, _drawn(recorded.arguments, "inputs"))
    call = Call(**arguments)
    if arguments.keys() - set(case.signature.names) or any(
        getattr(leaf, "dtype", getattr(leaf, "name", "bool")) not in dtypes.ALL
        for leaf in call.leaves()
    ):
        return None
    given = [p for p in parameters if p.name in arguments]
    call.manner = Manner(
        by_position=tuple(p.name for p in given if not p.by_position and p.name not in keywords),
        by_keyword=tuple(p.name for p in given if p.by_position and p.name in keywords),
    )
    if recorded.training is not None and (case.uses or case.has_weights):
        call.use = Use.TRAINING if recorded.training else Use.EVAL
    if not case.policy.is_random and (rate := dropout_of(call, space)):
        call.arguments[rate] = 0.0
    return call


def _drawn(stored: Any, key: str) -> Any:
    if isinstance(stored, list):
        return [_drawn(item, f"{key}/{at}") for at, item in enumerate(stored)]
    if not isinstance(stored, dict):
        return stored
    if stored.keys() == {"drawn"}:
        return _tensor(key, **stored["drawn"])
    if stored.keys() == {"tuple"}:
        return tuple(_drawn(stored["tuple"], key))
    if key.count("/") and len(stored) == 1 and stored.keys() <= _TAGS:
        return decode_value(stored)
    return {name: _drawn(item, f"{key}/{name}") for name, item in stored.items()}


def _tensor(
    key: str, dtype: str, shape: list[int], range: list[Any], outliers: list[str]
) -> Tensor:
    low, high = range
    count = periods.to_draw(tuple(shape), most=0)
    if isinstance(low, int):
        # In steps that visit the whole range before any value repeats, as indices must.
        span = min(high - low + 1, 2**31)
        step = next(n for n in (7, 11, 13, 17, 19, 23, 29, 31, 37, 41) if math.gcd(n, span) == 1)
        flat = high - (np.arange(count) * step + len(key)) % span
    else:
        flat = low + (high - low) * stream.uniform(f"{key}/{shape}", count)
    flat = dtypes.rounded(flat, dtype if dtype in dtypes.ALL else "float32")
    for at, outlier in enumerate(outliers):
        flat[1 + at :: 4] = float(outlier)
    return Tensor(periods.filling(flat, tuple(shape)), dtype)
