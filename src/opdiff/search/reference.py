"""torch's answers for one API, computed once for all its pairs."""

import ast
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from opdiff.catalogue.forms import is_in_place
from opdiff.inputs.choices import Sample
from opdiff.inputs.dtypes import Data
from opdiff.inputs.values import Call
from opdiff.oracle.gradients import gradients_in
from opdiff.oracle.precise import Precise, widened
from opdiff.programs.dialects import TORCH
from opdiff.programs.layers import Layer, Shapes
from opdiff.programs.program import Program, in_float64
from opdiff.programs.side import Side
from opdiff.programs.spellings import verbatim
from opdiff.search.space import Space
from opdiff.workers.outcomes import Outcome, Returned
from opdiff.workers.worker import Worker

_FLOAT = re.compile(r"\d+\.\d+(e-?\d+)?|\d+e-?\d+")
_TRIES = 4
_ROOM = 64 << 20
"""Bytes of answers to keep. With their float64 runs, one API's take hundreds of MB."""


class Reference:
    def __init__(self, space: Space, api: str, worker: Worker) -> None:
        self.space = space
        self.case = case = space.case
        self.installed = worker.describe(api)
        spelling = verbatim(case, api, "torch", self.installed.is_property)
        layer = Layer(self.shapes_of if case.has_weights else None, is_lazy=".Lazy" in api)
        self.side = Side(
            TORCH,
            api,
            spelling,
            is_in_place(api),
            case.view,
            layer if case.has_weights or case.uses else None,
        )
        self.python = worker.python
        self._worker = worker
        self._answers: dict[object, tuple[Outcome, Precise]] = {}
        self._ahead: dict[object, Outcome] = {}
        self._moved: dict[object, Outcome] = {}
        self._room = _ROOM
        self._shapes: dict[object, Shapes] = {}

    def answer(
        self, key: object, call: Call, program_of: Callable[[Call], Program]
    ) -> tuple[Outcome, Precise]:
        if key in self._answers:
            return self._answers[key]

        def run_in_float64(wide: Call) -> Outcome:
            outcome = self.ask(in_float64(program_of(wide)))
            if self._room <= 0:
                # A kept answer keeps these runs too, which for a model's gradients take 1 GB.
                self._answers.pop(key, None)
            return outcome

        has_room = self._room > 0 or key in self._ahead
        outcome = self._ahead.pop(key, None) or self.ask(program_of(call))
        answer = outcome, Precise(call, run_in_float64)
        if has_room:
            self._answers[key] = answer
        return answer

    def ask_ahead(self, programs: Mapping[object, Callable[[], Program]]) -> None:
        """By the keys that `answer` will be given."""
        keys = [key for key in programs if key not in self._answers] if self._room > 0 else []
        self._ahead = dict(
            zip(keys, self._worker.run_ahead([programs[k]() for k in keys]), strict=False)
        )
        self._room -= sum(o.output.nbytes for o in self._ahead.values() if isinstance(o, Returned))

    def forget(self) -> None:
        """Lets go of the answers, which for a traced call may be large."""
        self._answers.clear()
        self._moved.clear()
        self._room = _ROOM

    def moved_gradients(self, call: Call, moves: Mapping[str, Data]) -> Outcome:
        """Each argument's judge asks for the same moves, and so does each pair."""
        key = call, *((name, hashlib.sha256(by.tobytes()).digest()) for name, by in moves.items())
        if key in self._moved:
            return self._moved[key]
        program = in_float64(self.side.backward(widened(call), self.differentiable))
        moved = {f"{name}_data": program.arrays[f"{name}_data"] + by for name, by in moves.items()}
        arrays = {name: np.asarray(data) for name, data in moved.items()}
        outcome = self.ask(replace(program, arrays={**program.arrays, **arrays}))
        if self._room > 0:
            self._moved[key] = outcome
        return outcome

    @cached_property
    def differentiable(self) -> frozenset[str]:
        """The tensor variables that torch gives a gradient to, on some plain sample."""
        calls: dict[str, list[Call]] = {}
        for sample in self._ordinary_singles:
            for name in self.side.inexact_variables(sample.call):
                calls.setdefault(name, []).append(sample.call)
        return frozenset(
            name
            for name in calls
            if any(
                name in gradients_in(self._worker.run(self.side.backward(call, [name])))
                for call in islice(calls[name], _TRIES)
            )
        )

    @cached_property
    def weight_names(self) -> list[str]:
        """All that torch's layer has under any one option."""
        found = (name for s in self._ordinary_singles for name in self.shapes_of(s.call))
        return list(dict.fromkeys(found))

    @property
    def _ordinary_singles(self) -> list[Sample]:
        return [
            s for s in dict.fromkeys(self.space.singles.values()) if s.is_ordinary and not s.extras
        ]

    def has_order_of(self, call: Call) -> bool:
        """Whether torch takes the call's positional arguments for what the case means by them."""
        real, last = list(self.installed.positions), call.manner.by_position[-1:]
        if not last or last[0] not in real:
            return True
        return real.index(last[0]) == self.case.signature.names.index(last[0])

    def shapes_of(self, call: Call) -> Shapes:
        probe = self.side.probe(call)
        # No float decides a shape, and the float64 runs move them all.
        inputs = self.case.signature.inputs or ()
        is_lazy = self.side.layer and self.side.layer.is_lazy
        key = (
            _FLOAT.sub("", probe.body),
            *(
                a.shape
                for n, a in probe.arrays.items()
                if is_lazy or n.removesuffix("_data") not in inputs
            ),
        )
        if key not in self._shapes:
            outcome = self._worker.run(probe)
            if not isinstance(outcome, Returned):
                return {}
            items = (outcome.output.items or {}).items()
            self._shapes[key] = {str(name): ast.literal_eval(item.text) for name, item in items}
        return self._shapes[key]

    def ask(self, program: Program) -> Outcome:
        outcome = self._worker.run(program)
        if isinstance(outcome, Returned):
            self._room -= outcome.output.nbytes
        return outcome
