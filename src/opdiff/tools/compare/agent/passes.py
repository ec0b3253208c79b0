"""One call of a port's model. Each module gets torch's inputs, and hands on torch's outputs."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .boundaries import Boundary, paired
from .draws import is_like_dropout
from .lines import Lines, Value, untraced
from .link import SAME, Error
from .locating import Locator, Wrong
from .model import Model, Tools
from .source import Site, calling_site
from .trees import replaced, tensors_in

_GROSS = 5e-4
_MOST_CALLS_TRIED = 64


@dataclass
class Running:
    """A module whose own code runs."""

    record: dict[str, Any]
    wrong: list[Wrong] = field(default_factory=list)
    """What it handed to other modules, or returned."""
    lines: Lines | None = None
    largest: float = 0.0
    """Of the errors of all that it handed on, also those within rounding."""


class Pass:
    def __init__(self, tools: Tools, model: Model, record: dict[str, Any]) -> None:
        self._tools, self.model, self.record = tools, model, record
        self._framework, self._link = tools.framework, tools.link
        self._calls = defaultdict(list)
        for call in record["calls"]:
            self._calls[call["path"]].append(call)
        self._taken: set[int] = set()
        self._kept: set[int] = set()
        """The calls whose inputs follow a convention of the port's own."""
        self._stack: list[Running] = []
        self._is_rehearsal = False
        self._is_in_native = False
        self._wrongs = 0
        self._sizes: dict[str, float] = {}
        self.site = calling_site()
        self.boundaries: list[Boundary] = []
        self.has_other_data = False

    def call(self, call: Any, layer: Any, args: Any, kwargs: Any) -> Any:
        path = self.model.paths.get(id(layer))
        with untraced():
            record = None if self._is_in_native else self._record_for(path, (args, kwargs))
        if record is None:
            return call(layer, *args, **kwargs)

        def run(inputs: Any) -> Any:
            return call(layer, *inputs[0], **inputs[1])

        with untraced():
            inputs = self._inputs(layer, record, (args, kwargs), run)
            result = self._checked(layer, record, inputs, run)
            if self._stack and (lines := self._stack[-1].lines):
                for _, tensor in tensors_in(result, self._framework.is_tensor):
                    lines.given(tensor)
        return result

    def close(self) -> None:
        uncalled = (c["path"] for c in self.record["calls"] if c["number"] not in self._taken)
        skipped = [p for p in uncalled if p in self.model.layers and self._is_seen_apart(p)]
        for path in dict.fromkeys(skipped):
            self._link.note("uncalled", self._framework.site_of(self.model.layers[path]), path)
        self._link.ask("profile", sizes=self._sizes)

    def _is_seen_apart(self, path: str) -> bool:
        return any(path in weight.owners for weight in self.model.weights)

    def _record_for(self, path: str | None, inputs: Any) -> dict[str, Any] | None:
        """Of a module that is called several times, the call that had this input."""
        left = [call for call in self._calls.get(path, ()) if call["number"] not in self._taken]
        if 1 < len(self._calls.get(path, ())) <= _MOST_CALLS_TRIED:
            alike = (c for c in left if not any(e.differs for *_, e in self._errors(c, inputs)[:1]))
            left = [*filter(None, [next(alike, None)]), *left]
        if left:
            self._taken.add(left[0]["number"])
        return left[0] if left else None

    def _errors(
        self, record: Any, value: Any, side: str = "inputs"
    ) -> list[tuple[Any, Any, Error]]:
        pairs = paired(self._framework, value, record[side])
        return [(tensor, given, self._error(given["value"], tensor)) for tensor, given in pairs]

    def _error(self, ref: Any, tensor: Any) -> Error:
        values = self._framework.array(tensor)
        return self._link.error(self._tools.read(ref), values, ref["dtype"])

    def _inputs(self, layer: Any, record: Any, inputs: Any, run: Callable[[Any], Any]) -> Any:
        errors = self._errors(record, inputs)
        is_gross = any(error.differs and error.size > _GROSS for *_, error in errors)
        if is_gross and self._stack and not self._is_rehearsal:
            torchs = self._torchs(inputs, errors)
            own, other = (self._count_wrongs(layer, record, x, run) for x in (inputs, torchs))
            if (own == 0 and not record.get("random")) or own < other:
                self._kept.add(record["number"])
        if record["number"] in self._kept:
            errors = [item for item in errors if not item[2].differs]
        for tensor, _, error in errors:
            if self._stack:
                self._note(self._stack[-1], tensor, error)
            elif error.differs:
                self.has_other_data = True
                self._link.note("data", self.site, record["path"])
        return self._torchs(inputs, errors, record, "input")

    def _torchs(self, value: Any, errors: Any, record: Any = None, side: str = "") -> Any:
        others = {}
        for tensor, given, error in errors:
            values = self._tools.read(given["value"])
            values = values if error.kind == "shape" else values.reshape(tensor.shape)
            other = others[id(tensor)] = self._framework.standing_in(values, tensor)
            if side and given.get("gradient") and not self._is_rehearsal:
                parent = self._stack[-1].record if self._stack else None
                self.boundaries.append(Boundary(self._tools, other, given, record, parent, side))
        return replaced(value, others)

    def _note(self, running: Running, tensor: Any, error: Error) -> None:
        running.largest = max(running.largest, error.size)
        if not error.differs:
            return
        value = running.lines.known(tensor) if running.lines else Value(tensor)
        running.wrong.append(Wrong(value, error))
        self._wrongs += 1

    def _checked(self, layer: Any, record: Any, inputs: Any, run: Callable[[Any], Any]) -> Any:
        taken = set(self._taken)
        running = Running(record)
        result, errors = self._run(layer, running, inputs, run)
        if not self._is_rehearsal:
            size = 0.0 if record.get("random") else running.largest
            self._sizes[record["path"]] = max(size, self._sizes.get(record["path"], 0.0))
            if record.get("random") or running.wrong:
                self.model.faulty.add(record["path"])
            if self._framework.is_native(layer):
                self._judge_layer(layer, running, inputs, result)
            elif running.wrong:
                with self._rehearsing(taken):
                    self._judge_code(
                        layer, running, lambda r: self._rerun(layer, r, inputs, run, taken)
                    )
        return self._torchs(result, errors, record, "output")

    def _run(self, layer: Any, running: Running, inputs: Any, run: Any) -> tuple[Any, Any]:
        self._stack.append(running)
        self._is_in_native = self._framework.is_native(layer)
        if running.lines:
            for _, tensor in tensors_in(inputs, self._framework.is_tensor):
                running.lines.given(tensor)
            running.lines.start()
        try:
            result = run(inputs)
        finally:
            if running.lines:
                running.lines.stop()
            self._stack.pop()
            self._is_in_native = False
        errors = self._errors(running.record, result, "outputs")
        for tensor, _, error in errors:
            self._note(running, tensor, error)
        return result, errors

    def _rerun(self, layer: Any, running: Running, inputs: Any, run: Any, taken: set[int]) -> None:
        self._taken = set(taken)
        self._run(layer, running, inputs, run)

    def _count_wrongs(self, layer: Any, record: Any, inputs: Any, run: Any) -> float:
        before = self._wrongs
        with self._rehearsing(set(self._taken)):
            try:
                self._run(layer, Running(record), inputs, run)
            except Exception:
                return float("inf")
        return self._wrongs - before

    @contextlib.contextmanager
    def _rehearsing(self, taken: set[int]) -> Iterator[None]:
        """Runs that report nothing, and leave the buffers as they were."""
        buffers = [weight.tensor for weight in self.model.weights if not weight.is_parameter]
        held = [self._framework.array(tensor).copy() for tensor in buffers]
        after, self._taken, self._is_rehearsal = self._taken, taken, True
        try:
            yield
        finally:
            self._taken, self._is_rehearsal = after, False
            for tensor, values in zip(buffers, held):
                self._framework.assign(tensor, values)

    def _judge_layer(self, layer: Any, running: Running, inputs: Any, result: Any) -> None:
        record, site = running.record, self._framework.site_of(layer)
        error = running.wrong[0].error if running.wrong else SAME
        if record.get("random"):
            is_alike = is_like_dropout(self._tools, record, result)
            error = SAME if is_alike is not False else Error(True, 1.0, "distribution")
            if is_alike is None:
                self._link.note("random", site, record["path"])
        if error.differs:
            self._report(layer, record, site, "forward", error)
            return
        for weight in self.model.weights:
            ref = record["buffers"].get(weight.name.rpartition(".")[2])
            is_own = not weight.is_parameter and weight.owners[0] == record["path"]
            if ref and is_own and (error := self._error(ref, weight.tensor)).differs:
                self._report(layer, record, site, "buffers", error)

    def _judge_code(self, layer: Any, running: Running, rerun: Callable[[Running], None]) -> None:
        def traced(lines: Lines) -> list[Wrong]:
            again = Running(running.record, lines=lines)
            rerun(again)
            return again.wrong

        locator = Locator(self._tools, self.model, self.record, running.record)
        for site, error, is_random in locator.locate(layer, running.wrong, traced):
            if is_random:
                self._link.note("random", site, running.record["path"])
            else:
                self._report(layer, running.record, site, "forward", error)

    def _report(self, layer: Any, record: Any, site: Site, phase: str, error: Error) -> None:
        names = getattr(getattr(self._framework.code_of(layer), "__code__", None), "co_names", ())
        kind = self.model.outline[record["path"]]["kind"]
        has_modes = "training" in names or "BatchNorm" in kind or "Dropout" in kind
        if bool(layer.training) != record["training"] and (has_modes or record.get("random")):
            mode = "training" if record["training"] else "eval"
            self._link.report(self.site, record["path"], "mode", error._replace(kind=mode))
        elif record["path"] not in self.model.misbuilt:
            self._link.report(site, record["path"], phase, error)
