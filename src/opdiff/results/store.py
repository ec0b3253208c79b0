"""Reads and writes results.json."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec

from opdiff.errors import OpdiffError
from opdiff.files import read_text, write_atomically
from opdiff.results.causes import shared_causes
from opdiff.results.journal import read_journal
from opdiff.results.model import FORMAT, Results

T = TypeVar("T")
RESULTS_FILE = "results.json"


def write_results(results: Results, folder: Path) -> None:
    text = msgspec.json.format(msgspec.json.encode(results), indent=1)
    write_atomically(folder / RESULTS_FILE, text + b"\n")


def read_results(path: Path) -> Results:
    """`path` is a run's folder or its results.json. A killed run gets the pairs of its journal."""
    path = path / RESULTS_FILE if path.is_dir() else path
    content = parse_json(read_text(path), str(path))
    check_format(content, str(path))
    results = convert(content, Results, str(path))
    if not results.complete and (later := read_journal(path.parent, results.created)):
        pairs = {pair.name: pair for pair in (*results.pairs, *later)}
        results.pairs = [pairs[name] for name in sorted(pairs)]
        results.causes = shared_causes(results.pairs)
    return results


def parse_json(text: str, where: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise OpdiffError(f"{where}: not valid JSON: {error}") from error


def convert(content: Any, model: type[T], where: str) -> T:
    try:
        return msgspec.convert(content, model)
    except msgspec.ValidationError as error:
        raise OpdiffError(f"{where}: {error}") from error


def check_format(content: Any, where: str) -> None:
    found = content.get("format") if isinstance(content, dict) else None
    if not isinstance(found, int):
        raise OpdiffError(f'{where}: not written by opdiff (it has no "format" number)')
    if found > FORMAT:
        raise OpdiffError(f"{where}: format {found} is newer than this opdiff reads; upgrade it")
