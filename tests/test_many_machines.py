"""Shards, remote workers and interrupted runs must all add up to one plain run."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys

import msgspec
import psutil
import pytest
from helpers import a_pair, a_run, apis, command, is_running, opdiff, wait_until

from opdiff.errors import OpdiffError
from opdiff.record.journal import JOURNAL_FILE, append_to_journal, start_journal
from opdiff.record.merging import merge
from opdiff.record.store import read_results, write_results
from opdiff.run.resuming import finished_pairs

NAMES = ("argmin", "ceil", "cos", "real", "t", "unsqueeze")


def shard(place, *pairs, **changes):
    return msgspec.structs.replace(a_run(*pairs, **changes), shard=place)


def test_merging_names_what_is_missing():
    whole, lacks = merge({"a": shard("3/4", a_pair("sin")), "b": shard("1/4", complete=False)})
    assert not whole.complete
    assert lacks == ["shards 2/4, 4/4 are missing", "shard 1/4 in b is incomplete"]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (shard("2/2", version="9.0.1"), "paddle's version is 9.0.0 in one and 9.0.1 in the other"),
        (msgspec.structs.replace(shard("2/2"), seed=5), "the seed is 0 in one and 5"),
        (msgspec.structs.replace(shard("2/2"), apis=["torch.a*"]), "--api is not given in one"),
        (shard("2/3"), "a is shard 1/2, but b is 2/3"),
        (shard("1/2"), "a and b are both shard 1/2"),
        (shard("two"), "'two' is not a shard"),
    ],
)
def test_merging_refuses_what_is_not_one_run(other, message):
    with pytest.raises(OpdiffError, match=message):
        merge({"a": shard("1/2"), "b": other})


def test_shards_from_two_drivers_are_refused_but_not_from_two_processors():
    first, second = shard("1/2"), shard("2/2")
    second.environments["paddle"].processor = "GenuineIntel avx2"
    assert not merge({"a": first, "b": second})[0].baselines["paddle"].same_processor
    second.environments["paddle"].accelerator = {"driver": "570"}
    with pytest.raises(OpdiffError, match="paddle's driver"):
        merge({"a": first, "b": second})


def test_a_journal_adds_its_whole_lines_to_its_own_run_only(tmp_path):
    results = a_run(a_pair("sin"), complete=False)
    write_results(results, tmp_path)
    for created, expected in ((results.created, ["torch.cos", "torch.sin"]), ("x", ["torch.sin"])):
        start_journal(tmp_path, created)
        append_to_journal(tmp_path, a_pair("cos"))
        with (tmp_path / JOURNAL_FILE).open("ab") as journal:
            journal.write(b'{"torch_api": "torch.ta')
        assert [pair.torch_api for pair in read_results(tmp_path).pairs] == expected


def test_resuming_retries_what_did_not_run_and_refuses_another_build(tmp_path):
    earlier = a_run(a_pair("sin"), a_pair("cos", status="harness-error"), complete=False)
    assert [pair.torch_api for pair in finished_pairs(earlier, a_run(), tmp_path)] == ["torch.sin"]
    now = a_run()
    now.environments["paddle"].commit = "abc"
    with pytest.raises(OpdiffError, match="paddle's commit is not given in one and abc"):
        finished_pairs(earlier, now, tmp_path)


def verdicts(folder):
    results = read_results(folder)
    assert results.complete
    return msgspec.to_builtins([results.pairs, results.causes])


@pytest.fixture(scope="module")
def options(buggy_torch):
    return ["--target=torch", f"--python=torch={buggy_torch}", "--device=cpu", *apis(*NAMES)]


@pytest.fixture(scope="module")
def plain(options, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    assert opdiff("run", *options, "--out=.", "--jobs=0", cwd=folder).returncode == 1
    assert sum(len(pair.findings) for pair in read_results(folder).pairs) >= 5
    return verdicts(folder)


@pytest.mark.slow
def test_three_merged_shards_are_one_run(options, plain, tmp_path):
    for index in "123":
        opdiff("run", *options, f"--shard={index}/3", f"--out={index}", cwd=tmp_path)
    assert opdiff("merge", "3", "1", "2", "--out=all", cwd=tmp_path).returncode == 1
    assert verdicts(tmp_path / "all") == plain

    done = opdiff("merge", "3", "1", "--out=part", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (2, "opdiff: shard 2/3 is missing\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sent", "jobs"), [(signal.SIGKILL, 2), (signal.SIGTERM, 2), (signal.SIGINT, 0)]
)
def test_an_interrupted_run_keeps_its_pairs_and_resumes(options, plain, tmp_path, sent, jobs):
    arguments = [sys.executable, "-m", "opdiff", "run", *options, f"--jobs={jobs}", "--out=."]
    with subprocess.Popen(
        arguments,
        cwd=tmp_path,
        stdout=subprocess.DEVNULL,
        # A shell's background job ignores Ctrl-C, and its children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        wait_until((tmp_path / JOURNAL_FILE).exists)
        children = psutil.Process(running.pid).children(recursive=True)
        running.send_signal(sent)
    assert running.returncode == (-sent if sent == signal.SIGKILL else 2)
    assert len(children) >= 2
    wait_until(lambda: not any(map(is_running, children)), 60)

    assert json.loads((tmp_path / "results.json").read_text())["complete"] is False
    kept = read_results(tmp_path).pairs
    assert 0 < len(kept) < len(NAMES)
    assert "harness-error" not in {pair.status for pair in kept}

    done = opdiff("run", "--resume", "--out=.", options[1], cwd=tmp_path)
    assert done.returncode == 1
    assert f"{len(kept)} pairs had finished, {len(NAMES) - len(kept)} to go" in done.stderr
    assert verdicts(tmp_path) == plain
    assert not (tmp_path / JOURNAL_FILE).exists()


@pytest.mark.slow
def test_a_budget_leaves_pairs_untested_and_the_seed_is_printed(options, tmp_path):
    nightly = ["--profile=nightly", "--budget=0.001s", "--jobs=0", "--out=."]
    done = opdiff("run", *options, *nightly, cwd=tmp_path)
    results = read_results(tmp_path)
    assert done.returncode == 0
    assert {pair.status for pair in results.pairs} == {"untested"}
    assert f"budget ran out with {len(NAMES)} pairs to go" in done.stdout
    assert results.seed > 20_000_000
    assert f"--seed {results.seed}" in done.stdout


@contextlib.contextmanager
def remote_worker(folder, **variables):
    """execnet's server for one connection, on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = (
            "import socket, sys\n"
            "from execnet.script import socketserver\n"
            "socketserver.execmodel = __import__('execnet').gateway_base.get_execmodel('thread')\n"
            "socketserver.startserver(socket.socket(fileno=int(sys.argv[1])))"
        )
        folder.mkdir()
        server = subprocess.Popen(
            [sys.executable, "-c", script, str(listener.fileno())],
            pass_fds=[listener.fileno()],
            cwd=folder,
            env=os.environ | variables,
        )
        try:
            yield f"--tx=socket=127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.kill()
            server.wait()


def run_remotely(worker, options, cwd):
    prefixed = [option.replace("--", "--opdiff-", 1) for option in (*options, "--out=out")]
    arguments = ["--pyargs", "opdiff_cases", "--dist=load", "--max-worker-restart=0", worker]
    arguments += prefixed
    return command(sys.executable, "-m", "pytest", *arguments, cwd=cwd)


@pytest.mark.slow
def test_a_remote_worker_gives_the_same_run(options, plain, tmp_path):
    with remote_worker(tmp_path / "there") as worker:
        done = run_remotely(worker, options, tmp_path)
    assert done.returncode == 1, done.stdout + done.stderr
    assert verdicts(tmp_path / "out") == plain
    assert not (tmp_path / "there/out").exists()


@pytest.mark.slow
def test_a_remote_worker_with_another_version_runs_nothing(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import torch; torch.__version__ = '1.0'")
    with remote_worker(tmp_path / "there", PYTHONPATH=str(tmp_path)) as worker:
        done = run_remotely(worker, ["--target=torch", "--device=cpu", *apis("sin")], tmp_path)
    assert done.returncode == 2
    (pair,) = read_results(tmp_path / "out").pairs
    assert pair.status == "harness-error"
    assert "and 1.0 in the other" in pair.reason
