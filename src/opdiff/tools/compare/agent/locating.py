"""Finds the lines of a module's own code at which its values part from torch's.

The code runs again under a tracer. The first value that torch never had, on the way to a wrong
result, gets torch's in its place, and so on until nothing is wrong.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .lines import Lines, Value
from .link import Error
from .model import Model, Tools
from .settings import where_set
from .source import Site

_MOST_RUNS = 12
_MOST_CANDIDATES = 48
Key = tuple[Any, ...]


class Wrong(NamedTuple):
    value: Value
    error: Error


class Located(NamedTuple):
    site: Site
    error: Error
    is_random: bool = False


class Run:
    """The values of one run of the code, each known to torch or not."""

    def __init__(self, tools: Tools, torchs: list[Any], swaps: dict[Key, Any]) -> None:
        self._tools, self._torchs, self._swaps = tools, torchs, swaps
        self.strange: dict[Value, Any] = {}
        """In order, those that torch never had, each with a copy of its elements."""
        self.claimed: set[int] = set()
        self.matches = 0
        self.wrong: list[Wrong] = []
        self.lines = Lines(tools.framework.is_tensor, self._tell)

    def _tell(self, values: list[Value]) -> None:
        framework = self._tools.framework
        for value in values:
            elements = framework.array(value.tensor)
            if self._is_torchs(elements):
                self.matches += 1
                continue
            self.strange[value] = elements.copy()
            if value.name and (given := self._swaps.get(value.key)):
                self.claimed.add(id(given))
                value.tensor = framework.standing_in(self._tools.read(given["value"]), value.tensor)

    def _is_torchs(self, elements: Any) -> bool:
        alike = [t for t in self._torchs if math.prod(t["value"]["shape"]) == elements.size]
        alike.sort(key=lambda given: id(given) in self.claimed)
        alike, flat = alike[:_MOST_CANDIDATES], elements.reshape(-1)
        found = next((given for given in alike if self._is_equal(given, flat)), None)
        if found is None:
            flat = np.sort(flat)
            shuffled = [given for given in alike if self._is_equal(given, flat, np.sort)]
            # Another order of axes is no fault, unless torch has this very shape.
            if all(tuple(given["value"]["shape"]) != elements.shape for given in shuffled):
                found = next(iter(shuffled), None)
        self.claimed.add(id(found))
        return found is not None

    def _is_equal(self, given: Any, flat: Any, arranged: Any = np.asarray) -> bool:
        expected = arranged(self._tools.read(given["value"]).reshape(-1))
        return not self._tools.link.error(expected, flat, given["value"]["dtype"]).differs

    def cone(self, of: list[Value]) -> list[Value]:
        """In order, the strange values that these are made from."""
        found, due = set(), list(of)
        while due:
            value = due.pop()
            is_swapped = value.name and value.key in self._swaps
            if value in self.strange and value not in found and not is_swapped:
                found.add(value)
                due += value.parents
        return [value for value in self.strange if value in found]

    def counterpart(self, value: Value) -> Any:
        """Of torch's values that nothing has matched, the one that this should have been."""
        elements = self.strange[value]
        is_float = elements.dtype.kind == "f"
        free = [given for given in self._torchs if id(given) not in self.claimed]
        free = [given for given in free if ("float" in given["value"]["dtype"]) == is_float]
        shaped = [given for given in free if tuple(given["value"]["shape"]) == elements.shape]
        named = [given for given in (*shaped, *free) if value.name and given["key"] == value.name]
        # Under its name, another count of elements is a reduction along another axis.
        named = [g for g in named if g in shaped or math.prod(g["value"]["shape"]) != elements.size]
        if elements.dtype.kind == "b" and not named:
            # Under another name, the opposite mask is a convention, and it is its use that counts.
            shaped = [g for g in shaped if (self._tools.read(g["value"]) == elements).any()]
        return next(iter(named or shaped), None)

    @property
    def score(self) -> int:
        return self.matches - len(self.wrong)


