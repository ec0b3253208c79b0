"""The mutants of a case, each with an input that shows it.

Those inputs are made from the plainest sample by general edits, not by the case's generator. So a
mutant counts even where the generator would never reach it.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from opdiff.catalogue.model import Case
from opdiff.inputs import dtypes
from opdiff.inputs.dtypes import Data
from opdiff.inputs.values import Call, Manner, Tensor
from opdiff.search.reference import Reference
from opdiff.search.space import Space

_AXES = ("dim", "dim0", "dim1", "dim2", "dims", "axis", "start_dim", "end_dim", "dimension")
_DTYPES = ("float64", "float16", "bfloat16", "int64", "int32", "uint8", "bool", "complex64")
_NO_EFFECT_ON_RESULT = ("inplace", "foreach", "validate_args")
_OF_CLASSES = ("torch.nn.", "torch.optim.", "torch.distributions.")
_OF_GRADIENTS = ("gradient: 1% too large", "gradient: zero", "gradient: reversed")
_OF_WEIGHTS = ("gradient of a weight", "state: frozen weight", "distribution: initial weight")
_OF_DRAWS = ("distribution: wide", "distribution: shifted")
_ACCUMULATING = ("sum", "mean", "nan", "cum", "logsum", "logcum", "norm", "softmax", "std", "var")
_PLAIN = (bool, int, float, str, tuple, list)


@dataclass(frozen=True)
class Mutant:
    fault: str
    detail: Any
    probe: Call | None
    """Shows the fault if torch accepts it. None for a fault in an argument, which always counts."""
    if_it_shows: bool = False
    """It counts if it changes a byte of the result for some option alone."""

    @property
    def phase(self) -> str:
        if self.fault.startswith("gradient"):
            return "backward"
        return "initial" if "initial" in self.fault else "forward"


def is_class(api: str) -> bool:
    return api.startswith(_OF_CLASSES) and api.rpartition(".")[2][0].isupper()


def mutants(reference: Reference) -> Iterator[Mutant]:
    if is_class(reference.side.api):
        yield from _in_class(reference)
    else:
        yield from _in_function(reference)


def _in_class(reference: Reference) -> Iterator[Mutant]:
    case, api = reference.case, reference.side.api
    for parameter in case.signature.parameters:
        name = parameter.name
        if not parameter.by_position and name in reference.installed.names and _matters(name, case):
            yield Mutant("ignores", (name, None), None)
            if (other := _another_default(parameter.default)) is not None:
                yield Mutant("default", (name, other), None)
    faults: list[tuple[str, Any]] = []
    if case.has_weights:
        names = reference.weight_names
        faults += product(_OF_WEIGHTS, dict.fromkeys([*names[:2], *names[-1:]]))
        faults += [("state: stale buffers", None), ("state: hasty buffers", None)]
    if case.signature.inputs is not None and api.startswith("torch.nn."):
        faults += [("state: fixed mode", True), ("state: fixed mode", False)]
    if api.startswith("torch.optim."):
        faults += [("state: skipped step", 2), ("state: skipped step", 9)]
        if "lr_scheduler" not in api:
            faults += [("state: forgotten moments", None), ("state: long steps", None)]
    if api.startswith("torch.distributions."):
        faults += product((*_OF_DRAWS, "error"), [None])
    yield from (Mutant(fault, detail, None, if_it_shows=True) for fault, detail in faults)


def _in_function(reference: Reference) -> Iterator[Mutant]:
    space, case = reference.space, reference.case
    yield from _in_arguments(space)
    call = space.plainest.call
    if case.policy.is_random:
        yield from (Mutant(fault, None, call) for fault in _OF_DRAWS)
    else:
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

    if not (case.no_gradient or case.policy.is_random):
        for place in range(min(len(reference.differentiable), 3)):
            yield from (Mutant(fault, place, call) for fault in _OF_GRADIENTS)
        if reference.differentiable:
            with_zero = edited(lambda data: np.where(data == data.max(), 0, data))
            yield Mutant("gradient: zero below 0", 0, edited(np.negative))
            yield Mutant("gradient: NaN at 0", 0, with_zero)
            yield Mutant("gradient: doubled in 3-d", 0, edited(lambda data: _with_rank(data, 3)))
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
    if first.ndim == 2 and case.name.rpartition(".")[2].startswith(_ACCUMULATING):
        yield Mutant("real size", 10**6, edited(lambda data: np.resize(data, (10**6, 2))))
    if case.is_one_call and not case.script and not case.policy.is_random:
        yield from _in_manners(reference, call)


def _in_manners(reference: Reference, call: Call) -> Iterator[Mutant]:
    def written(arguments: dict[str, Any], **manner: Any) -> Call:
        other = Call(**call.arguments | arguments)
        other.manner = Manner(**manner)
        return other

    parameters = reference.case.signature.parameters
    required = [p.name for p in parameters if p.by_position and p.name in call.arguments]
    for optional in parameters[len(required) : len(required) + 1]:
        if (value := _another_default(optional.default)) is not None and not optional.by_position:
            probe = written({optional.name: value}, by_position=(optional.name,))
            yield Mutant("spelling: by position", len(required), probe)
    for name in required[1:2]:
        yield Mutant("spelling: by keyword", name, written({}, by_keyword=tuple(required[1:])))
    yield Mutant("spelling: out ignored", None, written({}, has_out=True))
    if tuples := {name: list(x) for name, x in call.arguments.items() if type(x) is tuple}:
        yield Mutant("spelling: a list", None, written(tuples))
    floats = {n: x for n, x in call.arguments.items() if getattr(x, "dtype", "") == "float32"}
    if reference.differentiable and not reference.case.no_gradient:
        yield Mutant("gradient: no second order", 0, written({}, twice=True))
        if len(floats) > 1:
            yield Mutant("gradient: doubled if alone", 0, written({}, only=next(iter(floats))))
    if len(floats) == 2 and reference.case.family.startswith("pointwise"):
        values = zip(floats.items(), (np.nan, 0.0), strict=True)
        met = {name: Tensor(np.full_like(x.data, value), x.dtype) for (name, x), value in values}
        yield Mutant("meeting", None, written(met))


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
        if not _matters(name, case):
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


def _matters(name: str, case: Case) -> bool:
    return name not in case.constants and name not in _NO_EFFECT_ON_RESULT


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
