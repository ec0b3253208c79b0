"""The weights' gradients and updates. An optimizer gets torch's weights and torch's gradients."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .backward import Aftermath
from .link import Error
from .model import Model, Tools, Weight
from .source import Site, calling_site, statements_of

_ROUNDING_OF_A_WEIGHT = 4 * float(np.finfo("float32").eps)


class Training:
    def __init__(self, tools: Tools, models: list[Model], steps: list[Any]) -> None:
        self._tools, self._models, self._steps = tools, models, list(steps)
        self._framework, self._link = tools.framework, tools.link
        self._gradients: dict[str, Any] = {}
        """torch's, as its last backward pass left them."""
        self._backward_site: Site | None = None

    def weights(self) -> list[tuple[Model, Weight]]:
        return [(m, weight) for m in self._models for weight in m.weights if weight.is_parameter]

    def clear_stale_gradients(self) -> None:
        stale = (getattr(weight.tensor, "grad", None) for _, weight in self.weights())
        if held := [x for x in stale if x is not None and self._framework.array(x).any()]:
            self._link.report(calling_site(), "", "backward", Error(True, 1.0, "not cleared"))
            for gradient in held:
                gradient.zero_()

    def judge_gradients(self, after: Aftermath, gradients: dict[int, Any], is_sum: bool) -> None:
        """`is_sum`: torch's have added up over several passes, and the port's have not."""
        self._gradients = {} if is_sum else after.record["backward"]["gradients"]
        self._backward_site = calling_site()
        own = [
            (m, w, self._gradients[w.name])
            for m, w in self.weights()
            if self._gradients.get(w.name)
        ]
        errors = []
        scales: dict[int, float] = {}
        for model, weight, ref in own:
            expected, gradient = self._torchs(weight, ref), gradients.get(id(weight.tensor))
            # A bias before a normalisation has no gradient but the rounding of its layer's.
            scale = scales[id(weight.layer)] = max(
                _largest(expected), scales.get(id(weight.layer), 0)
            )
            actual = (
                np.zeros_like(expected) if gradient is None else self._framework.array(gradient)
            )
            error = self._link.error(expected, actual, ref["dtype"], "backward", scale)
            if error.differs and model.faulty.isdisjoint(weight.owners):
                errors.append((weight, error if actual.any() else error._replace(kind="stopped")))
            if gradient is not None:
                self._framework.assign(gradient, expected)
        for weight, error in errors:
            sites = after.stops_for(weight.owners[0]) or [self._framework.site_of(weight.layer)]
            self._link.report(sites[0], weight.owners[0], "backward", error)
        self._link.ask("count", what="gradients", number=len(own))

    def step(
        self, optimizer: Any, gradients: Any, run: Callable[[], Any], clips: bool, rate: Any
    ) -> Any:
        """`clips`: the optimizer does so itself. `rate` is its rate, and what has set that."""
        if not self._steps:
            return run()
        step = self._steps.pop(0)
        if not clips:
            self._judge_clipping(step, gradients)
        for model in self._models:
            model.load(step["before"])
        result = run()
        for model in self._models:
            model.forget_loading()
        site = self._framework.site_of(optimizer)
        if rate and abs(rate[0] - step["rate"]) > 1e-5 * step["rate"]:
            site = self._framework.site_of(rate[1])
        for model, weight in self.weights():
            has_gradient = gradients.get(id(weight.tensor)) is not None
            # Without its gradient it cannot move, and that is reported already.
            if has_gradient or not step["gradients"].get(weight.name):
                error = self._update_error(weight, step)
                if error.differs and not (clips and model.misbuilt):
                    self._link.report(site, weight.owners[0], "update", error)
        self._link.ask("count", what="updates")
        return result

    def _update_error(self, weight: Weight, step: Any) -> Error:
        before, after = (self._torchs(weight, step[n][weight.name]) for n in ("before", "after"))
        expected, actual = after - before, self._framework.array(weight.tensor) - before
        # An update is known only to the rounding of the weight that it was added to.
        is_rounding = abs(actual - expected) <= _ROUNDING_OF_A_WEIGHT * abs(before)
        dtype = step["after"][weight.name]["dtype"]
        return self._link.error(expected, np.where(is_rounding, expected, actual), dtype, "update")

    def _judge_clipping(self, step: Any, gradients: dict[int, Any]) -> None:
        """What the script does to the gradients between the backward pass and the update."""
        held = [(w, gradients.get(id(w.tensor))) for _, w in self.weights()]
        pairs = [(w, x, step["gradients"].get(w.name)) for w, x in held if x is not None]
        is_comparable = len(pairs) == len(held) and not any(m.misbuilt for m in self._models)
        scales: dict[int, float] = {}
        for weight, gradient, ref in (pair for pair in pairs if pair[2]):
            expected = self._torchs(weight, ref)
            scale = scales[id(weight.layer)] = max(
                _largest(expected), scales.get(id(weight.layer), 0)
            )
            actual = self._framework.array(gradient)
            error = self._link.error(expected, actual, ref["dtype"], "backward", scale)
            if error.differs and is_comparable:
                self._link.report(self._clipping_site(), weight.owners[0], "clipping", error)
            if error.size:
                self._framework.assign(gradient, expected)

    def _clipping_site(self) -> Site:
        """The line that clips between the two, or else the update's."""
        site, start = calling_site(), self._backward_site
        lines = range(start.line, site.line + 1) if start and start.file == site.file else ()
        between = filter(None, map(statements_of(site.file).get, lines))
        clipping = (s.site for s in between if any("clip" in word.lower() for word in s.words))
        return next(clipping, site)

    def _torchs(self, weight: Weight, ref: Any) -> Any:
        return weight.in_port_layout(self._tools.read(ref))


def _largest(values: Any) -> float:
    return float(max(np.nanmax(values, initial=0), -np.nanmin(values, initial=0)))
