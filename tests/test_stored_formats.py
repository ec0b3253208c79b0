"""Files that released versions wrote, from real runs. They are never edited or regenerated."""

import json
import zipfile
from pathlib import Path

import msgspec
import pytest

from opdiff.record.baseline import read_baseline
from opdiff.record.details import read_details
from opdiff.record.store import read_results

STORED = Path(__file__).parent / "stored"


def each_folder_with(name):
    folders = sorted(path.parent for path in STORED.glob(f"*/{name}"))
    assert folders
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: folder.name)


def holds(read, stored):
    """Later formats may add fields, but must keep every stored one."""
    if isinstance(stored, dict):
        return all(holds(read[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


@each_folder_with("results.json")
def test_results_open_whole(folder):
    stored = json.loads((folder / "results.json").read_text())
    assert holds(msgspec.to_builtins(read_results(folder)), stored)


@each_folder_with("baseline.jsonl")
def test_a_baseline_opens_whole(folder):
    lines = map(json.loads, (folder / "baseline.jsonl").read_text().splitlines())
    stored = [line["finding"] for line in lines if "finding" in line]
    pairs = read_baseline(folder / "baseline.jsonl").pairs.values()
    assert stored
    assert holds(msgspec.to_builtins([f for pair in pairs for f in pair.findings]), stored)


@each_folder_with("baseline.details.zip")
def test_details_open_whole(folder):
    with zipfile.ZipFile(folder / "baseline.details.zip") as archive:
        stored = [p for name in archive.namelist() for p in json.loads(archive.read(name))["pairs"]]
    assert stored
    assert holds(msgspec.to_builtins([*read_details(folder / "baseline.jsonl").values()]), stored)
