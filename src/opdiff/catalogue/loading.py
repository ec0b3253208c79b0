"""Imports the modules that declare cases: the shipped ones, and those of `--cases`."""

import importlib
import importlib.util
import pkgutil
import sys
import traceback
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from opdiff.errors import OpdiffError

OWN_PACKAGES = "opdiff_own"
"""The first part of the name under which a team's folder is imported."""


@cache
def load_shipped() -> None:
    _import_all(importlib.import_module("opdiff_cases"))


@cache
def load_own(source: str) -> None:
    """A folder, a Python file, or the name of an installed package or module."""
    load_shipped()
    path = Path(source)
    try:
        if path.exists():
            _import_all(_from_path(path.resolve()))
        elif all(map(str.isidentifier, source.split("."))) and _is_installed(source):
            _import_all(importlib.import_module(source))
        else:
            raise OpdiffError(f"--cases: there is no folder, file or package {source}")
    except OpdiffError:
        raise
    except Exception as error:
        raise OpdiffError(
            f"--cases {source}: {type(error).__name__}: {error}{_place(error)}"
        ) from error


def _is_installed(name: str) -> bool:
    return importlib.util.find_spec(name.partition(".")[0]) is not None


def _from_path(path: Path) -> ModuleType:
    """Under a name of ours, so that a folder called `tests` or `cases` shadows nothing."""
    name = f"{OWN_PACKAGES}{sum(n.startswith(OWN_PACKAGES) and '.' not in n for n in sys.modules)}"
    folder = path if path.is_dir() else path.parent
    if path.is_dir() and not any(path.rglob("*.py")):
        raise OpdiffError(f"--cases: {path} holds no Python file")
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    return package if path.is_dir() else importlib.import_module(f"{name}.{path.stem}")


def _import_all(package: ModuleType) -> None:
    for module in pkgutil.iter_modules(getattr(package, "__path__", [])):
        _import_all(importlib.import_module(f"{package.__name__}.{module.name}"))


def _place(error: Exception) -> str:
    """The last line of the team's own code."""
    ours = str(Path(__file__).parent.parent)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if f.name == "<module>" and not f.filename.startswith(ours)]
    return f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
