"""The ports in docs/porting/ match torch with the library, and not without it."""

import json
import sys

import pytest
from helpers import ROOT, command, opdiff

from opdiff.record.store import read_results

EXAMPLE = ROOT / "docs" / "porting"
TARGETS = ("mindspore", "paddle")


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    path = tmp_path_factory.mktemp("porting") / "record.npz"
    run = command(sys.executable, "original.py", path, cwd=EXAMPLE)
    assert run.returncode == 0, run.stderr
    return path


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("flags", "word"), [((), "matches"), (("--without-fixes",), "differs")])
def test_a_port_matches_torch_only_with_the_fixes(record, target, flags, word):
    run = command(sys.executable, f"to_{target}.py", record, *flags, cwd=EXAMPLE)
    for result in ("loss", "weights", "eval output"):
        assert f"{result}: {word}" in run.stdout, run.stderr
    assert run.returncode == (word == "differs")


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("flags", "status"), [((), 0), (("--without-fixes",), 1)])
def test_compare_says_the_same(tmp_path, target, flags, status):
    scripts = (EXAMPLE / "original.py", EXAMPLE / f"to_{target}.py", tmp_path / "record.npz")
    done = opdiff("compare", f"--target={target}", *scripts, *flags, cwd=tmp_path)
    assert done.returncode == status, done.stdout + done.stderr
    assert ("A known finding fits" in done.stdout) == bool(status)


TRAPS = {
    "mindspore": {
        "nn.Conv2d(": "mindspore.nn.Conv2d",
        "nn.BatchNorm2d(": "mindspore.nn.BatchNorm2d",
        "nn.AvgPool2d(": "mindspore.nn.AvgPool2d",
        "nn.LayerNorm(": "mindspore.nn.LayerNorm",
        "optim.Adam(": "mindspore.nn.Adam",
        "nn.CrossEntropyLoss(": "mindspore.nn.CrossEntropyLoss",
    },
    "paddle": {
        "nn.BatchNorm2d(": "paddle.nn.BatchNorm2D",
        "nn.AvgPool2d(": "paddle.nn.AvgPool2D",
        "nn.CrossEntropyLoss(": "paddle.nn.CrossEntropyLoss",
    },
}


def traps(target):
    lines = list(enumerate((EXAMPLE / "original.py").read_text().splitlines(), 1))
    return {
        (next(n for n, line in lines if text in line), api) for text, api in TRAPS[target].items()
    }


@pytest.mark.parametrize("target", TARGETS)
def test_scan_names_each_trap_at_its_line(target):
    done = opdiff("scan", "original.py", f"--target={target}", "--json", cwd=EXAMPLE)
    found = json.loads(done.stdout)["findings"]
    assert traps(target) <= {(a["line"], a["target_api"]) for a in found if a["fix"]}


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_trace_names_each_trap_at_its_line(target, tmp_path):
    script = (EXAMPLE / "original.py", tmp_path / "record.npz")
    done = opdiff("trace", f"--target={target}", f"--out={tmp_path}", *script, cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    results = read_results(tmp_path)
    fixed = {f.id for pair in results.pairs for f in pair.findings if f.fix}
    lines = results.trace.lines
    found = {(n.line, o.target_api) for n in lines for o in n.outcomes if fixed & set(o.findings)}
    # A trace tries the counterpart that `explain` recommends, and one of those avoids its trap.
    safe = "paddle.compat.nn.AvgPool2d"
    better = {"mindspore.nn.Adam": "mindspore.mint.optim.Adam", "paddle.nn.AvgPool2D": safe}
    found |= {(n.line, safe) for n in lines for o in n.outcomes if o.target_api == safe}
    assert {(line, better.get(api, api)) for line, api in traps(target)} <= found
    assert (safe in done.stdout) == (target == "paddle")
