"""The process that runs programs, one request at a time."""

from __future__ import annotations

import platform
import socket
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from . import lookup, wire
from .backends import BACKENDS, Backend
from .export import export, export_draws


class Executor:
    def __init__(self, framework: str) -> None:
        self._framework = framework
        self._backend: Backend
        # `mindspore.grad` needs `__name__` in the globals of what it differentiates.
        self._globals: dict[str, Any] = {"__name__": "program", "np": np}

    def load(self) -> dict[str, Any]:
        self._backend = BACKENDS[self._framework]()
        self._globals[self._framework] = self._backend.module
        return {
            "version": str(self._backend.module.__version__),
            "architecture": platform.machine().lower(),
            "processor": _processor(),
            "python": platform.python_version(),
            "numpy": np.__version__,
        }

    def devices(self) -> list[str]:
        return [*self._backend.accelerators(), "cpu"]

    def prepare(self, lines: list[str]) -> None:
        exec("\n".join(lines), self._globals)

    def warm_up(self) -> None:
        self._backend.warm_up()

    def describe(self, api: str) -> dict[str, Any]:
        return lookup.describe(api, self._framework)

    def run(
        self,
        arrays: dict[str, Any],
        setup: str,
        body: str,
        watched: list[str],
        draws: int,
        receiver: str,
    ) -> dict[str, Any]:
        # A tensor may share its array's memory, so the originals are kept apart.
        scope = {**self._globals, **{name: array.copy() for name, array in arrays.items()}}
        setup_code, body_code = _compile(setup), _compile(body)
        stage = "setup"
        try:
            exec(setup_code, scope)
            inputs = {name: scope[name] for name in watched}
            stage = "call"
            exec(body_code, scope)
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
            return {"stage": stage, "error": type(error).__name__, "message": str(error)[:4000]}
        return {"result": result, "changed": changed}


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


def _processor() -> str:
    """The maker and the widest vector instructions, by which kernels choose their code."""
    info = Path("/proc/cpuinfo")
    words = set(info.read_text().split()) if info.exists() else set()
    makers = words & {"GenuineIntel", "AuthenticAMD", "HygonGenuine"}
    widest = next((name for name in ("avx512f", "avx2", "sve", "asimd") if name in words), "")
    return " ".join([*makers, widest]).strip()


@lru_cache(maxsize=4096)
def _compile(source: str) -> CodeType:
    return compile(source, "<program>", "exec")


def _same(after: Any, before: Any) -> bool:
    if after.shape != before.shape:
        return False
    return bool(
        after.tobytes() == before.tobytes() or np.array_equal(after, before, equal_nan=True)
    )
