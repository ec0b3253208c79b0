"""Choosing a device and noticing a fall-back. The card is pretended (planted_card/)."""

import contextlib
import json
import sys
from pathlib import Path

import pytest
from helpers import apis, command, opdiff, pairs_in

from opdiff.errors import OpdiffError
from opdiff.oracle.refusals import is_refusal
from opdiff.programs.devices import one_card
from opdiff.programs.dialects import DIALECTS
from opdiff.programs.program import Program
from opdiff.run.preflight import preflight
from opdiff.run.runner import Runner
from opdiff.run.settings import make_settings
from opdiff.workers.outcomes import Raised, Returned
from opdiff.workers.probe import probe
from opdiff.workers.process import WorkerProcess
from opdiff.workers.runtime import machine
from opdiff.workers.runtime.backends import device_name
from opdiff.workers.worker import Worker


@pytest.fixture(scope="session")
def with_cards(python_with):
    return python_with(Path(__file__).parent / "planted_card")


def run(worker, body):
    return worker.run(Program({}, "import os\nx = torch.tensor([1.0])", body))


@pytest.mark.parametrize(
    ("place", "name"),
    [
        ("cuda:1", "cuda"),
        ("npu:0", "ascend"),
        ("Ascend:3", "ascend"),
        ("GPU:0", "cuda"),
        ("CPU", "cpu"),
        ("Place(gpu:0)", "cuda"),
        ("Place(npu:0)", "ascend"),
        ("Place(gpu_pinned)", "cpu"),
        ("Place(undefined:0)", ""),
    ],
)
def test_each_frameworks_name_for_a_place_is_understood(place, name):
    assert device_name(place) == name


def test_a_worker_gets_one_of_the_cards_that_the_user_allows():
    assert one_card("cuda", 1, {}) == {"CUDA_VISIBLE_DEVICES": "1"}
    allowed = {"ASCEND_RT_VISIBLE_DEVICES": "4, 6"}
    assert one_card("ascend", 1, allowed) == {"ASCEND_RT_VISIBLE_DEVICES": "6"}
    assert one_card("cpu", 1, allowed) == {}


def test_the_version_of_cann_is_read(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path))
    info = tmp_path / f"{machine.platform.machine()}-linux/ascend_toolkit_install.info"
    info.parent.mkdir()
    info.write_text("package_name=Ascend-cann-toolkit\nversion=8.2.RC1\ninnerversion=V100\n")
    assert machine.system_software("ascend")["CANN"] == "8.2.RC1"


def test_mindspore_is_not_given_torchs_kernels(monkeypatch):
    monkeypatch.setenv("MS_OP_PLUGIN_PATH", "/opt/plugin.so")
    with contextlib.closing(Worker("torch", sys.executable)) as worker:
        assert not run(worker, "result = 'MS_OP_PLUGIN_PATH' in os.environ").output.data


@pytest.mark.parametrize("framework", DIALECTS)
def test_a_real_tensor_on_the_cpu_is_known_to_be_there(framework):
    program = {"arrays": {}, "setup": "", "watched": [], "draws": 0, "receiver": ""}
    with contextlib.closing(WorkerProcess(sys.executable, framework, False, {})) as process:
        process.fork()
        process.request("load")
        process.request("prepare", lines=DIALECTS[framework].start("cpu"))
        tensor = DIALECTS[framework].tensor.format("np.ones(2)")
        for body, place in ((f"[1, {tensor} + 1]", "cpu"), ("7", "unverified")):
            reply = process.request("run_on_card", body=f"result = {body}", **program)
            assert reply["place"] == place


def test_on_a_card_nothing_from_the_cpu_counts_and_an_error_does_not_spread(with_cards):
    with contextlib.closing(Worker("torch", with_cards, "cuda")) as worker:
        assert run(worker, "result = torch.sin(x)").place == "cuda"
        assert not run(worker, "result = torch.backends.cudnn.allow_tf32").output.data
        assert run(worker, "result = os.environ['NVIDIA_TF32_OVERRIDE']").output.text == "0"

        # The second call of tan says nothing of its fall-back.
        for name in ("cos", "tan", "tan"):
            outcome = run(worker, f"result = torch.{name}(x)")
            assert isinstance(outcome, Raised)
            assert is_refusal("torch", outcome)

        assert "assert" in run(worker, "result = torch.trunc(x.view(1, 1, 1, 1))").message
        assert isinstance(run(worker, "result = torch.trunc(x)"), Returned)


def test_jobs_take_the_cards_in_turn(with_cards, tmp_path, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    settings = make_settings(target=["torch"], python=[f"torch={with_cards}"], out=str(tmp_path))
    prepared = preflight(settings)
    assert prepared.environments["reference"].device == "cpu"
    assert prepared.environments["torch"].accelerator["card"] == "Pretended"
    for number, card in ((1, "1"), (2, "0")):
        with contextlib.closing(Runner(prepared, number=number)) as runner:
            seen = run(runner.pool("torch").main, "result = os.environ['CUDA_VISIBLE_DEVICES']")
            assert seen.output.text == card

    monkeypatch.setenv("CARD_GOES_UNUSED", "1")
    with pytest.raises(OpdiffError, match=r"does not work on cuda.*not computed on cuda"):
        preflight(settings)


@pytest.mark.slow
@pytest.mark.parametrize(("target", "device"), [("mindspore", "ascend"), ("paddle", "cuda")])
def test_an_absent_device_stops_the_run(tmp_path, target, device):
    if device in probe(target, sys.executable).devices:
        pytest.skip(f"this machine has {device}")
    done = opdiff("run", f"--target={target}", f"--device={device}", cwd=tmp_path)
    assert done.returncode == 2
    assert f"finds no {device} device here; it can run on: cpu" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_run_says_where_it_computed_and_whose_each_fault_is(with_cards, tmp_path):
    options = ["--target=torch", f"--python=torch={with_cards}", "--device=cuda", "--out=."]
    done = opdiff("run", *options, *apis("cos", "tan", "floor", "ceil"), "--jobs=0", cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    pairs = pairs_in(tmp_path)
    for name in ("torch.cos", "torch.tan"):
        assert (pairs[name]["status"], pairs[name]["compared"]) == ("unsupported", 0)
        assert pairs[name]["computed_on"].keys() == {"cpu"}
    assert pairs["torch.floor"]["computed_on"].keys() == {"cuda"}
    assert {finding["fault"] for finding in pairs["torch.floor"]["findings"]} == {"device"}
    assert {finding["fault"] for finding in pairs["torch.ceil"]["findings"]} == {"api"}
    assert "the device's fault" in done.stdout
    environments = json.loads((tmp_path / "results.json").read_text())["environments"]
    assert (environments["reference"]["device"], environments["torch"]["device"]) == ("cpu", "cuda")

    (tmp_path / "script.py").write_text(pairs["torch.floor"]["findings"][0]["reproducer"])
    assert command(with_cards, "script.py", cwd=tmp_path).stdout.endswith("diverges: value\n")
