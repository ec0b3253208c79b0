"""Records an optimizer's first steps, so that a replay needs none of its inner state.

These optimizers treat each element alone, so a few elements of a few parameters stand for all.
"""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from torch.optim.optimizer import register_optimizer_step_pre_hook

from .functions import Functions
from .journal import Journal
from .layers import Layers, watch_construction
from .sites import Site, caller
from .values import as_array

MOST_STEPS = 10
MOST_PARAMETERS = 24
MOST_ELEMENTS = 32
_NO_SETTINGS = ("params", "param_names", "foreach", "fused", "capturable", "differentiable")


@dataclass
class _Weight:
    origin: tuple[str, str]
    """Its layer's API, and its name there. A target may treat it by its own name for it."""
    group: int
    start: Any
    gradients: list[Any] = field(default_factory=list)


@dataclass
class _Course:
    api: str
    site: Site
    arguments: dict[str, Any]
    groups: list[dict[str, Any]]
    """What each group sets otherwise."""
    stepped_at: Site | None = None
    steps: int = 0
    weights: dict[int, _Weight] = field(default_factory=dict)
    problem: str = ""


class Optimizers:
    def __init__(
        self, journal: Journal, functions: Functions, layers: Layers, kinds: dict[str, Any]
    ) -> None:
        self._journal = journal
        self._functions = functions
        self._layers = layers
        self._courses: WeakKeyDictionary[Any, _Course] = WeakKeyDictionary()
        self._all: list[_Course] = []
        for api, kind in kinds.items():
            watch_construction(kind, functions, functools.partial(self._note, api, kind))
        register_optimizer_step_pre_hook(self._before_step)

    def _note(self, api: str, kind: Any, optimizer: Any, site: Site, given: dict[str, Any]) -> None:
        if type(optimizer) is kind:
            defaults = {n: v for n, v in optimizer.defaults.items() if n not in _NO_SETTINGS}
            groups = [
                {n: g[n] for n in defaults if g[n] is not defaults[n]}
                for g in optimizer.param_groups
            ]
            arguments = {name: value for name, value in given.items() if name not in _NO_SETTINGS}
            self._courses[optimizer] = _Course(api, site, arguments, groups)

    def _before_step(self, optimizer: Any, *_: Any) -> None:
        if not self._functions.is_at_home:
            return
        course = self._courses.get(optimizer)
        if course is None:
            site, name = caller().site, f"{type(optimizer).__module__}.{type(optimizer).__name__}"
            self._journal.count(site, name)
            self._journal.skip(site, name, "opdiff has no case that can replay it")
            return
        course.steps += 1
        try:
            with self._functions.paused():
                self._sample(course, optimizer)
        except Exception as error:
            course.problem = f"its gradients could not be copied: {type(error).__name__}"

    def _sample(self, course: _Course, optimizer: Any) -> None:
        if course.steps > MOST_STEPS:
            return
        groups = optimizer.param_groups[: len(course.groups)]
        live = [
            (at, p)
            for at, group in enumerate(groups)
            for p in group["params"]
            if p.grad is not None
        ]
        if course.steps == 1:
            self._all.append(course)
            course.stepped_at = caller().site
            course.weights = self._chosen(live)
        for _, parameter in live:
            if weight := course.weights.get(id(parameter)):
                weight.gradients.append(_some(parameter.grad))

    def _chosen(self, live: list[tuple[int, Any]]) -> dict[int, _Weight]:
        """One of each kind in each group first."""
        origins = {
            id(parameter): (built.api, name)
            for layer, built in self._layers.built.items()
            for name, parameter in layer.named_parameters(recurse=False)
        }
        kinds = {(at, origins.get(id(p))): (at, p) for at, p in reversed(live)}
        chosen = {id(p): (at, p) for at, p in (*kinds.values(), *live)}
        return {
            key: _Weight(origins.get(key, ("", "weight")), at, _some(p))
            for key, (at, p) in list(chosen.items())[:MOST_PARAMETERS]
        }

    def finish(self) -> None:
        for course in self._all:
            steps = min(course.steps, MOST_STEPS)
            whole = [w for w in course.weights.values() if len(w.gradients) == steps]
            if course.problem or not whole:
                self._journal.count(course.site, course.api)
                self._journal.skip(
                    course.site,
                    course.api,
                    course.problem or "no parameter had a gradient in every step",
                )
                continue
            for at, settings in enumerate(course.groups):
                if own := [weight for weight in whole if weight.group == at]:
                    self._record(course, own, settings)

    def _record(self, course: _Course, weights: list[_Weight], settings: dict[str, Any]) -> None:
        # The case gives a group's settings to the last parameter, and needs one outside it.
        weights = weights * 2 if len(weights) == 1 else weights
        arguments = {
            **course.arguments,
            "params": [weight.start for weight in weights],
            "gradients": [np.stack(weight.gradients) for weight in weights],
            "group": [[name, value] for name, value in settings.items()],
        }
        origins = [weight.origin for weight in weights]
        self._journal.begin(
            course.site, course.api, arguments, {}, origins=origins, called_at=course.stepped_at
        )(None)


def _some(tensor: Any) -> Any:
    flat = tensor.detach().reshape(-1)
    return as_array(flat[:: max(len(flat) // MOST_ELEMENTS, 1) | 1][:MOST_ELEMENTS].float())
