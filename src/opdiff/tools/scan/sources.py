"""Python files and notebooks, parsed."""

import ast
import contextlib
import io
import json
import os
import re
import tokenize
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.util import decode_source
from itertools import islice
from pathlib import Path

from opdiff.errors import OpdiffError

MOST_BYTES = {".py": 5 << 20, ".ipynb": 100 << 20}
"""A notebook holds its pictures too."""
MOST_TOKENS = 750_000
"""Python's parser takes up to a kilobyte for each, so a file of data is refused unparsed."""
_TOKEN = re.compile(r"\w+|\n(?=[ \t]*[^\s#])|\S")
_IGNORE = re.compile(r"#.*\bopdiff: *ignore(?:\[([^\]]*)\]|(?![\w\[]))")
_MARKER = re.compile(r"(?m)^>>>>>>(?!>)")
"""PaConvert puts it before each line that it could not convert."""
_MAGIC = re.compile(r"^(\s*)(?:[\w, ]+=\s*)?[%!]\w.*|^(\s*)\??[\w.]+\?+\s*$")
_MAGICS_AROUND_PYTHON = ("%%time", "%%capture", "%%prun", "%%writefile")
_SKIPPED_FOLDERS = ("__pycache__", "node_modules", "site-packages")


@dataclass(frozen=True)
class Unit:
    """A file, or a notebook's cell."""

    tree: ast.Module
    lines: list[str]
    cell: int | None = None
    ignored: dict[int, list[str]] = field(default_factory=dict)
    """By line: the ids of the findings to ignore. None listed means all."""
    is_half_converted: bool = False
    """It names torch, though its import has been removed."""


@dataclass(frozen=True)
class Unparsed:
    file: str
    reason: str


def files_under(paths: Sequence[Path]) -> list[Path]:
    """Below a folder, hidden folders and environments are left out."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise OpdiffError(f"there is no file or folder {path}")
        found += _walk(path) if path.is_dir() else [path]
    if not found:
        raise OpdiffError(f"there is no .py or .ipynb file in {', '.join(map(str, paths))}")
    return list({path.resolve(): path for path in found}.values())


def _walk(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise OpdiffError(f"cannot read {error.filename}: {error.strerror}")

    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and name not in _SKIPPED_FOLDERS
            and not Path(folder, name, "pyvenv.cfg").exists()
        )
        yield from (Path(folder, n) for n in sorted(names) if n.lower().endswith(tuple(MOST_BYTES)))


def read_units(path: Path) -> Iterator[Unit | Unparsed]:
    suffix = ".ipynb" if path.suffix.lower() == ".ipynb" else ".py"
    try:
        if not path.is_file():
            raise ValueError("it is not a regular file")
        if path.stat().st_size > MOST_BYTES[suffix]:
            raise ValueError(f"it is larger than {MOST_BYTES[suffix] >> 20} MB")
        content = path.read_bytes()
        texts = _cells(content) if suffix == ".ipynb" else {None: decode_source(content)}
        tokens = (token for text in texts.values() for token in _TOKEN.finditer(text))
        if next(islice(tokens, MOST_TOKENS, None), None):
            raise ValueError(f"it has more than {MOST_TOKENS:,} words and signs")
    except (OSError, SyntaxError, ValueError, LookupError, RecursionError) as error:
        yield Unparsed(str(path), getattr(error, "strerror", None) or str(error))
        return
    for cell, text in texts.items():
        try:
            text, markers = _MARKER.subn("", text)
            tree = _parsed(text, is_cell=cell is not None)
            yield Unit(tree, re.split(r"\r\n?|\n", text), cell, _ignored(text), bool(markers))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            yield Unparsed(str(path), f"cell {cell}, {_why(error)}" if cell else _why(error))


def _why(error: Exception) -> str:
    if isinstance(error, SyntaxError) and error.lineno:
        return f"line {error.lineno}: {error.msg}"
    # Before Python 3.12 the parser says nothing of which it is.
    return str(error) or "it is nested too deeply, or memory ran out"


def _cells(content: bytes) -> dict[int | None, str]:
    """By position among all the cells, from 1."""
    try:
        cells = enumerate(json.loads(content)["cells"], 1)
        return {at: "".join(c["source"]) for at, c in cells if c["cell_type"] == "code"}
    except (KeyError, TypeError) as error:
        raise ValueError("it is not a notebook of format 4") from error
    except ValueError as error:
        raise ValueError(f"it is not valid JSON: {error}") from error


def _parsed(text: str, is_cell: bool) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text)
        except SyntaxError:
            if not is_cell:
                raise
        if text.lstrip().startswith("%%") and not text.lstrip().startswith(_MAGICS_AROUND_PYTHON):
            return ast.parse("")
        return ast.parse("\n".join(map(_without_magic, text.split("\n"))))


def _without_magic(line: str) -> str:
    if line.startswith("%%"):
        return ""
    if timed := re.match(r"(\s*)%time(?:it)? +(?!-)(.*)", line):
        return timed[1] + timed[2]
    return _MAGIC.sub(lambda found: f"{found[1] or found[2] or ''}pass", line)


def _ignored(text: str) -> dict[int, list[str]]:
    found = {}
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in (
            tokenize.generate_tokens(io.StringIO(text).readline) if "opdiff" in text else ()
        ):
            if token.type == tokenize.COMMENT and (mark := _IGNORE.search(token.string)):
                found[token.start[0]] = re.findall(r"\w+", mark[1] or "")
    return found
