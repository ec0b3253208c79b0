"""A script's values are in the trace's inputs/ and nowhere else."""

import base64
import gzip
import json
import os
import re
import shutil
import stat
import subprocess
import sys

import psutil
import pytest
from helpers import ROOT, a_pair, a_run, command, is_running, opdiff, wait_until

from opdiff.record.store import write_results

SCRIPT = """\
import torch
x = torch.tensor([-7.4321, 8.7654])  # 5.5511
torch.fmod(x, torch.tensor(3.1259))
torch.fmod(x, x[1].item() / 2)
torch.nn.functional.cross_entropy(x.expand(2, 2), torch.tensor([-100, 1]))
torch.nn.functional.threshold(x, x[0].item(), 6.6123).long() + 8.7654
"""
VALUES = re.compile(r"7\.432|8\.765|3\.125|5\.551|4\.382|6\.612|1\.180|1\.945|2\.513")


def public_text(folder):
    page = (folder / "index.html").read_text("utf-8")
    packed = re.compile(r'id="chunk-[^"]*">([^<]*)')
    chunks = [gzip.decompress(base64.b64decode(text)).decode() for text in packed.findall(page)]
    assert chunks
    results = [path.read_text("utf-8") for path in folder.glob("results.json")]
    return "\n".join([packed.sub("", page), *chunks, *results])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "train.py").write_text(SCRIPT)
    done = opdiff("trace", "--target=paddle", "train.py", cwd=folder)
    assert done.returncode == 1, done.stderr
    write_results(a_run(a_pair()), folder / "reports/latest")
    return folder


def test_results_and_page_hold_shapes_and_the_size_of_the_error(project):
    text = public_text(project / "reports/trace")
    assert not VALUES.findall(text)
    assert "float32 (2,)" in text
    assert "off by up to 3.1," in text


def test_the_values_are_for_their_owner_and_not_for_git(project):
    inputs = project / "reports/trace/inputs"
    assert any(VALUES.search(path.read_text()) for path in inputs.glob("*.py"))
    kept = [inputs, *inputs.glob("*.py"), *inputs.glob("*.npz")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in kept} == {0o700, 0o600}
    command("git", "init", cwd=project)
    listed = command("git", "status", "--porcelain", "-uall", cwd=project).stdout
    assert "reports/trace/results.json" in listed
    assert "inputs" not in listed


def test_a_trace_enters_a_report_only_when_it_is_named(project):
    for path, is_in in (("reports", False), ("reports/trace", True)):
        assert opdiff("report", path, "--out=site", cwd=project).returncode == 0
        assert ("torch.fmod" in public_text(project / "site")) == is_in


def test_a_trace_that_was_stored_with_its_values_gives_a_page_without_them(tmp_path):
    stored = ROOT / "tests/stored/format-1-trace"
    pairs = json.loads((stored / "results.json").read_text())["pairs"]
    findings = [finding for pair in pairs for finding in pair["findings"]]
    values = {v for f in findings for v in re.findall(r"\d\.\d{6,}", f["summary"] + f["call"])}
    assert opdiff("report", stored, "--out=site", cwd=tmp_path).returncode == 0
    text = public_text(tmp_path / "site")
    assert len(values) > 10
    assert not [value for value in values if value in text]
    assert all(finding["id"] in text for finding in findings)


def test_another_trace_keeps_the_last_with_its_inputs(project, tmp_path):
    shutil.copytree(project / "reports/trace", tmp_path / "out")
    before = sorted(path.name for path in (tmp_path / "out/inputs").iterdir())
    (tmp_path / "other.py").write_text("import torch; torch.ones(2)")
    assert opdiff("trace", "--target=torch", "--out=out", "other.py", cwd=tmp_path).returncode == 0
    (kept,) = (tmp_path / "out/earlier").iterdir()
    assert sorted(path.name for path in (kept / "inputs").iterdir()) == before
    assert [path.name for path in (tmp_path / "out/inputs").iterdir()] == [".gitignore"]


def test_a_users_own_inputs_folder_is_left_alone(tmp_path):
    (tmp_path / "inputs").mkdir()
    (tmp_path / "inputs/cats.csv").touch()
    (tmp_path / "train.py").write_text(SCRIPT)
    done = opdiff("trace", "--target=paddle", "--out=.", "train.py", cwd=tmp_path)
    assert (done.returncode, "not opdiff's" in done.stderr) == (2, True)
    assert [path.name for path in (tmp_path / "inputs").iterdir()] == ["cats.csv"]


def test_a_killed_trace_leaves_no_script_and_no_tensors(tmp_path):
    (tmp_path / "tmp").mkdir()
    (tmp_path / "train.py").write_text(
        "import subprocess, time, torch\n"
        "torch.ones(3).sin()\n"
        "subprocess.Popen(['sleep', '100'])\n"
        "open('started', 'w'); time.sleep(100)\n"
    )
    arguments = [sys.executable, "-m", "opdiff", "trace", "--target=torch", "train.py"]
    variables = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    with subprocess.Popen(arguments, cwd=tmp_path, env=variables) as tracing:
        wait_until((tmp_path / "started").exists)
        children = psutil.Process(tracing.pid).children(recursive=True)
        assert list(tmp_path.rglob("*.npz"))
        tracing.kill()
    wait_until(lambda: not any(map(is_running, children)), 30)
    assert not list(tmp_path.rglob("*.npz"))
