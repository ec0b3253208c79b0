"""The user's code: which files are theirs, and what each of their statements reads and writes."""

from __future__ import annotations

import ast
import contextlib
import dis
import linecache
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

_PACKAGES = {"torch", "paddle", "mindspore", "numpy", "opdiff_fixes", "decorator.py"}
_OURS = str(Path(__file__).parents[2])
_STOPS = {"detach", "detach_", "stop_gradient", "no_grad", "_no_grad", "data", "numpy", "asnumpy"}
_OF_A_LOSS = ("loss", "entropy", "criterion")


class Site(NamedTuple):
    file: str
    line: int


class Statement(NamedTuple):
    site: Site
    reads: frozenset[str]
    writes: tuple[str, ...]
    words: frozenset[str]
    """Its names and attributes."""
    node: Any

    @property
    def stops_gradient(self) -> bool:
        return not _STOPS.isdisjoint(self.words)

    @property
    def is_about_a_loss(self) -> bool:
        return any(part in word.lower() for word in self.words for part in _OF_A_LOSS)


@cache
def is_users(file: str) -> bool:
    parts = Path(file).parts
    if file.startswith(("<", _OURS)) or "opdiff_fixes" in parts:
        return False
    for folder in {"site-packages", "dist-packages"}.intersection(parts):
        return parts[parts.index(folder) + 1] not in _PACKAGES
    return not file.startswith(sysconfig.get_path("stdlib"))


def user_frames() -> Iterator[FrameType]:
    """From the innermost."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if is_users(frame.f_code.co_filename):
            yield frame
        frame = frame.f_back


def calling_site(built: object = None) -> Site:
    """With `built`, the line that makes that object, outside its own `__init__`."""
    for frame in user_frames():
        if built is None or frame.f_locals.get("self") is not built:
            return Site(frame.f_code.co_filename, frame.f_lineno)
    return Site(sys.argv[0], 1)


@cache
def tree_of(file: str) -> ast.Module:
    with contextlib.suppress(SyntaxError, ValueError):
        return ast.parse("".join(linecache.getlines(file)))
    return ast.parse("")


@cache
def statements_of(file: str) -> dict[int, Statement]:
    """By each of their lines. Of a compound statement, only the head counts."""
    found = {}
    for node in ast.walk(tree_of(file)):
        if isinstance(node, ast.stmt):
            fields = (v for k, v in ast.iter_fields(node) if k not in _BLOCKS)
            heads = (x for v in fields for x in (v if isinstance(v, list) else [v]))
            parts = [part for x in heads if isinstance(x, ast.AST) for part in ast.walk(x)]
            last = max([node.lineno, *(getattr(part, "end_lineno", 0) for part in parts)])
            statement = _statement(Site(file, node.lineno), node, parts)
            found.update(dict.fromkeys(range(node.lineno, last + 1), statement))
    return found


_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def _statement(site: Site, node: ast.stmt, parts: list[ast.AST]) -> Statement:
    names = [part for part in parts if isinstance(part, ast.Name)]
    written = [name for name in names if isinstance(name.ctx, ast.Store)]
    stored_into = (
        p for p in parts if isinstance(p, ast.Subscript) and isinstance(p.ctx, ast.Store)
    )
    written += [part.value for part in stored_into if isinstance(part.value, ast.Name)]
    read = (n.id for n in names if isinstance(n.ctx, ast.Load) or isinstance(node, ast.AugAssign))
    attributes = (part.attr for part in parts if isinstance(part, ast.Attribute))
    words = frozenset((*attributes, *(name.id for name in names)))
    return Statement(site, frozenset(read), tuple(name.id for name in written), words, node)


def statements_behind(function: Any, owner: type) -> list[Statement]:
    """Its own, and those of the user's functions and the owner's methods that it names."""
    found: dict[Site, Statement] = {}
    functions = [function]
    for each in functions:
        code = getattr(each, "__code__", None)
        if code is None or not is_users(code.co_filename):
            continue
        by_line = statements_of(code.co_filename)
        lines = (line for _, line in dis.findlinestarts(code))
        found.update({by_line[line].site: by_line[line] for line in lines if line in by_line})
        named = (each.__globals__.get(n) or vars(owner).get(n) for n in code.co_names)
        functions += [f for f in named if hasattr(f, "__code__") and f not in functions]
    return list(found.values())
