"""The process that runs programs, one request at a time."""

from __future__ import annotations

import contextlib
import gc
import platform
import re
import socket
import time
import traceback
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from . import lookup, machine, placement, sources, wire
from .backends import BACKENDS, Backend, dtype_name
from .export import export, export_draws

_ROOM = 256 << 20
"""Bytes; far more than a sample needs."""
_LARGE_REPLY = 16 << 20
_BATCH_SECONDS = 0.25


class _Inputs(NamedTuple):
    setup: CodeType
    arrays: dict[str, Any]
    watched: list[str]
    receiver: str


class Executor:
    def __init__(self, framework: str) -> None:
        self._framework = framework
        self._backend: Backend
        # `mindspore.grad` needs `__name__` in the globals of what it differentiates.
        self._globals: dict[str, Any] = {"__name__": "program", "np": np}

    def load(self) -> str:
        self._backend = BACKENDS[self._framework]()
        self._globals[self._framework] = self._backend.module
        return str(self._backend.module.__version__)

    def installation(self) -> dict[str, Any]:
        return {
            "version": str(self._backend.module.__version__),
            "architecture": platform.machine().lower(),
            "processor": machine.processor(),
            "commit": _answer(self._backend.commit)[:12],
            "devices": {**self._backend.accelerators(), "cpu": 1},
            "python": platform.python_version(),
            "numpy": np.__version__,
        }

    def describe_card(self, device: str) -> dict[str, str]:
        found = {name: _answer(ask) for name, ask in self._backend.about(device).items()}
        return {
            name: text for name, text in (found | machine.system_software(device)).items() if text
        }

    def card_memory(self, device: str) -> int:
        """Bytes, or 0 if the framework does not say."""
        return int(_answer(lambda: self._backend.card_memory(device)) or 0)

    def narrows_float64(self) -> bool:
        return _answer(lambda: dtype_name(self._backend.widened().dtype)) == "float32"

    def prepare(self, lines: list[str]) -> None:
        exec(sources.compiled("\n".join(lines)), self._globals)

    def warm_up(self) -> None:
        self._backend.warm_up()

    def check_room(self) -> None:
        np.ones(_ROOM, "uint8")

    def describe(self, api: str, root: str = "") -> dict[str, Any]:
        return lookup.describe(api, root or self._framework)

    def run_on_card(self, **program: Any) -> dict[str, Any]:
        backend = self._backend
        with (
            placement.fallbacks(backend) as operators,
            placement.exports(self._globals, backend) as places,
        ):
            reply = self.run(**program, exported=places)
        if operators:
            message = f"{', '.join(operators)} fell back to the CPU"
            return {"stage": "call", "error": placement.FELL_BACK, "message": message}
        if placement.REFUSES_TO_FALL_BACK in reply.get("message", ""):
            return {**reply, "error": placement.FELL_BACK}
        return reply

    def run_some(self, programs: list[dict[str, Any]]) -> list[Any]:
        """The first few, if they are slow: the supervisor's time limit is that of one."""
        replies, end = [], time.monotonic() + _BATCH_SECONDS
        for program in programs:
            # Packed at once: the next call must get the freed memory, which a stray read shows.
            replies.append(np.frombuffer(wire.pack(self.run(**program)), "uint8"))
            if time.monotonic() > end:
                break
        return replies

    def run(
        self,
        arrays: dict[str, Any],
        setup: str,
        body: str,
        watched: list[str],
        draws: int,
        receiver: str,
        from_file: bool = False,
        exported: list[str] | None = None,
    ) -> dict[str, Any]:
        """With `exported`, as `placement.exports` fills it, the reply says where it computed."""
        # A tensor may share its array's memory, so the originals are kept apart.
        scope = {**self._globals, **{name: array.copy() for name, array in arrays.items()}}
        inputs = _Inputs(sources.compiled(setup), arrays, watched, receiver)
        if not from_file:
            return self._execute(inputs, sources.compiled(body), scope, draws, exported)
        with sources.as_module(body, scope) as (code, scope):
            return self._execute(inputs, code, scope, draws, exported)

    def _execute(
        self,
        given: _Inputs,
        body: CodeType,
        scope: dict[str, Any],
        draws: int,
        exported: list[str] | None,
    ) -> dict[str, Any]:
        setup, arrays, watched, receiver = given
        stage = "setup"
        try:
            exec(setup, scope)
            inputs = {name: scope[name] for name in watched}
            stage = "call"
            exec(body, scope)
            # Before the result is read, which may move it.
            place = {}
            if exported is not None:
                place["place"] = placement.place_of(
                    scope["result"], inputs, exported, self._backend
                )
            # On an accelerator a call's error may only surface when its result is read.
            result = (export_draws if draws else export)(scope["result"], self._backend)
            changed = []
            for name, value in inputs.items():
                after = export(value, self._backend)["data"]
                # A result may equal its input on one side only, by rounding. So an in-place call
                # has written to its receiver if the receiver holds the result.
                if name == receiver and "data" in result:
                    changed += [name] * _same(after, result["data"])
                elif not _same(after, arrays[f"{name}_data"]):
                    changed.append(name)
        except Exception as error:
            stage = "setup" if _is_our_lookup(error) else stage
            return {"stage": stage, "error": type(error).__name__, "message": str(error)[:4000]}
        return {"result": result, "changed": changed, **place}


def serve(framework: str, connection: socket.socket) -> None:
    executor = Executor(framework)
    while True:
        try:
            method, arguments = wire.unpack(connection.recv)
        except EOFError:
            return
        try:
            reply = wire.pack({"value": getattr(executor, method)(**arguments)})
        except Exception as error:
            reply = wire.pack({"failure": f"{type(error).__name__}: {error}"})
        connection.sendall(reply)
        if len(reply) > _LARGE_REPLY:
            # A program's functions and scope form a cycle, and the collector counts no bytes.
            del reply, arguments
            gc.collect()


def _is_our_lookup(error: Exception) -> bool:
    """The API under test exists, so a module that lacks a name in our text is not its fault."""
    if not re.match(r"module \S+ has no attribute|'module' object is not callable", str(error)):
        return False
    frames = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    innermost = next(code for code in reversed(frames) if code.co_name != "__getattr__")
    return innermost.co_filename == sources.UNNAMED


def _answer(ask: Callable[[], Any]) -> str:
    """For facts that are only recorded, and that not every build offers."""
    with contextlib.suppress(Exception):
        return str(ask() or "")
    return ""


def _same(after: Any, before: Any) -> bool:
    if after.shape != before.shape:
        return False
    return bool(
        after.tobytes() == before.tobytes() or np.array_equal(after, before, equal_nan=True)
    )
