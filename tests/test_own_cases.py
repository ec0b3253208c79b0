"""A team's cases, written as docs/cases.md shows."""

import json
import re
import sys

import pytest
from helpers import ROOT, command, opdiff, pairs_in

CASES = re.search(
    r"(?s)## Your own operators.*?```python\n(.*?)```", (ROOT / "docs/cases.md").read_text()
)[1]


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name, text in {
        "ourops/__init__.py": "",
        "ourops/in_torch.py": "def wrap(input, period=1.0):\n    return input.fmod(period)",
        "ourops/in_paddle.py": "def wrap(input, period=1.0):\n    return input % period",
        "our_cases/wrapping.py": CASES,
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return tmp_path


def test_own_cases_are_run_accepted_and_scanned_for(project):
    options = ("--cases=our_cases", "--api=ourops.*", "--target=paddle")
    done = opdiff("run", *options, "--out=out", "--jobs=2", cwd=project)
    assert done.returncode == 1, done.stderr
    pair = pairs_in(project / "out")["ourops.in_paddle.wrap"]
    finding = next(f for f in pair["findings"] if "negative" in f["when"] and f["kind"] == "value")
    assert (pair["family"], finding["fix"] is not None) == ("wrapping", True)
    shown = command(sys.executable, "-c", finding["reproducer"], cwd=project)
    assert shown.stdout.splitlines()[-1] == "diverges: value", shown.stderr

    assert opdiff("accept", "out", cwd=project).returncode == 0
    (project / "model.py").write_text("from ourops.in_torch import wrap\nwrap(x)")
    done = opdiff("scan", "model.py", options[0], options[2], "--json", cwd=project)
    assert finding["id"] in [alert["id"] for alert in json.loads(done.stdout)["findings"]]


@pytest.mark.parametrize("source", ["our_cases", "our_cases/wrapping.py", "our_cases.wrapping"])
def test_pytest_collects_them_from_a_folder_a_file_or_a_module(project, source):
    options = (f"--opdiff-cases={source}", "--opdiff-api=ourops.*", "--collect-only", "-q")
    done = command(
        sys.executable, "-m", "pytest", "--pyargs", "opdiff_cases", *options, cwd=project
    )
    assert "ourops.in_torch.wrap[ourops.in_paddle.wrap]" in done.stdout, done.stderr


def test_a_mistake_in_them_is_named_with_its_line(project):
    (project / "our_cases/wrapping.py").write_text(CASES.replace('target="paddle",', ""))
    done = opdiff("run", "--cases=our_cases", cwd=project)
    assert done.returncode == 2
    assert re.search(r"needs target=.*wrapping\.py, line \d+", done.stderr)
    assert "no folder, file or package" in opdiff("run", "--cases=nothing", cwd=project).stderr
