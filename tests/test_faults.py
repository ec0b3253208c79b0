"""Whatever the machine does, a run gives the right result or a clear error, and leaves nothing."""

import contextlib
import os
import resource
import subprocess
import sys
from pathlib import Path

import msgspec
import psutil
import pytest
from helpers import a_finding, a_pair, a_run, apis, command, is_running, opdiff, wait_until

from opdiff.inputs.codec import encode_call
from opdiff.inputs.values import Call
from opdiff.record.accept import accept
from opdiff.record.finding import Witness
from opdiff.record.journal import JOURNAL_FILE
from opdiff.record.store import read_results, write_results

pytestmark = pytest.mark.slow

OPDIFF = [sys.executable, "-m", "opdiff"]
# A check would not ask the reference about outputs that the baseline knows.
RUN = ["run", "--target=torch", "--device=cpu", "--profile=full", *apis("cos", "sin", "tan")]


def outcomes(folder):
    pairs = read_results(folder).pairs
    return {p.torch_api: (p.status, p.compared, p.findings, p.intermittent) for p in pairs}


def assert_one_error(done, cause):
    assert done.returncode == 2
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr + done.stdout


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    assert opdiff(*RUN, "--out=.", cwd=folder).returncode == 0
    return outcomes(folder)


@pytest.fixture(autouse=True)
def no_process_is_left(tmp_path, monkeypatch):
    """What a test starts inherits its folder's name, wherever its parent has gone."""

    def left():
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if process.environ().get("FAULT_FOLDER") == str(tmp_path) and is_running(process):
                    yield process

    monkeypatch.setenv("FAULT_FOLDER", str(tmp_path))
    yield
    wait_until(lambda: not any(left()), 30)


@pytest.fixture
def run_with(tmp_path, monkeypatch, python_with):
    def run(fault, *options, role="torch"):
        monkeypatch.setenv("FAULT", fault)
        python = python_with(Path(__file__).parent / "planted_faults")
        done = opdiff(*RUN, f"--python={role}={python}", "--out=.", *options, cwd=tmp_path)
        assert (tmp_path / "struck").exists()
        return done

    return run


@pytest.mark.parametrize(
    ("fault", "role"),
    [
        *((f"{fault} once", "torch") for fault in ("killed", "stopped", "starved")),
        ("killed once", "reference"),
        ("flood always", "torch"),
    ],
)
def test_a_passing_fault_changes_nothing(run_with, clean, tmp_path, fault, role):
    done = run_with(fault, role=role)
    assert done.returncode == 0
    assert outcomes(tmp_path) == clean
    assert len(done.stdout + done.stderr) < 2000


@pytest.mark.parametrize(
    ("fault", "jobs", "cause"),
    [
        ("killed always", 0, "killed by SIGKILL from outside"),
        ("stopped always", 0, "stopped by a signal"),
        ("starved always", 0, "out of memory"),
        ("orphaned once", 0, "killed by SIGKILL"),
        ("job once", 2, "the pytest process that ran this pair died"),
    ],
)
def test_a_lasting_fault_costs_one_pair_and_is_no_finding(
    run_with, clean, tmp_path, fault, jobs, cause
):
    done = run_with(fault, f"--jobs={jobs}")
    assert done.returncode == 2
    assert cause in done.stdout
    assert outcomes(tmp_path) == clean | {"torch.sin": ("harness-error", 0, [], [])}
    assert opdiff("run", "--resume", "--out=.", cwd=tmp_path).returncode == 0
    assert outcomes(tmp_path) == clean


def test_a_framework_that_fails_on_import_leaves_the_last_run(tmp_path, python_with):
    (tmp_path / "torch.py").write_text("raise OSError('libcudart.so is missing')")
    write_results(a_run(a_pair()), tmp_path / "out")
    done = opdiff(*RUN, f"--python=torch={python_with(tmp_path)}", "--out=.", cwd=tmp_path / "out")
    assert_one_error(done, "libcudart.so is missing")
    assert read_results(tmp_path / "out") == a_run(a_pair())


