"""Reads and writes results.json."""

from pathlib import Path
from typing import TypeVar

import msgspec

from opdiff.errors import OpdiffError
from opdiff.files import read_text, write_atomically
from opdiff.record.causes import shared_causes
from opdiff.record.journal import read_journal
from opdiff.record.model import FORMAT, Results

T = TypeVar("T")
RESULTS_FILE = "results.json"


class _Stored(msgspec.Struct):
    format: int


def write_results(results: Results, folder: Path) -> None:
    text = msgspec.json.format(msgspec.json.encode(results), indent=1)
    write_atomically(folder / RESULTS_FILE, text + b"\n")


def read_results(path: Path) -> Results:
    """`path` is a run's folder or its results.json. A killed run gets the pairs of its journal."""
    path = path / RESULTS_FILE if path.is_dir() else path
    results = decode_stored(read_text(path), Results, str(path))
    if not results.complete and (later := read_journal(path.parent, results.created)):
        pairs = {pair.name: pair for pair in (*results.pairs, *later)}
        results.pairs = [pairs[name] for name in sorted(pairs)]
        results.causes = shared_causes(results.pairs)
    return results


def decode(text: str | bytes, model: type[T], where: str) -> T:
    """Straight into the model, so that what it has no field for takes no memory."""
    try:
        return msgspec.json.decode(text, type=model)
    except msgspec.ValidationError as error:
        raise OpdiffError(f"{where}: {error}") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise OpdiffError(f"{where}: not valid JSON: {error}") from error


def decode_stored(text: str | bytes, model: type[T], where: str) -> T:
    """For a document that states its format."""
    decode(text, msgspec.Raw, where)
    try:
        found = msgspec.json.decode(text, type=_Stored).format
    except msgspec.ValidationError:
        raise OpdiffError(f'{where}: not written by opdiff (it has no "format" number)') from None
    if found > FORMAT:
        raise OpdiffError(f"{where}: format {found} is newer than this opdiff reads; upgrade it")
    return decode(text, model, where)
