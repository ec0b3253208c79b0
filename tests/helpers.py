import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

from opdiff.inputs.codec import encode_call
from opdiff.inputs.values import Call
from opdiff.record.baseline import BaselineFile
from opdiff.record.compare import note_changes
from opdiff.record.finding import Finding, Witness
from opdiff.record.model import FORMAT, BaselineUsed, Environment, PairResult, Results

ROOT = Path(__file__).parent.parent


def command(*arguments, cwd):
    return subprocess.run(list(map(str, arguments)), cwd=cwd, capture_output=True, text=True)


def opdiff(*arguments, cwd):
    return command(sys.executable, "-m", "opdiff", *arguments, cwd=cwd)


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def apis(*names):
    return [f"--api=torch.{name}" for name in names]


def pairs_in(folder):
    results = json.loads((folder / "results.json").read_text())
    return {pair["target_api"]: pair for pair in results["pairs"]}


def read_baseline(path):
    return BaselineFile(path).read()


def a_finding(**changes):
    fields = {
        "id": "0a",
        "kind": "value",
        "severity": "silent",
        "summary": "1, not 2",
        "conditions": [{"input.dtype": ["is int32", "is int64"]}],
        "witness": Witness(encode_call(Call(input=1)), {"input.dtype": "is int32"}, 0),
        "call": "paddle.sin(1)",
        "expected": "2",
        "actual": "1",
        "reproducer": "print('diverges')",
        "fix": None,
        "new": True,
    }
    if "when" in changes:
        fields |= {"circumstance": "verbatim", "detail": changes["when"]}
    return Finding(**fields | changes)


def a_pair(api="sin", **changes):
    fields = {"torch_api": f"torch.{api}", "target": "paddle", "target_api": f"paddle.{api}"}
    return PairResult(**fields | {"status": "diverges", "findings": [a_finding()]} | changes)


def clean(api="sin", **changes):
    return a_pair(api, **{"status": "agrees", "findings": []} | changes)


def against(before, pair):
    """The pair of a run whose baseline has `before`."""
    note_changes(before, pair)
    return pair


def a_run(*pairs, version="9.0.0", exact=True, complete=True):
    def environment(version):
        return Environment(version, "cpu", "x86_64", "3.11.7", "1.26.4")

    return Results(
        format=FORMAT,
        opdiff="0.1.0",
        created="2026-01-01T00:00:00+00:00",
        profile="ci",
        seed=0,
        shard="1/1",
        complete=complete,
        environments={"reference": environment("2.14.1+cu130"), "paddle": environment(version)},
        baselines={"paddle": BaselineUsed("paddle-9.0.0", exact)},
        pairs=list(pairs),
    )
