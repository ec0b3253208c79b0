"""What follows a model's call: its loss, and its gradients."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from .boundaries import Boundary
from .lines import Value
from .link import Error
from .locating import Locator, Run, Wrong
from .model import Tools
from .passes import Pass
from .source import Site, calling_site, statements_behind
from .trees import tensors_in

_STOPPED = Error(True, 1.0, "stopped")


class Aftermath:
    def __init__(self, tools: Tools, done: Pass, result: Any) -> None:
        self._tools, self._pass, self._model = tools, done, done.model
        self.record = done.record
        self._locator = Locator(tools, done.model, done.record, None)
        self._run = Run(tools, self._locator.torchs, {})
        for _, tensor in tensors_in(result, tools.framework.is_tensor):
            self._run.lines.given(tensor)
        self._is_following = bool(done.record.get("loss"))
        self._loss_site: Site | None = None
        """Where the loss is computed, while it is not known to be wrong."""
        if self._is_following:
            self._run.lines.start(with_callers=True)

    def judge_loss(self, loss: Any = None) -> None:
        """Without a backward pass, the last number that the script calls a loss stands for it."""
        if not self._is_following:
            return
        tools, run, ref = self._tools, self._run, self.record["loss"]
        value = self._last_loss() if loss is None else run.lines.known(loss)
        run.lines.stop()
        self._is_following = False
        if value is None or (loss is None and "backward" in self.record):
            return
        actual = tools.framework.array(value.tensor)
        error = tools.link.error(tools.read(ref), actual, ref["dtype"])
        tools.link.ask("count", what="losses")
        if not error.differs:
            self._loss_site = value.statement.site if value.statement else self._pass.site
        elif self._pass.has_other_data or self._reads_other_data(run.cone([value])):
            tools.link.note("labels", value.statement.site if value.statement else self._pass.site)
        else:
            run.wrong = [Wrong(value, error)]
            first = next(self._locator.blamed(run, self._locator.next_swaps(run, {})), None)
            tools.link.report(first.site if first else calling_site(), "", "loss", error)

    def _last_loss(self) -> Value | None:
        strange = (v for v in self._run.strange if v.statement and v.statement.is_about_a_loss)
        return next((v for v in reversed(list(strange)) if v.name and not v.tensor.ndim), None)

    def _reads_other_data(self, values: list[Value]) -> bool:
        """Whether they read a tensor from before the call, such as labels, that torch's did not."""
        framework, refs = self._tools.framework, [*filter(None, self.record.get("read", ()))]
        for value in values:
            made = {id(parent.tensor) for parent in value.parents}
            for _, tensor in tensors_in(list(value.scope.values()), framework.is_tensor):
                own = framework.array(tensor)
                alike = [ref for ref in refs if tuple(ref["shape"]) == own.shape]
                is_equal = (np.allclose(self._tools.read(ref), own, atol=1e-6) for ref in alike)
                if id(tensor) not in made and alike and not any(is_equal):
                    return True
        return False

    def link_boundaries(self) -> None:
        feeding = defaultdict(list)
        for boundary in self._pass.boundaries:
            feeding[_number(boundary.feeds)].append(boundary)
        for boundary in self._pass.boundaries:
            sources = feeding[_number(boundary.computed_by)]
            boundary.sources = [source for source in sources if source.order < boundary.order]

    def judge_boundaries(self) -> None:
        lost = [b for b in self._pass.boundaries if not b.has_fired and not b.is_zero]
        calls = self.record["calls"]
        for call in (call for call in reversed(calls) if call["parent"] is not None):
            # An in-place layer's input gets no gradient of torch's, so its error goes on.
            if call["in_place"] and call["path"] in self._model.faulty:
                self._model.faulty.add(calls[call["parent"]]["path"])
        was_wrong, is_named = set(self._model.faulty), False
        for boundary in sorted(self._pass.boundaries, key=lambda boundary: boundary.order):
            is_lost = any(boundary is other for other in lost)
            if not (is_lost or boundary.error.differs):
                continue
            # What is not tracked was cut off before it got here.
            call = boundary.computed_by if boundary.is_tracked else boundary.feeds
            is_starved = any(source is other for source in boundary.sources for other in lost)
            self._model.faulty |= {c["path"] for c in (call, boundary.feeds) if c and is_lost}
            if call and call["path"] in was_wrong and not (is_lost and self._stops_in(call)):
                is_named |= is_lost
            elif stops := self._stops_in(call):
                is_named = True
                for site in stops:
                    self._report(site, call, _STOPPED)
            elif boundary.is_tracked and not is_starved and not (is_lost and is_named):
                is_named |= is_lost
                self._report_at_its_layer(call, boundary)

    def _report_at_its_layer(self, call: Any, boundary: Boundary) -> None:
        error = boundary.error if boundary.has_fired else _STOPPED
        if call:
            self._report(
                self._tools.framework.site_of(self._model.layers[call["path"]]), call, error
            )
        elif self._loss_site:
            self._tools.link.report(self._loss_site, "", "backward", error)

    def _report(self, site: Site, call: Any, error: Error) -> None:
        self._model.faulty.add(call["path"])
        self._tools.link.report(site, call["path"], "backward", error)

    def _stops_in(self, call: Any) -> list[Site]:
        """The statements of its code that stop a gradient, but for those that torch's has too."""
        if call is None:
            return []
        layer = self._model.layers[call["path"]]
        statements = statements_behind(self._tools.framework.code_of(layer), type(layer))
        torchs = {given["key"] for given in call["values"] if given["stops"]}
        stops = (s for s in statements if s.stops_gradient and torchs.isdisjoint(s.writes or [""]))
        return [statement.site for statement in stops]

    def stops_for(self, path: str) -> list[Site]:
        return self._stops_in(next((c for c in self.record["calls"] if c["path"] == path), None))


def _number(call: Any) -> int | None:
    return call["number"] if call else None
