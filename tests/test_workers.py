import contextlib
import os
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest
from helpers import is_running, wait_until

from opdiff.errors import OpdiffError
from opdiff.programs.program import Program
from opdiff.run.capacity import BYTES_PER_JOB, jobs_for
from opdiff.workers.outcomes import Died, Raised
from opdiff.workers.probe import probe
from opdiff.workers.worker import Worker


@pytest.fixture(scope="module")
def worker():
    with contextlib.closing(Worker("torch", sys.executable)) as worker:
        yield worker


def run(worker, body, **options):
    return worker.run(Program({}, "import os, sys, time", body), **options)


def assert_still_works(worker):
    assert run(worker, "result = torch.ones(2) + 1").output.data.tolist() == [2, 2]


@pytest.mark.parametrize(
    ("body", "how"),
    [
        ("os.abort()", "was killed by SIGABRT"),
        ("os.kill(os.getpid(), 11)", "was killed by SIGSEGV"),
        ("os._exit(3)", "exited with status 3"),
        ("sys.exit(4)", "exited with status 4"),
    ],
)
def test_a_death_is_an_outcome(worker, body, how):
    outcome = run(worker, body)
    assert (type(outcome), str(outcome)) == (Died, f"the process {how}")
    assert_still_works(worker)


@pytest.mark.parametrize("body", ["while True: pass", "time.sleep(600)"])
def test_a_hang_is_an_outcome(worker, body):
    assert run(worker, body, limit=0.1).hung
    assert_still_works(worker)


def test_a_death_that_an_earlier_call_caused_is_not_blamed_on_this_one(worker):
    run(worker, "result = torch.corrupted = True")
    outcome = run(worker, "result = os.abort() if hasattr(torch, 'corrupted') else 7")
    assert outcome.output.data == 7
    assert list(map(str, worker.unrepeated_deaths)) == ["the process was killed by SIGABRT"]


@pytest.mark.parametrize("death", ["os.abort()", "os.kill(os.getpid(), 9)"])
def test_a_death_during_a_lookup_does_not_break_the_pair(worker, death):
    run(worker, f"torch.__getattr__ = lambda name: {death}\ndel torch.sin\nresult = 1")
    assert worker.describe("torch.sin").exists


EXECUTOR = "sys._getframe(1).f_locals['self']"
MODULE = "sys._getframe(1).f_globals"
DAMAGE = {
    "fails": f"del {EXECUTOR}._globals, {EXECUTOR}._framework",
    "answers nonsense": f"{EXECUTOR}.run = {EXECUTOR}.describe = lambda **_: {{'?': 1}}",
}


@pytest.mark.parametrize("how", DAMAGE)
def test_an_executor_that_an_earlier_call_damaged_is_replaced(worker, how):
    assert run(worker, f"{DAMAGE[how]}\nresult = 1").output.data == 1
    assert_still_works(worker)
    run(worker, f"{DAMAGE[how]}\nresult = 1")
    assert worker.describe("torch.sin").exists


def test_a_failure_that_a_new_executor_repeats_is_an_error_and_no_outcome(worker):
    assert_still_works(worker)
    with pytest.raises(OpdiffError, match="cannot send"):
        run(worker, f"{MODULE}['export'] = lambda *_: {{'data': object()}}\nresult = 1")
    worker.restart()


def test_printing_does_not_disturb_the_replies(worker):
    assert run(worker, "os.write(1, b'x' * 2**20); result = 5").output.data == 5


def test_an_error_in_building_the_inputs_is_told_from_one_in_the_call(worker):
    assert worker.run(Program({}, "1 / 0", "result = 1")).in_setup
    assert not worker.run(Program({}, "", "1 / 0")).in_setup


def test_a_name_that_our_own_code_misses_is_not_blamed_on_the_api(worker):
    assert run(worker, "torch.gained_later()").in_setup
    assert not run(worker, "torch.ones(1).gained_later()").in_setup
    inside = "compile('torch.gained_later', 'torch/api.py', 'exec')"
    assert not run(worker, f"exec({inside})").in_setup


def test_a_changed_input_is_reported(worker):
    arrays = {"x_data": np.array([1.0, np.nan]), "y_data": np.array([1.0, np.nan])}
    setup = "x, y = torch.from_numpy(x_data), torch.from_numpy(y_data)"
    assert worker.run(Program(arrays, setup, "result = x.add_(y)", ("x", "y"))).changed == {"x"}


def test_bfloat16_keeps_its_name_and_values(worker):
    output = run(worker, "result = torch.tensor([1.5], dtype=torch.bfloat16)").output
    assert (output.dtype, output.data.tolist()) == ("bfloat16", [1.5])


@pytest.mark.parametrize(
    ("name", "likely"),
    [("toch.add", "torch.add"), ("torch.nn.Hardsigmod", "torch.nn.Hardsigmoid"), ("torch.qqq", "")],
)
def test_a_misspelt_name_gets_the_likely_one(worker, name, likely):
    installed = worker.describe(name)
    assert (installed.exists, installed.likely_name) == (False, likely)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("raise ImportError('libcann.so is missing')", "paddle fails to load.*libcann.so"),
        ("import os; os.abort()", "importing paddle.*SIGABRT"),
    ],
)
def test_a_framework_that_fails_on_import_is_named(tmp_path, python_with, source, message):
    (tmp_path / "paddle.py").write_text(source)
    with pytest.raises(OpdiffError, match=message):
        probe("paddle", python_with(tmp_path))


def test_a_program_that_is_not_python_is_named():
    with pytest.raises(OpdiffError, match=r"under false: .* status 1; it needs Python"):
        probe("torch", "false")


def test_no_process_outlives_a_killed_supervisor():
    script = """if True:
        import sys
        from opdiff.programs.program import Program
        from opdiff.workers.worker import Worker
        worker = Worker("torch", sys.executable)
        worker.describe("torch.sin")
        print(flush=True)
        worker.run(Program({}, "", "while True: pass"), 600)
    """
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as supervisor:
        supervisor.stdout.readline()
        children = psutil.Process(supervisor.pid).children(recursive=True)
        os.kill(supervisor.pid, signal.SIGKILL)
    assert len(children) == 2
    wait_until(lambda: not any(map(is_running, children)), 20)


def test_error_text_loses_traces_and_folders():
    message = "bad size in /home/me/lib/op.py\n----------\n- C++ Call Stack: a.cc:1"
    assert str(Raised("ValueError", message)) == "ValueError: bad size in op.py"


def test_jobs_are_capped_by_memory():
    assert jobs_for(cores=192, memory=4 * BYTES_PER_JOB) == 4
    assert jobs_for(cores=2, memory=100 * BYTES_PER_JOB) == 2
    assert jobs_for(cores=8, memory=1) == 1
