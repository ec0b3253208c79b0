"""Reads and writes results.json, and opens runs and baselines alike."""

from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from opdiff.files import read_text, write_atomically
from opdiff.record.baseline import SUFFIXES, BaselineFile
from opdiff.record.causes import shared_causes
from opdiff.record.decoding import decode_stored
from opdiff.record.journal import read_journal
from opdiff.record.measurement import Measurement, measurements_of
from opdiff.record.migration import migrate_results
from opdiff.record.model import Results

RESULTS_FILE = "results.json"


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
    if results.format == 1:
        migrate_results(results)
    if not results.complete:
        results.causes = shared_causes(results.pairs)
    return results


def read_measured(path: Path) -> dict[str, Measurement]:
    """By target, from a run's folder, its results.json or a baseline file."""
    found = (
        [BaselineFile(path).read()] if is_baseline(path) else measurements_of(read_results(path))
    )
    return {measurement.target: measurement for measurement in found}


def open_measured(path: Path, target: str) -> Callable[[Iterable[str]], Measurement]:
    """Gives at least the pairs of the torch APIs asked for. Of a baseline it parses no others."""
    if is_baseline(path):
        return BaselineFile(path).read
    whole = read_measured(path)[target]
    return lambda apis: whole


def is_baseline(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES) and not path.is_dir()
