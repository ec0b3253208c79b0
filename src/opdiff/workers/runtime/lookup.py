"""Finds an API by name in the installed framework."""

from __future__ import annotations

import contextlib
import difflib
import importlib
import inspect
import re
from types import ModuleType
from typing import Any

_ROOTS = {"torch": ["torch", "torchvision"]}


def describe(api: str, framework: str) -> dict[str, Any]:
    found, name = _nearest(api, framework)
    if name != api:
        return {"exists": False, "likely_name": name}
    if isinstance(found, ModuleType) and not callable(found):
        # Such as paddle.tensor, which was only a module before it could be called too.
        return {"exists": False}
    try:
        parameters = list(inspect.signature(found).parameters.values())
    except (TypeError, ValueError):
        if not callable(found):
            return {"exists": True, "is_property": True}
        parameters = []
    is_vague = all(
        p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) or p.name == "self" for p in parameters
    )
    overloads = _overloads(found, api.rpartition(".")[2]) if is_vague else []
    names = re.findall(r"(?:^|,) *\**([A-Za-z_]\w*) *(?=[=:,]|$)", ",".join(overloads))
    is_unknown = is_vague and [p.name for p in parameters] != ["self"]
    stated = [] if is_unknown else [_as_text(parameters)]
    return {
        "exists": True,
        "signatures": list(dict.fromkeys(f"({text})" for text in overloads)) or stated,
        "hinted": list(dict.fromkeys(names)),
        "positions": [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD],
        "keywords": [p.name for p in parameters if p.kind == p.KEYWORD_ONLY],
    }


def _as_text(parameters: list[inspect.Parameter]) -> str:
    """Without annotations, and without addresses, which change from run to run."""
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return re.sub(r" at 0x[0-9a-f]+", "", str(inspect.Signature(bare)))


def _overloads(function: Any, name: str) -> list[str]:
    """Native functions give their overloads in the docstring: `sum(input, dim=None) -> Tensor`."""
    start = r"(?m)^\s*(?:\.\. (?:function|method):: )?(?:(?:torch|Tensor|linalg|fft|special)\.)*"
    pattern = rf"{start}{re.escape(name)}\((.*?)\)(?: *->.*)?$"
    return re.findall(pattern, inspect.getdoc(function) or "")


def _nearest(api: str, framework: str) -> tuple[Any, str]:
    """The object and its name, correcting each misspelt part; the name is "" if none is near."""
    first, *rest = api.split(".")
    path = [_closest(first, _ROOTS.get(framework, [framework]))]
    try:
        found: Any = importlib.import_module(path[0])
    except (ImportError, ValueError):
        return None, ""
    for part in rest:
        if isinstance(found, ModuleType) and not hasattr(found, part):
            with contextlib.suppress(ImportError):
                importlib.import_module(f"{found.__name__}.{part}")
        # paddle.compat answers None for any name.
        exists = getattr(found, part, None) is not None
        path.append(part if exists else _closest(part, dir(found)))
        if not path[-1]:
            return None, ""
        found = getattr(found, path[-1], None)
        if found is None:
            return None, ""
    return found, ".".join(path)


def _closest(word: str, names: list[str]) -> str:
    # An operation and its in-place form are not misspellings of each other.
    alike = [name for name in names if name.endswith("_") == word.endswith("_")]
    by_lowercase = {name.lower(): name for name in alike}
    near = difflib.get_close_matches(word.lower(), by_lowercase, n=1, cutoff=0.85)
    return by_lowercase[near[0]] if near else ""
