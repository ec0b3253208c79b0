"""Attaches the journal to torch's functions, layers and optimizers."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from .functions import Functions
from .journal import Journal
from .layers import Layers
from .optimizers import Optimizers


def install(folder: Path) -> Callable[[], None]:
    """Gives what to call when the script has ended."""
    plan = json.loads((folder / "plan.json").read_text())
    journal = Journal(folder, plan["most_calls"], plan["most_bytes"])
    functions = Functions(journal, _found(plan["functions"]))
    layers = Layers(journal, functions, _found(plan["layers"]))
    optimizers = Optimizers(journal, functions, layers, _found(plan["optimizers"]))
    functions.__enter__()

    def finish() -> None:
        if functions.is_at_home:
            with functions.paused():
                optimizers.finish()
            journal.close()

    return finish


def _found(apis: list[str]) -> dict[str, Any]:
    """Those that this torch has. `vars` imports no lazy submodule and draws no warning."""
    found = {}
    for api in apis:
        item: Any = torch
        for part in api.split(".")[1:]:
            item = (
                getattr(item, part, None)
                if isinstance(item, type)
                else getattr(item, "__dict__", {}).get(part)
            )
        if callable(item):
            found[api] = item
    return found
