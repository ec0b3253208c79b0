"""A baseline of a few pairs on a new version leaves the others to the nearest one."""

import json

import pytest
from helpers import opdiff

from opdiff.record.store import read_results


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory, python_with):
    """A folder in which one pair of a later Paddle has been accepted."""
    folder = tmp_path_factory.mktemp("upgraded")
    (folder / "sitecustomize.py").write_text("import paddle; paddle.__version__ = '3.4.0'")
    options = ["--target=paddle", "--device=cpu", f"--python=paddle={python_with(folder)}"]
    assert opdiff("run", *options, "--api=torch.t", cwd=folder).returncode == 0
    assert "paddle-3.4.0" in opdiff("accept", "reports/latest", cwd=folder).stdout
    return folder, options


def test_the_other_pairs_findings_stay_known(upgraded):
    folder, options = upgraded
    done = opdiff("run", *options, "--api=torch.argmin", "--out=out", cwd=folder)
    assert done.returncode == 0, done.stdout
    (pair,) = (pair for pair in read_results(folder / "out").pairs if not pair.is_ours)
    assert {finding.new for finding in pair.findings} == {False}
    assert "were compared with paddle-3.3.1" in done.stdout


def test_explain_and_scan_still_know_the_other_apis(upgraded):
    folder, _ = upgraded
    for api, version in (("torch.fmod", "3.3.1"), ("torch.t", "3.4.0")):
        done = opdiff("explain", api, "--target=paddle", "--json", cwd=folder)
        assert json.loads(done.stdout)["answers"][0]["version"] == version
    (folder / "model.py").write_text("import torch; torch.t(torch.fmod(a, b))")
    done = opdiff("scan", "model.py", "--target=paddle", cwd=folder)
    assert done.returncode == 1
    assert "lacks 1 of the APIs, which were judged on Paddle 3.3.1" in done.stdout
