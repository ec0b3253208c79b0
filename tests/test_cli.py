import sys
from unittest.mock import MagicMock

import pytest
from helpers import ROOT, command, opdiff

from opdiff.errors import OpdiffError
from opdiff.run import environments, preflight
from opdiff.run.settings import make_settings
from opdiff.workers.probe import Installation


def assert_one_message(done, message):
    assert done.returncode == 2
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1
    assert message in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--api", "torch.argmn"], "did you mean torch.argmin"),
        (["run", "--api", "torch.hub.load", "--target", "torch"], "has no counterpart in torch"),
        (["run", "--target", "jax"], "unknown target 'jax'"),
        (["accept", "nowhere"], "cannot read nowhere"),
        (["diff", "nowhere", "else"], "cannot read nowhere"),
        (["run", "--since", "nowhere"], "nowhere: No such file"),
        (["merge", "a", "b", "--out", "a"], "is one of the shards"),
        (["matrix", "paddlepaddle==2.6.2", "--api", "torch.argmn"], "did you mean torch.argmin"),
    ],
)
def test_a_mistake_gets_one_message(tmp_path, arguments, message):
    assert_one_message(opdiff(*arguments, cwd=tmp_path), message)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "tpu"}, "unknown device 'tpu'"),
        ({"profile": "fast"}, "unknown profile"),
        ({"shard": "0/3"}, "I from 1 to N"),
        ({"seed": "-1"}, "whole number"),
        ({"python": ["paddle"]}, "NAME=PATH"),
        ({"python": ["paddle=/no/python"]}, "not an executable"),
        ({"mode": "graph"}, "unknown mode 'graph'"),
        ({"mode": "compiled", "target": ["torch"]}, "not for the target torch"),
        ({"budget": "45"}, "a time such as 90s"),
        ({"since": ["a"], "out": "a"}, "is the output folder"),
        ({"baselines": "/no/folder"}, "no folder"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(OpdiffError, match=message):
        make_settings(**options)


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Pretends that MindSpore has an Ascend card, to test the choice of device."""

    def probe(framework, python):
        devices = {"ascend": 8, "cpu": 1} if framework == "mindspore" else {"cpu": 1}
        return Installation("1.0", "aarch64", "3.9", "1.26", devices)

    monkeypatch.setattr(environments, "probe", probe)
    monkeypatch.setattr(environments, "Worker", MagicMock())
    environments.Worker.return_value.check.return_value = ""
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("machine")
def test_each_target_gets_its_best_device_and_the_nearest_baseline():
    run = preflight.preflight(make_settings())
    devices = {role: environment.device for role, environment in run.environments.items()}
    assert devices == {"reference": "cpu", "mindspore": "ascend", "paddle": "cpu"}
    environments.Worker.assert_called_once_with("mindspore", sys.executable, "ascend")
    assert [baseline.exact for baseline in run.baselines.values()] == [False, False]


@pytest.mark.usefixtures("machine")
def test_an_absent_device_never_falls_back():
    with pytest.raises(OpdiffError, match=r"paddle 1\.0 finds no ascend device"):
        preflight.preflight(make_settings(device="ascend"))


@pytest.mark.slow
def test_an_absent_framework_or_broken_baseline_gets_one_message(tmp_path, python_with):
    (tmp_path / "paddle.py").write_text("raise ModuleNotFoundError(\"No module named 'paddle'\")")
    bare = f"--python=paddle={python_with(tmp_path)}"
    assert_one_message(opdiff("run", bare, cwd=ROOT), "pip install paddlepaddle")
    doctor = opdiff("doctor", bare, cwd=ROOT)
    assert doctor.returncode == 0
    assert "opdiff run --target mindspore" in doctor.stdout

    (tmp_path / "torch-1.jsonl").write_text("{oops")
    done = opdiff("run", "--target=torch", "--baselines", tmp_path, cwd=ROOT)
    assert_one_message(done, "torch-1.jsonl, line 1: not valid JSON")


def test_pytest_lists_one_item_for_each_pair():
    arguments = ["cases", "--collect-only", "-q", "-k", "torch.fmod and paddle"]
    done = command(sys.executable, "-m", "pytest", *arguments, cwd=ROOT)
    names = ("opdiff_fixes.paddle.fmod", "paddle.fmod", "paddle.mod")
    assert done.stdout.splitlines()[:4] == [*(f"cases::torch.fmod[{name}]" for name in names), ""]


def test_pytest_stops_on_a_mistyped_api():
    done = command(sys.executable, "-m", "pytest", "cases", "--opdiff-api=torch.argmn", cwd=ROOT)
    assert_one_message(done, "did you mean torch.argmin")


def test_the_harness_and_the_cases_import_no_framework():
    script = (
        "import sys, opdiff.cli.run, opdiff.catalogue.pairs as pairs; pairs.all_pairs();"
        "print(*sys.modules.keys() & {'torch', 'mindspore', 'paddle', 'numpy'})"
    )
    assert command(sys.executable, "-c", script, cwd=ROOT).stdout == "numpy\n"


def test_an_unsuitable_python_is_named_before_anything_is_installed(tmp_path):
    python = tmp_path / "python"
    python.write_text('#!/bin/sh\n[ "$1" = --version ] && echo Python 3.13.0\n')
    python.chmod(0o755)
    done = command("env", f"PYTHON={python}", "sh", "ci/setup.sh", cwd=ROOT)
    assert_one_message(done, f"need Python 3.10, 3.11 or 3.12, but {python} is Python 3.13.0")


@pytest.mark.parametrize(
    ("stand_in", "words"),
    [
        (None, "works"),
        ("raise ImportError", "not installed"),
        ("raise OSError('no nms')", "no nms"),
    ],
)
def test_doctor_says_how_torchvision_is(tmp_path, python_with, stand_in, words):
    if stand_in:
        (tmp_path / "torchvision.py").write_text(stand_in)
    absent = [f"--python={target}=/bin/false" for target in ("mindspore", "paddle")]
    done = opdiff("doctor", f"--python=reference={python_with(tmp_path)}", *absent, cwd=ROOT)
    (line,) = [line for line in done.stdout.splitlines() if "torchvision:" in line]
    assert words in line
    assert "cpu: works" in done.stdout
