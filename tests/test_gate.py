"""Regressions planted in the real targets fail a run, and nothing switches the gate off."""

import shutil
import sys

import pytest
from helpers import ROOT, command, opdiff

from opdiff.record.store import read_results

pytestmark = pytest.mark.slow

F = "torch.nn.functional"
MATMUL = ("torch.matmul", "paddle.matmul")
ANOTHER_PROCESSOR = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2"}
REGRESSIONS = {
    "matmul": (*MATMUL, "scaled", {}),
    "softmax": (f"{F}.softmax", "mindspore.ops.softmax", "scaled", {}),
    "sum": ("torch.sum", "mindspore.ops.sum", "scaled", {}),
    "Dense": ("torch.nn.Linear", "mindspore.nn.Dense", "scaled", {}),
    "zeros": ("torch.mul", "mindspore.ops.mul", "zeros", {}),
    "raises": ("torch.sum", "mindspore.ops.sum", "raises", {}),
    "layer_norm": (
        f"{F}.layer_norm",
        "paddle.nn.functional.layer_norm",
        "scaled",
        ANOTHER_PROCESSOR,
    ),
    "conv2d": (f"{F}.conv2d", "paddle.nn.functional.conv2d", "scaled", ANOTHER_PROCESSOR),
    "new target": ("torch.t", "paddle.t", "scaled", {"PLANTED_VERSIONS": "paddle=3.4.0"}),
    "new torch": ("torch.t", "paddle.t", "scaled", {"PLANTED_VERSIONS": "torch=2.15.0"}),
    "varying": ("torch.tanh", "paddle.tanh", "varying", {}),
    "float64": ("torch.tanh", "paddle.tanh", "float64", {}),
}


@pytest.fixture
def planted(tmp_path, monkeypatch, python_with):
    """Gives the options of a run in which the target's API has the fault."""

    def plant(api, target_api, fault, variables):
        (tmp_path / "order").write_text(f"{target_api} {fault}")
        variables = {"PLANTED": str(tmp_path / "order"), "PLANTED_IN": target_api, **variables}
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        target, python = target_api.partition(".")[0], python_with(ROOT / "ci/gate/planted")
        pythons = [f"--python={role}={python}" for role in (target, "reference")]
        return [f"--target={target}", f"--api={api}", "--device=cpu", *pythons, "--out=out"]

    return plant


def through_pytest(options, *more, cwd):
    prefixed = [option.replace("--", "--opdiff-", 1) for option in options]
    return command(
        sys.executable, "-m", "pytest", "--pyargs", "opdiff_cases", *prefixed, *more, cwd=cwd
    )


def failing(folder):
    """The library's entry may call what was planted, and then fails too."""
    pairs = read_results(folder / "out").pairs
    return {pair.target_api for pair in pairs if pair.fails and not pair.is_in_library}


@pytest.mark.parametrize("name", REGRESSIONS)
def test_a_regression_fails_the_command_and_pytest_alike(tmp_path, planted, name):
    options, target_api = planted(*REGRESSIONS[name]), REGRESSIONS[name][1]
    for done in (opdiff("run", *options, cwd=tmp_path), through_pytest(options, cwd=tmp_path)):
        assert done.returncode == 1, done.stdout + done.stderr
        assert failing(tmp_path) == {target_api}
        assert "the input gave agreement before and gives" in done.stdout
        assert "def target():" in done.stdout
        assert ("`opdiff accept " in done.stdout) == name.startswith("new")


def test_a_package_that_has_gone_fails_until_it_is_accepted(tmp_path, python_with):
    (tmp_path / "torchvision.py").write_text("raise ImportError")
    options = ["--target=paddle", "--api=torchvision.ops.nms", "--device=cpu", "--out=out"]
    options.append(f"--python=reference={python_with(tmp_path)}")
    for done in (opdiff("run", *options, cwd=tmp_path), through_pytest(options, cwd=tmp_path)):
        assert done.returncode == 1
        assert "the reference has no torchvision.ops.nms" in done.stdout
    opdiff("accept", "out", cwd=tmp_path)
    assert opdiff("run", *options, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("variables", [{}, ANOTHER_PROCESSOR, {"PLANTED_VERSIONS": "paddle=3.4.0"}])
def test_without_a_fault_the_check_settles_the_pair(tmp_path, planted, variables):
    assert opdiff("run", *planted(*MATMUL, "none", variables), cwd=tmp_path).returncode == 0
    for pair in read_results(tmp_path / "out").pairs:
        assert not pair.searched
        assert all(f.reproducer and f.actual and not f.new for f in pair.findings)


def test_an_accepted_regression_is_known_and_its_repair_is_listed(tmp_path, planted):
    def run(fault):
        done = opdiff("run", *planted("torch.t", "paddle.t", fault, {}), cwd=tmp_path)
        (pair,) = read_results(tmp_path / "out").pairs
        return done.returncode, pair

    _, broken = run("scaled")
    new = {finding.id for finding in broken.findings if finding.new}
    assert new
    opdiff("accept", "out", cwd=tmp_path)
    status, again = run("scaled")
    assert (status, again.searched, again.changes) == (0, False, [])
    assert run("raises")[0] == 1
    status, mended = run("none")
    assert status == 0
    assert {change.id for change in mended.changes if change.section == "fixed"} >= new


@pytest.mark.parametrize(("fault", "status"), [("none", 0), ("scaled", 1), ("float64", 1)])
@pytest.mark.parametrize("has_details", [True, False])
def test_a_baseline_of_format_1_still_gates(tmp_path, planted, fault, status, has_details):
    for path in (ROOT / "tests/stored/format-1").glob("paddle-*" if has_details else "paddle-*l"):
        shutil.copy(path, tmp_path)
    options = planted("torch.fmod", "paddle.mod", fault, {})
    done = opdiff("run", *options, "--baselines=.", cwd=tmp_path)
    assert done.returncode == status, done.stdout
