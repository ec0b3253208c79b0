"""A first night on a card, and the next. The card is pretended (planted_npu/)."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, a_pair, a_run, apis, command, opdiff

from opdiff.oracle.refusals import is_refusal
from opdiff.record.store import read_results
from opdiff.report.night import outcome
from opdiff.run.capacity import jobs_on_cards
from opdiff.workers.outcomes import Raised

ASCEND_SAYS = (
    "call failed, please check!\n\n-----\n- Ascend Error Message:\n-----\nEZ1001: [PID: 29]"
)


@pytest.fixture
def on_npu(python_with, tmp_path, monkeypatch):
    monkeypatch.setenv("NPU_STARTS", str(tmp_path / "starts"))
    python = python_with(Path(__file__).parent / "planted_npu")
    return ["--target=torch", f"--python=torch={python}", "--device=ascend"]


@pytest.mark.parametrize("framework", ["mindspore", "paddle", "torch"])
def test_canns_refusal_of_a_dtype_is_no_error_of_the_api(framework):
    def refuses(words):
        return is_refusal(framework, Raised("RuntimeError", f"{ASCEND_SAYS} {words}"))

    assert refuses(
        "self not implemented for DT_DOUBLE, should be in dtype support list [DT_FLOAT]."
    )
    assert not refuses("Dim 2 appears multiple times in the list of dims.")


def test_jobs_follow_the_cards_and_their_memory():
    assert [jobs_on_cards(8, gb, 1) for gb in (0, 8, 24, 64)] == [8, 8, 16, 24]
    assert jobs_on_cards(1, 32, 2) == 1


@pytest.mark.parametrize(
    ("options", "installed"),
    [
        ("", "torch mindspore paddle"),
        ("--target mindspore", "torch mindspore"),
        ("--target=paddle --python paddle=/opt/paddle/bin/python", "torch"),
        ("--target torch --python=torch=/npu/python --python reference=/cpu/python", "none"),
    ],
)
def test_a_night_installs_only_what_has_no_interpreter(tmp_path, options, installed):
    shutil.copytree(ROOT / "ci", tmp_path / "ci")
    (tmp_path / "Makefile").write_text("setup:\n\t@echo $(FRAMEWORKS)\n")
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/opdiff").symlink_to(shutil.which("echo"))
    done = command(
        "env", "-u", "MAKELEVEL", "ci/nightly.sh", "ascend", *options.split(), cwd=tmp_path
    )
    first, second = done.stdout.splitlines()
    assert first == installed
    assert second.startswith("night --device ascend ")
    assert second.endswith(options)


def test_a_harness_error_is_named_and_voids_nothing():
    broken = a_pair("cos", status="harness-error", reason="a <b> | c")
    run = a_run(a_pair(), broken)
    assert run.is_finished
    text = outcome(run, "opdiff accept x")
    assert "1 pairs done" in text
    assert "opdiff itself failed on 1 pair(s)" in text
    assert "<b>" not in text


@pytest.mark.slow
def test_two_nights_of_which_the_first_is_cut_short(tmp_path, on_npu, monkeypatch):
    monkeypatch.setenv("NPU_FAULTS", "floor")
    names = ("sin", "erfinv", "logit", "special.logit", "cosh", "floor", "index_select", "*a*n*h")
    state = tmp_path / "reports/nightly"

    def night(*options):
        done = opdiff(
            "night", *on_npu, *apis(*names), "--jobs=0", "--profile=ci", *options, cwd=tmp_path
        )
        return done.returncode, (state / "summary.md").read_text()

    _, first = night("--budget=1s")
    cut = read_results(state / "latest")
    assert 0 < sum(pair.has_outcome for pair in cut.pairs) < len(cut.pairs)
    assert "The next night takes up the rest" in first

    (tmp_path / "starts").unlink()
    status, second = night("--extra=0.001s")
    pairs = {pair.target_api: pair for pair in read_results(state / "latest").pairs}
    assert status == 1
    assert all(pair.has_outcome for pair in pairs.values())
    assert all(pairs[pair.target_api] == pair for pair in cut.pairs if pair.has_outcome)
    assert "takes up the rest" not in second
    assert "no earlier night" in second
    assert "2 pairs have no kernel here" in second
    assert "## New in 1 pair(s), the device's fault" in second
    assert [name for name, pair in pairs.items() if pair.findings] == ["torch.floor"]
    assert pairs["torch.erfinv"].computed_on.keys() == {"cpu"}
    assert pairs["torch.sin"].dtypes["float64"] is False
    assert (pairs["torch.cosh"].gradients_compared, pairs["torch.cosh"].status) == (0, "agrees")
    assert pairs["torch.tanh"].gradients_compared

    (accepting,) = (line for line in second.splitlines() if line.startswith("opdiff accept"))
    assert opdiff(*shlex.split(accepting)[1:], cwd=tmp_path).returncode == 0
    status, third = night("--extra=0.001s")
    assert status == 0, third
    assert "## opdiff: 0 new, 0 fixed, 0 changed" in third.partition("# Since the last night")[2]
    assert "opdiff accept" not in third


@pytest.mark.slow
def test_one_import_serves_many_pairs_on_a_card_without_float64(tmp_path, on_npu, monkeypatch):
    monkeypatch.setenv("NPU_FAULTS", "no float64")
    opdiff("run", *on_npu, *apis("a[rs]*h", "Tensor.[ct]o*h"), "--jobs=0", "--out=.", cwd=tmp_path)
    pairs = read_results(tmp_path).pairs
    assert len(pairs) > 3
    assert all(pair.searched and pair.status == "agrees" for pair in pairs)
    assert not any(pair.dtypes["float64"] for pair in pairs)
    # To find the cards, to try one, and then for the main worker and the other.
    assert len((tmp_path / "starts").read_text().split()) <= 4


def test_doctor_rehearses_a_card_and_writes_one_file(tmp_path, on_npu):
    done = opdiff("doctor", *on_npu, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "expect roughly" in done.stdout
    text = (tmp_path / "opdiff-doctor.json").read_text()
    assert str(tmp_path.parent) not in text
    (rehearsal,) = json.loads(text)["rehearsals"]
    assert (rehearsal["cards"], rehearsal["environment"]["card_gb"]) == (2, 30)
    assert {"a fall-back", "a restart"} <= {step["name"] for step in rehearsal["steps"]}
    assert sum(bool(step["outcomes"]) for step in rehearsal["steps"]) == 4
