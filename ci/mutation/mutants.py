"""The mutants of a case, each with an input that shows it.

Those inputs are made from the plainest sample by general edits, not by the case's generator. So a
mutant counts even where the generator would never reach it.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from opdiff.inputs import dtypes
from opdiff.inputs.dtypes import Data
from opdiff.inputs.values import Call, Tensor
from opdiff.plan.space import Space

_AXES = ("dim", "dim0", "dim1", "dim2", "dims", "axis", "start_dim", "end_dim", "dimension")
_DTYPES = ("float64", "float16", "bfloat16", "int64", "int32", "uint8", "bool", "complex64")
_NO_EFFECT_ON_RESULT = ("inplace",)
_PLAIN = (bool, int, float, str, tuple, list)


@dataclass(frozen=True)
class Mutant:
    fault: str
    detail: Any
    probe: Call | None
    """Shows the fault if torch accepts it. None for a fault in an argument, which always counts."""


def mutants(space: Space) -> Iterator[Mutant]:
    yield from _in_arguments(space)
    call = space.plainest.call
    if not space.case.policy.draws:
        yield Mutant("error", None, call)
    first = next((leaf for leaf in call.leaves() if isinstance(leaf, Tensor)), None)
    if first is None or not first.data.size:
        return

    def edited(edit: Callable[[Data], Data], dtype: str = "") -> Call:
        def change(leaf: Any) -> Any:
            if not isinstance(leaf, Tensor) or leaf.dtype != first.dtype:
                return leaf
            data = edit(leaf.data) if leaf.shape == first.shape else leaf.data
            data = data.real if dtype and dtype not in dtypes.COMPLEX else data
            with np.errstate(invalid="ignore"):
                return Tensor(dtypes.rounded(data, dtype or leaf.dtype), dtype or leaf.dtype)

        return call.map(change)

    for dtype in _DTYPES:
        yield Mutant("dtype", dtype, edited(np.copy, dtype))
    for rank in range(5):
        yield Mutant("rank", rank, edited(lambda data, rank=rank: _with_rank(data, rank)))
    if first.dtype != "bool":
        yield Mutant("negative", None, edited(np.negative))
    if first.dtype in dtypes.FLOATS:
        yield Mutant("NaN", None, edited(lambda data: np.where(data == data.max(), np.nan, data)))
    if first.ndim:
        yield Mutant("long axis", 100, edited(lambda data: np.repeat(data, 100, axis=0)))
        yield Mutant("size-1 axis", None, edited(lambda data: data[:1]))


def _with_rank(data: Data, rank: int) -> Data:
    while data.ndim < rank:
        data = np.stack([data, data])
    return np.asarray(data[(0,) * (data.ndim - rank)])


def _in_arguments(space: Space) -> Iterator[Mutant]:
    case = space.case
    if case.script:
        return
    plainest = space.plainest.call.arguments
    for parameter in case.signature.parameters[1:]:
        name = parameter.name
        if name in case.constants or name in _NO_EFFECT_ON_RESULT:
            continue
        usual = plainest.get(name)
        if not parameter.by_position or isinstance(usual, Tensor):
            yield Mutant("ignores", (name, None), None)
        elif _is_plain(usual):
            yield Mutant("ignores", (name, usual), None)
        if name in _AXES:
            yield Mutant("axis", (name, None), None)
        if not parameter.by_position and (other := _another_default(parameter.default)) is not None:
            yield Mutant("default", (name, other), None)


def _is_plain(value: Any) -> bool:
    return all(isinstance(leaf, _PLAIN) for leaf in Call(value=value).leaves())


def _another_default(source: str | None) -> Any:
    try:
        default = ast.literal_eval(source or "None")
    except ValueError:
        return None
    if isinstance(default, bool):
        return not default
    if isinstance(default, float):
        return default * 10 if 0 < default < 1e-3 else default / 2 + 0.125
    return default + 1 if isinstance(default, int) else None
