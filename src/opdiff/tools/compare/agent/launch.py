"""Runs a script as Python would, and attaches to its framework once the script has imported it.

Usage: python launch.py FRAMEWORK FOLDER SETTINGS SCRIPT [ARG]...
"""

from __future__ import annotations

import importlib
import importlib.util
import json
import runpy
import sys
from pathlib import Path
from typing import Any


def launch() -> None:
    home = Path(__file__).resolve().parent
    framework, folder, settings, *sys.argv = sys.argv[1:]
    scripts = runpy.run_path(str(home.parents[1] / "trace/recorder/launch.py"))

    def attach() -> Any:
        module = importlib.import_module(
            "opdiff_agent.original" if framework == "torch" else "opdiff_agent.port"
        )
        return module.install(framework, Path(folder), json.loads(settings))

    scripts["run_script"](home, "opdiff_agent", framework, attach)


if __name__ == "__main__":
    launch()