class Locator:
    def __init__(self, tools: Tools, model: Model, of_pass: Any, call: Any) -> None:
        """Without a `call`, for the code that follows the model's."""
        self._tools, self._model, self._call = tools, model, call
        values = self._values_within(of_pass["calls"], call) if call else of_pass["values"]
        ends = [] if call else of_pass["calls"][0]["outputs"]
        self.torchs = [given for given in (*values, *ends) if given["value"]]

    def _values_within(self, calls: list[Any], call: Any) -> Iterator[Any]:
        """With those of the modules that the port has written out in this one."""
        yield from call["values"]
        for child in (other for other in calls if other["parent"] == call["number"]):
            if child["path"] not in self._model.layers:
                yield from self._values_within(calls, child)
                yield from ({**x, "random": child.get("random")} for x in child["outputs"])
            else:
                yield from (*child["inputs"], *child["outputs"])
        yield from call["outputs"] if call is self._call else ()

    def locate(
        self, layer: Any, wrong: list[Wrong], rerun: Callable[[Lines], list[Wrong]]
    ) -> list[Located]:
        def run_with(swaps: dict[Key, Any]) -> Run:
            run = Run(self._tools, self.torchs, swaps)
            run.wrong = rerun(run.lines)
            return run

        try:
            found = self._by_swapping(run_with)
        except Exception:
            # Code that changes its arguments, such as a cache, may not run twice.
            found = []
        whole = Located(self._tools.framework.site_of(layer), wrong[0].error, self._is_random)
        return found or [whole]

    @property
    def _is_random(self) -> bool:
        return any(given.get("random") for given in (self._call or {}, *self.torchs))

    def _by_swapping(self, run_with: Callable[[dict[Key, Any]], Run]) -> list[Located]:
        swaps: dict[Key, Any] = {}
        run = run_with(swaps)
        tried: dict[Key, Any] = {}
        while len(tried) < _MOST_RUNS and (more := self.next_swaps(run, tried)):
            tried.update(more)
            # The code may not take a value of another shape.
            with contextlib.suppress(Exception):
                run, swaps = run_with({**swaps, **more}), {**swaps, **more}
        # A value may differ rightly, as a mask of the other polarity does.
        for key in [key for key in swaps if key[1] and not swaps[key].get("random")]:
            fewer = {other: given for other, given in swaps.items() if other != key}
            without = run_with(fewer)
            is_telling = "float" in swaps[key]["value"]["dtype"] and swaps[key]["key"] == key[1]
            if without.score > run.score or (without.score == run.score and not is_telling):
                swaps, run = fewer, without
        return list(self.blamed(run, swaps))

    def next_swaps(self, run: Run, swaps: dict[Key, Any]) -> dict[Key, Any]:
        cone = (v for v in run.cone([wrong.value for wrong in run.wrong]) if v.key not in swaps)
        pairs = ((value.key, run.counterpart(value)) for value in cone)
        return next(({key: given} for key, given in pairs if given), {})

    def blamed(self, run: Run, swaps: dict[Key, Any]) -> Iterator[Located]:
        """A value that cannot be replaced spoils those that follow, and they are not to blame."""
        stuck: set[Value] = set()
        for value, elements in run.strange.items():
            if (given := swaps.get(value.key)) is None:
                continue
            if stuck.isdisjoint(run.cone(value.parents)) and value.statement:
                expected, dtype = self._tools.read(given["value"]), given["value"]["dtype"]
                error = self._tools.link.error(expected, elements, dtype)
                yield Located(self._site_of(value), error, bool(given.get("random")))
            if not value.name:
                stuck.add(value)
        for value, error in run.wrong:
            if stuck.isdisjoint(cone := run.cone([value])) and value.statement:
                # A result that is only handed on is wrong where it was made.
                made = next((v for v in cone if v.tensor is value.tensor), value)
                is_random = any(x.get("random") and id(x) not in run.claimed for x in self.torchs)
                yield Located(self._site_of(made), error, is_random)

    def _site_of(self, value: Value) -> Site:
        settings = self._model.outline[self._call["path"]]["settings"] if self._call else {}
        return where_set(self._tools, self._model, value, settings)
