"""Watches a port's script, and sets each call, backward pass and update against the recording."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .backward import Aftermath
from .frameworks import FRAMEWORKS
from .link import Link
from .model import Model, Tools, outline_of
from .passes import Pass
from .store import INDEX_FILE, Reader
from .training import Training


class Watcher:
    def __init__(self, tools: Tools, recording: dict[str, Any]) -> None:
        self._tools, self._recording = tools, recording
        self._passes = {
            (record["root"], record["ordinal"]): record for record in recording["passes"]
        }
        self._models: list[Model] = []
        self._seen: list[Any] = []
        self._training = Training(tools, self._models, recording["steps"])
        self._pass: Pass | None = None
        self._after: Aftermath | None = None
        self._is_inside = False
        self._is_stepping = False
        self._process = os.getpid()

    def parameters(self) -> list[Any]:
        return [weight.tensor for _, weight in self._training.weights()]

    def call(self, call: Any, layer: Any, *args: Any, **kwargs: Any) -> Any:
        is_at_home = threading.current_thread() is threading.main_thread()
        if self._is_inside or not is_at_home or os.getpid() != self._process:
            return call(layer, *args, **kwargs)
        if self._pass:
            return self._pass.call(call, layer, args, kwargs)
        self._match(layer)
        model = next((model for model in self._models if model.root is layer), None)
        if model is None:
            return call(layer, *args, **kwargs)
        self.finish()
        model.calls += 1
        if record := self._passes.get((model.number, model.calls)):
            return self._compared(model, record, lambda own: own.call(call, layer, args, kwargs))
        self._is_inside = True
        try:
            return call(layer, *args, **kwargs)
        finally:
            self._is_inside = False

    def _match(self, layer: Any) -> None:
        framework = self._tools.framework
        if any(layer is seen for seen in self._seen):
            return
        parts = [part for _, part in framework.walk(layer)]
        has_weights = any(getattr(part, framework.parameters) for part in parts)
        if has_weights and not any(part is model.root for part in parts for model in self._models):
            self._seen.append(layer)
            if match := self._tools.link.ask("match", port=outline_of(framework, layer)):
                outline = self._recording["models"][match["model"]]
                self._models.append(Model(self._tools, layer, match, outline))

    def _compared(self, model: Model, record: Any, run: Callable[[Pass], Any]) -> Any:
        model.load({f"{model.number}/{name}": ref for name, ref in record["state"].items()})
        done = self._pass = Pass(self._tools, model, record)
        try:
            result = run(done)
        finally:
            self._pass = None
        done.close()
        self._after = Aftermath(self._tools, done, result)
        return result

    def before_backward(self, loss: Any) -> None:
        if self._after and "backward" in self._after.record:
            self._after.judge_loss(loss)
            self._after.link_boundaries()
            if self._after.record["backward"]["is_fresh"] and self._accumulates:
                self._training.clear_stale_gradients()

    def after_backward(self, gradients: dict[int, Any]) -> None:
        after = self._after
        if after and "backward" in after.record:
            after.judge_boundaries()
            is_sum = not (after.record["backward"]["is_fresh"] or self._accumulates)
            self._training.judge_gradients(after, gradients, is_sum)
        self.finish()

    @property
    def _accumulates(self) -> bool:
        return self._tools.framework.name == "paddle"

    def step(self, optimizer: Any, gradients: Any, run: Any, clips: bool, rate: Any) -> Any:
        if self._is_stepping:
            return run()
        self.finish()
        self._is_stepping = True
        try:
            return self._training.step(optimizer, gradients, run, clips, rate)
        finally:
            self._is_stepping = False

    def finish(self) -> None:
        after, self._after = self._after, None
        if after:
            after.judge_loss()


def install(name: str, folder: Path, settings: dict[str, int]) -> Callable[[], None]:
    tools = Tools(FRAMEWORKS[name](name), Link(settings["descriptor"]), Reader(folder))
    watcher = Watcher(tools, json.loads((folder / INDEX_FILE).read_text()))
    tools.link.ask("start", version=str(tools.framework.module.__version__))
    tools.framework.attach(watcher)
    return watcher.finish
