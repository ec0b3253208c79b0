"""Runs a script as Python would, and starts recording once the script has imported torch.

Usage: python launch.py FOLDER SCRIPT [ARG]...
"""

from __future__ import annotations

import importlib
import importlib.abc
import importlib.util
import runpy
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any


class AfterImport(importlib.abc.MetaPathFinder):
    """Importing it ourselves would ignore what the script sets first, such as its threads."""

    def __init__(self, name: str, then: Callable[[], None]) -> None:
        self._name, self._then = name, then

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        if name != self._name:
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, None) for finder in others)), None)
        loader: Any = spec and spec.loader
        if loader:
            execute = loader.exec_module

            def execute_then(module: Any) -> None:
                del loader.exec_module
                execute(module)
                sys.meta_path.remove(self)
                self._then()

            loader.exec_module = execute_then
        return spec


def run_script(
    home: Path, package: str, framework: str, attach: Callable[[], Callable[[], None]]
) -> None:
    """Runs `sys.argv`, with `home` as `package`. `attach` gives what to call at the end."""
    script = Path(sys.argv[0]).resolve()
    sys.path[:] = [str(script.parent), *(p for p in sys.path if Path(p).resolve() != home)]
    spec = importlib.util.spec_from_file_location(package, home / "__init__.py")
    assert spec is not None
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    finishers: list[Callable[[], None]] = []
    sys.meta_path.insert(0, AfterImport(framework, lambda: finishers.append(attach())))
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except Exception:
        traceback.print_exc()
        sys.exit(1)
    finally:
        for finish in finishers:
            finish()


def launch() -> None:
    folder, *sys.argv = sys.argv[1:]

    def attach() -> Any:
        return importlib.import_module("opdiff_recorder.hooks").install(Path(folder))

    run_script(Path(__file__).resolve().parent, "opdiff_recorder", "torch", attach)


if __name__ == "__main__":
    launch()