def test_a_disk_that_fills_up_keeps_what_had_finished(clean, tmp_path):
    """A limit on file size fails a write halfway, as a full disk does, and needs no root."""
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*OPDIFF, *RUN, "--out=."], **options) as running:
        wait_until((tmp_path / JOURNAL_FILE).exists)
        psutil.Process(running.pid).rlimit(resource.RLIMIT_FSIZE, (100, 100))
        last = running.communicate()[1].splitlines()[-1]
    assert running.returncode == 2
    assert last.startswith("opdiff: cannot write")
    assert outcomes(tmp_path)["torch.cos"] == clean["torch.cos"]
    assert not list(tmp_path.glob(".*.tmp"))
    assert opdiff("run", "--resume", "--out=.", cwd=tmp_path).returncode == 0
    assert outcomes(tmp_path) == clean


def test_a_read_only_folder_is_named_before_any_pair_runs(tmp_path):
    (tmp_path / "out").mkdir(0o555)
    as_anyone = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    done = command(*as_anyone, *OPDIFF, *RUN, "--out=out", cwd=tmp_path)
    assert_one_error(done, "out: Permission denied")
    assert "Comparing" not in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_folder_may_have_any_name(clean, tmp_path, monkeypatch, encoding):
    monkeypatch.setenv("LC_ALL", "C" if encoding == "utf-8" else "C.UTF-8")
    folder = tmp_path / os.fsdecode("结果 é [1]".encode(encoding))
    folder.mkdir()
    done = subprocess.run([*OPDIFF, *RUN, "--jobs=2"], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert outcomes(folder / "reports/latest") == clean


def test_of_two_runs_into_one_folder_the_second_is_refused(clean, tmp_path):
    with subprocess.Popen([*OPDIFF, *RUN, "--out=."], cwd=tmp_path) as first:
        wait_until((tmp_path / JOURNAL_FILE).exists)
        paused = psutil.Process(first.pid)
        paused.suspend()
        try:
            second = opdiff(*RUN, "--seed=1", "--out=.", cwd=tmp_path)
        finally:
            paused.resume()
    assert_one_error(second, "another run is writing to")
    assert (first.returncode, outcomes(tmp_path)) == (0, clean)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "not valid JSON"),
        (lambda text: '{"tests": []}', "not written by opdiff"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "format 3 is newer"),
    ],
    ids=["truncated", "foreign", "newer"],
)
def test_no_command_takes_or_overwrites_broken_results(tmp_path, damage, cause):
    write_results(a_run(a_pair()), tmp_path / "run")
    path = tmp_path / "run/results.json"
    path.write_text(text := damage(path.read_text()))
    for arguments in (
        ["accept", "run"],
        ["diff", "run", "run"],
        ["merge", "run", "--out=out"],
        ["report", "run", "--out=out"],
        ["run", "--resume", "--out=run"],
        [*RUN, "--out=run"],
        ["run", "--since=run", "--out=out"],
    ):
        assert_one_error(opdiff(*arguments, cwd=tmp_path), cause)
    assert [file.read_text() for file in tmp_path.rglob("*") if file.is_file()] == [text]


def test_a_strangers_baseline_runs_no_code_and_reaches_no_call(tmp_path):
    """torch stands in for a target, and its `div` does what a text argument tells it to."""
    proof = tmp_path / "ran"
    code = f"open({str(proof)!r}, 'w')"
    texts = (code, f"'; {code}; '", f'"""\n{code}\n"""')
    calls = [Call(input=1, other=2, rounding_mode=text) for text in texts]
    calls += [Call(input={text: 1}, other=2) for text in texts]
    findings = [
        a_finding(id=str(at), when=texts[2], witness=Witness(encode_call(call), {code: code}, 0))
        for at, call in enumerate(calls)
    ]
    theirs = a_run(a_pair("div", target="torch", target_api="torch.div", findings=findings))
    theirs.environments["torch"] = theirs.environments.pop("paddle")
    accept(msgspec.structs.replace(theirs, baselines={"torch": None}), tmp_path / "theirs")
    (tmp_path / "sitecustomize.py").write_text(
        "import torch\nreal = torch.div\n"
        "def div(input, other, *, rounding_mode=None):\n"
        "    if 'open' in str(rounding_mode): exec(rounding_mode)\n"
        "    return real(input, other, rounding_mode=rounding_mode)\n"
        "torch.div = div\n"
    )
    (baseline,) = (tmp_path / "theirs").iterdir()
    options = [*RUN[:3], *apis("div"), f"--since={baseline}", "--out=out"]
    done = command("env", f"PYTHONPATH={tmp_path}", *OPDIFF, *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert not proof.exists()
