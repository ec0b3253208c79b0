"""The inputs that every pair of an operation is checked on: the same on every machine."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import msgspec

from opdiff.catalogue.tables import CASES_FOLDER
from opdiff.check.mixtures import distilled, in_half_precision
from opdiff.check.model_calls import model_samples
from opdiff.errors import CaseError
from opdiff.files import read_shipped
from opdiff.inputs.choices import Recipe, Sample
from opdiff.inputs.codec import decode_call, encode_call
from opdiff.inputs.values import Call
from opdiff.language.text import Phase
from opdiff.record.finding import Witness
from opdiff.record.outcomes import input_key
from opdiff.search.backward import has_own_gradient
from opdiff.search.covering import with_extras
from opdiff.search.space import Space

WITNESSES = CASES_FOLDER / "witnesses.jsonl.gz"
"""Those of all shipped pairs and versions. ci/gather_witnesses.py writes it."""


@dataclass(frozen=True, eq=False)
class Input:
    phase: Phase
    sample: Sample
    key: str

    @property
    def risk(self) -> int:
        """What may corrupt the heap runs last, so that it cannot spoil an ordinary input."""
        return (not self.sample.is_ordinary) + self.sample.is_invalid


class Corpus:
    def __init__(self, space: Space) -> None:
        """`space` has the seed 0."""
        self.space = space
        self._inputs: dict[str, Input] = {}
        self._of_models: dict[str, list[Input]] = {}

    @cached_property
    def singles(self) -> list[Input]:
        """Each option alone, forward and backward."""
        samples = dict.fromkeys(self.space.singles.values())
        forward = (self.of("forward", s) for s in samples if not s.call.manner.is_of_gradients)
        backward = (self.of("backward", s) for s in samples if has_own_gradient(s))
        return _in_order([*forward, *backward])

    @cached_property
    def alone(self) -> set[Input]:
        initial = (self.of("initial", s) for s in self.space.singles.values() if not s.extras)
        return {*self.singles, *(initial if self.space.case.has_weights else ())}

    def of_models(self, api: str) -> list[Input]:
        """The recorded calls of one of the operation's names."""
        if api not in self._of_models:
            phases: tuple[Phase, ...] = ("forward", "backward")
            found = [
                self.of(phase, sample)
                for sample, trains in model_samples(self.space, api)
                for phase in phases[: 1 + trains]
            ]
            self._of_models[api] = _in_order(found)
        return self._of_models[api]

    @cached_property
    def whole(self) -> list[Input]:
        mixed = (self.of(phase, sample) for phase, sample in distilled(self.space))
        extras = (self.of("forward", sample) for sample in with_extras(self.space))
        return _in_order([*self.singles, *mixed, *extras, *self.given])

    @cached_property
    def on_a_card(self) -> list[Input]:
        """There half precision is what models use, and float64 may not exist."""
        halves = list(in_half_precision(self.space))
        more = [self.of(phase, sample) for phase in ("forward", "backward") for sample in halves]
        return _in_order([*self.whole, *more])

    @cached_property
    def given(self) -> list[Input]:
        """The case's examples, and the witnesses of all its pairs."""
        examples = self.space.case.examples.values()
        found = [self.of("forward", Sample(call, Recipe(0))) for call in examples]
        for line in witness_lines().get(self.space.case.name, ()):
            _, phase, witness = msgspec.json.decode(line, type=tuple[str, Phase, Witness])
            found += filter(None, [self.stored(phase, witness)])
        return found

    def of(self, phase: Phase, sample: Sample) -> Input:
        key = input_key(phase, encode_call(sample.call))
        return self._inputs.setdefault(key, Input(phase, sample, key))

    def stored(self, phase: Phase, witness: Witness) -> Input | None:
        """None if the case has changed so that it cannot take the input."""
        key = input_key(phase, witness.call)
        if key not in self._inputs and (sample := self.sample(witness.call, witness)):
            self._inputs[key] = Input(phase, sample, key)
        return self._inputs.get(key)

    def sample(self, stored: dict[str, Any], witness: Witness) -> Sample | None:
        try:
            call = decode_call(stored)
            drawn = self.space.sample(Recipe(witness.seed, witness.choices))
        except (CaseError, KeyError, IndexError, ValueError):
            return None
        fits = call.arguments.keys() <= set(self.space.case.signature.names)
        # A call may take a text for a path or a function's name, and the file may be a stranger's.
        is_safe = not _texts(call) or _texts(call) <= _texts(drawn.call) | self._own_texts
        return replace(drawn, call=call) if fits and is_safe else None

    @cached_property
    def _own_texts(self) -> set[str]:
        calls = [*(s.call for s in self.space.singles.values()), *self.space.case.examples.values()]
        return set[str]().union(*map(_texts, calls))


def _in_order(inputs: Iterable[Input]) -> list[Input]:
    distinct = {item.key: item for item in inputs}.values()
    return sorted(distinct, key=lambda item: (item.risk, item.phase != "forward"))


def _texts(call: Call) -> set[str]:
    return {leaf for leaf in call.leaves() if isinstance(leaf, str)}


@cache
def witness_lines() -> dict[str, list[str]]:
    """By case: lines that begin with its name, as in `["torch.abs",`."""
    lines = defaultdict(list)
    for line in filter(None, read_shipped(WITNESSES).split("\n")):
        lines[line[2 : line.index('"', 2)]].append(line)
    return dict(lines)
