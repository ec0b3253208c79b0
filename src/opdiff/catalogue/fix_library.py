"""What `opdiff_fixes` offers, read from its source, since importing it needs a framework."""

import ast
import importlib.util
from functools import cache
from pathlib import Path

from opdiff.versions import is_before

LIBRARY = "opdiff_fixes"
OLDEST = {"mindspore": "2.10", "paddle": "3.3"}
"""The first release of each target that the library is written for."""
TOO_OLD = "opdiff_fixes needs MindSpore 2.10 or Paddle 3.3, or a later release."


def package_of(api: str) -> str:
    """Such as `opdiff_fixes.paddle`, or "" for a name outside the library."""
    return ".".join(api.split(".")[:2]) if api.startswith(f"{LIBRARY}.") else ""


def is_written_for(target: str, version: str) -> bool:
    return target in OLDEST and not is_before(version, OLDEST[target])


def mirrored(entry: str) -> str:
    """torch's name for it."""
    path = entry.split(".", 2)[2]
    return path if path.startswith("torchvision.") else f"torch.{path}"


@cache
def entries(target: str) -> dict[str, Path]:
    """The public names, each with the file that defines it."""
    return _exported(_folder() / target, f"{LIBRARY}.{target}")


def source_of(entry: str) -> str:
    """Its definition, or that of its class. Empty if this release's library lacks it."""
    known = entries(entry.split(".")[1])
    for name in (entry, entry.rpartition(".")[0]):
        if name in known:
            return _definitions(known[name]).get(name.rpartition(".")[2], "")
    return ""


def import_line(entry: str) -> str:
    """A method comes with its class."""
    module, _, name = entry.rpartition(".")
    if module in entries(entry.split(".")[1]):
        module, _, name = module.rpartition(".")
    return f"from {module} import {name}"


def _folder() -> Path:
    spec = importlib.util.find_spec(LIBRARY)
    assert spec
    assert spec.origin
    return Path(spec.origin).parent


def _exported(folder: Path, package: str) -> dict[str, Path]:
    """Each `__init__.py` imports its sub-packages, and the public names of its private modules."""
    found: dict[str, Path] = {}
    for statement in ast.parse((folder / "__init__.py").read_bytes()).body:
        if isinstance(statement, ast.ImportFrom) and statement.level == 1:
            for name in (alias.name for alias in statement.names):
                if statement.module:
                    found[f"{package}.{name}"] = folder / f"{statement.module}.py"
                else:
                    found |= _exported(folder / name, f"{package}.{name}")
    return found


@cache
def _definitions(path: Path) -> dict[str, str]:
    """With what `name = module.name` takes from a module that both targets share."""
    lines = path.read_text(encoding="utf-8").splitlines()
    found: dict[str, str] = {}
    modules: dict[str, Path] = {}
    for node in ast.parse("\n".join(lines)).body:
        match node:
            case ast.FunctionDef() | ast.ClassDef():
                found[node.name] = "\n".join(lines[_first_line(node) - 1 : node.end_lineno])
            case ast.ImportFrom(level=level) if level:
                folder = path.parents[level - 1].joinpath(*(node.module or "").split("."))
                modules |= {alias.name: folder / f"{alias.name}.py" for alias in node.names}
            case ast.Assign([ast.Name(name)], ast.Attribute(ast.Name(module), own)):
                if module in modules and modules[module].exists():
                    found[name] = _definitions(modules[module]).get(own, "")
    return found


def _first_line(node: ast.FunctionDef | ast.ClassDef) -> int:
    return min(part.lineno for part in (node, *node.decorator_list))
