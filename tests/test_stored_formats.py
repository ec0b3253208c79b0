"""Files that commit af46978 wrote, from real runs. They are never edited or regenerated."""

import json
import shutil
import zipfile
from pathlib import Path

import msgspec
import pytest
from helpers import a_pair, a_run, opdiff, read_baseline

from opdiff.errors import OpdiffError
from opdiff.language.translator import Translator, english
from opdiff.record.accept import accept
from opdiff.record.store import read_results

STORED = Path(__file__).parent / "stored"
(BASELINE,) = STORED.glob("format-1/*.jsonl")
(DETAILS,) = STORED.glob("format-1/*.details.zip")


def holds(read, stored):
    """Later formats may add fields, but must keep every stored one."""
    if isinstance(stored, dict):
        return all(holds(read[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


def stored_findings():
    lines = map(json.loads, BASELINE.read_text().splitlines())
    return [line["finding"] for line in lines if "finding" in line]


def findings_in(path):
    return [finding for pair in read_baseline(path).pairs.values() for finding in pair.findings]


@pytest.mark.parametrize("name", ["format-1", "format-1-trace"])
def test_results_open_whole(name):
    stored = json.loads((STORED / name / "results.json").read_text())
    assert holds(msgspec.to_builtins(read_results(STORED / name)), stored | {"format": 2})


def test_a_baseline_opens_whole_and_without_its_details_borrows_the_shipped_ones(tmp_path):
    for path in (BASELINE, Path(shutil.copy(BASELINE, tmp_path))):
        findings = findings_in(path)
        assert len(findings) > 5
        assert holds(msgspec.to_builtins(findings), stored_findings())
        # The shipped finding of that id has another input, whose outputs would mislead.
        lacking = [] if path == BASELINE else ["1c75cee7e22b"]
        assert [finding.id for finding in findings if not finding.reproducer] == lacking


def test_details_open_whole():
    with zipfile.ZipFile(DETAILS) as archive:
        stored = [p for name in archive.namelist() for p in json.loads(archive.read(name))["pairs"]]
    pairs = read_baseline(BASELINE).pairs
    assert len(stored) == len(pairs)
    for pair in stored:
        pair["findings"].sort(key=lambda finding: (finding["kind"], finding["when"]))
        read = pairs[pair["torch_api"], pair["target_api"]]
        assert holds(msgspec.to_builtins(read), pair | {"baseline_status": None})


def test_stored_words_become_data():
    findings = findings_in(BASELINE)
    assert [english(finding.worded) for finding in findings] == [f.when for f in findings]
    assert not any(Translator("zh")(finding.worded).isascii() for finding in findings)
    fixes = [finding.fix for finding in findings if finding.fix]
    assert any(fix.limits for fix in fixes)
    assert all([english(flaw.text) for flaw in fix.flaws] == fix.limits for fix in fixes)


def test_accepting_into_an_old_baseline_loses_nothing(tmp_path):
    shutil.copytree(BASELINE.parent, tmp_path, dirs_exist_ok=True)
    (done,) = accept(a_run(a_pair("sin"), version="3.3.1"), tmp_path)
    (tmp_path / DETAILS.name).unlink()
    assert done.path.read_text().startswith('{"format":2')
    now = {finding.id: finding.reproducer for finding in findings_in(done.path)}
    assert now.items() > {f.id: f.reproducer for f in findings_in(BASELINE)}.items()


def test_an_old_run_is_compared_and_accepted(tmp_path):
    assert opdiff("diff", BASELINE, BASELINE.parent, cwd=tmp_path).stdout.endswith(
        "0 new, 0 fixed, 0 changed\n"
    )
    assert opdiff("accept", BASELINE.parent, "--details", cwd=tmp_path).returncode == 0


def test_broken_details_are_named(tmp_path):
    (tmp_path / DETAILS.name).write_bytes(DETAILS.read_bytes()[:-30])
    with pytest.raises(OpdiffError, match=r"details\.zip is not a whole file"):
        read_baseline(Path(shutil.copy(BASELINE, tmp_path)))
