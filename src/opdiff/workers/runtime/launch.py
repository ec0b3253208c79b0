"""Starts a worker under an interpreter in which opdiff is not installed.

Usage: python launch.py DESCRIPTOR FRAMEWORK preload|lazy
"""

import importlib
import importlib.util
import sys
from pathlib import Path


def load_runtime() -> None:
    folder = Path(__file__).resolve().parent
    # Our modules must not shadow the environment's, nor opdiff's environment leak into this one.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
    library = folder.parents[2] / "opdiff_fixes"
    for name, package in {"opdiff_runtime": folder, library.name: library}.items():
        spec = importlib.util.spec_from_file_location(name, package / "__init__.py")
        assert spec is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)


def launch() -> None:
    descriptor, framework, mode = sys.argv[1:]
    del sys.argv[1:]
    parent = importlib.import_module("opdiff_runtime.parent")
    parent.main(int(descriptor), framework, mode == "preload")


if __name__ == "__main__":
    load_runtime()
    launch()
