"""Files that released versions wrote, from real runs. They are never edited or regenerated."""

import json
from pathlib import Path

import msgspec
import pytest

from opdiff.baselines.model import read_baseline
from opdiff.results.store import read_results

FOLDERS = sorted((Path(__file__).parent / "stored").iterdir())


def holds(read, stored):
    """Later formats may add fields, but must keep every stored one."""
    if isinstance(stored, dict):
        return all(holds(read[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_results_open_whole(folder):
    stored = json.loads((folder / "results.json").read_text())
    assert holds(msgspec.to_builtins(read_results(folder)), stored)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_baseline_opens_whole(folder):
    lines = map(json.loads, (folder / "baseline.jsonl").read_text().splitlines())
    stored = [line["finding"] for line in lines if "finding" in line]
    pairs = read_baseline(folder / "baseline.jsonl").pairs.values()
    assert stored
    assert holds(msgspec.to_builtins([f for pair in pairs for f in pair.findings]), stored)
