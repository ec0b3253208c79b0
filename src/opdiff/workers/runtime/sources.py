"""Turns a program's text into code, with the globals that it runs in."""

from __future__ import annotations

import contextlib
import itertools
import os
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

UNNAMED = "<program>"
_NUMBERS = itertools.count()


@lru_cache(maxsize=4096)
def compiled(source: str) -> CodeType:
    return compile(source, UNNAMED, "exec")


@contextlib.contextmanager
def as_module(source: str, scope: dict[str, Any]) -> Iterator[tuple[CodeType, dict[str, Any]]]:
    """A JIT reads a function's file and imports its module, and caches graphs by their names."""
    module = ModuleType(f"program_{os.getpid()}_{next(_NUMBERS)}")
    # The working directory is the worker's scratch folder. Paddle leaves its rewritten
    # functions under the home folder, and a killed executor cannot clear them away.
    os.environ["HOME"] = str(Path.cwd())
    # Or Paddle buries each error's cause under a listing of the program.
    os.environ["TRANSLATOR_DISABLE_NEW_ERROR"] = "1"
    path = Path(f"{module.__name__}.py").absolute()
    path.write_text(f"{source}\n", encoding="utf-8")
    vars(module).update(scope, __name__=module.__name__, __file__=str(path))
    sys.modules[module.__name__] = module
    try:
        yield compile(source, str(path), "exec"), vars(module)
    finally:
        del sys.modules[module.__name__]
        path.unlink()
