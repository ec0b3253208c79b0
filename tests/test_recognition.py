"""A check knows the outputs that were accepted, and asks torch about all others."""

import sys
from collections import Counter
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opdiff.check.fingerprints import fingerprint
from opdiff.programs.program import Program, switched_off
from opdiff.record.accept import accept
from opdiff.record.baseline import BaselineFile, write_baseline
from opdiff.run.preflight import preflight
from opdiff.run.runner import Runner
from opdiff.run.settings import make_settings
from opdiff.workers.outcomes import Output, Raised, Returned
from opdiff.workers.process import WorkerProcess
from opdiff.workers.worker import Worker

PLANTED = """
import os, sys

if "torch" in sys.orig_argv:
    import torch

    sin, cos, spoilt = torch.sin, torch.cos, []

    def new_cos(*arguments, **keywords):
        spoilt.extend([True] * (os.environ["FAULT"] == "after cos"))
        return cos(*arguments, **keywords)

    def new_sin(input, **keywords):
        return sin(input, **keywords) if keywords else planted_sin(input)

    def planted_sin(x):
        if os.environ["FAULT"] == "last digit" and x.dtype == torch.float64:
            return sin(x) * (1 + 2**-52)
        is_wrong = spoilt or (os.environ["FAULT"] == "4-d" and x.ndim == 4)
        return sin(x) * 1.05 if is_wrong else sin(x)

    torch.sin, torch.cos = new_sin, new_cos
"""


def a_tensor(data, **fields):
    return Returned(Output("tensor", data.dtype.name, data), **fields)


@given(st.integers(0, 6 * 32 - 1))
def test_each_bit_of_an_output_is_in_its_fingerprint(bit):
    data = np.arange(6, dtype="float32")
    other = data.copy()
    other.view("uint8")[bit // 8] ^= 1 << bit % 8
    assert fingerprint(a_tensor(data)) == fingerprint(a_tensor(data.copy()))
    assert fingerprint(a_tensor(data)) != fingerprint(a_tensor(other))


def test_each_aspect_of_an_outcome_is_in_its_fingerprint():
    zeros = np.zeros(6, "float32")
    outcomes = [
        None,
        a_tensor(zeros),
        a_tensor(zeros.reshape(2, 3)),
        a_tensor(zeros.view("int32")),
        a_tensor(zeros, changed=frozenset("x")),
        a_tensor(zeros, place="cpu"),
        Returned(Output("tensor", "bfloat16", zeros)),
        Returned(Output("array", "float32", zeros)),
        Returned(Output("tensor", "float32", zeros, draws=zeros[None])),
        Returned(Output("sequence", items={0: a_tensor(zeros).output})),
        Returned(Output("dict", items={"0": a_tensor(zeros).output})),
        Raised("ValueError", "no"),
        Raised("ValueError", "no kernel"),
    ]
    assert len(set(map(fingerprint, outcomes))) == len(outcomes)


@pytest.fixture
def asked(monkeypatch):
    """Counts the programs that each interpreter is sent."""
    counts, request = Counter(), WorkerProcess.request

    def counted(process, method, *limit, **arguments):
        counts[process._name] += len(arguments.get("programs", ())) + (method == "run")
        return request(process, method, *limit, **arguments)

    monkeypatch.setattr(WorkerProcess, "request", counted)
    return lambda: counts.pop(f"the torch worker under {sys.executable}", 0)


def results_of(**options):
    run = preflight(make_settings(device="cpu", **options))
    with closing(Runner(run)) as runner:
        return run.results([runner.result_of(row) for row in run.rows()], True)


# One test, so that xdist accepts once.
def test_only_what_differs_from_the_accepted_output_is_judged(
    tmp_path, monkeypatch, python_with, asked
):
    (tmp_path / "sitecustomize.py").write_text(PLANTED)
    pythons = [f"torch={python_with(tmp_path)}"]

    def run(fault):
        monkeypatch.setenv("FAULT", fault)
        apis = ["torch.cos", "torch.sin"]
        return results_of(target=["torch"], api=apis, python=pythons, baselines=str(tmp_path))

    with monkeypatch.context() as unknown:
        # The shipped baseline would recognise these outputs.
        unknown.setattr("opdiff.run.pair_check.unsealed", lambda *_: None)
        first = run("")
    (accepted,), whole = accept(first, tmp_path), asked()
    assert run("").pairs == first.pairs
    least = asked()
    assert least * 10 < whole

    for fault in ("last digit", "after cos"):
        pairs = run(fault).pairs
        assert [(p.changes, p.flukes, p.searched) for p in pairs] == [([], [], False)] * 2
        assert least < asked() < whole
    assert [pair.fails for pair in run("4-d").pairs] == [False, True]

    # An edited baseline is believed no further than it says.
    baseline = BaselineFile(accepted.path).read()
    for pair in baseline.pairs.values():
        pair.outcomes["dtype"] = pair.outcomes.pop("agrees")
    write_baseline(baseline, accepted.path)
    assert all(pair.searched for pair in run("").pairs)


def test_the_shipped_baselines_know_their_outputs(asked):
    """After a change to the oracle, run the suite and accept it, or every check is slow."""
    pairs = results_of(api=["torch.t"]).pairs
    assert {pair.target for pair in pairs} == {"mindspore", "paddle"}
    assert not any(pair.changes or pair.searched for pair in pairs)
    assert asked() < 10


def test_a_batch_gives_what_ran_before_a_death_and_leaves_nothing_set():
    def program(body):
        return Program({}, "import os", body)

    reading = program('result = os.environ.get("SWITCH", "on")')
    with closing(Worker("torch", sys.executable)) as worker:
        gave = worker.run_ahead([switched_off(reading, "SWITCH"), reading] * 50)
        assert [outcome.output.text for outcome in gave] == ["0", "on"] * 50
        cut = worker.run_ahead([reading] * 70 + [program("os.abort()"), reading])
        assert 0 < len(cut) <= 70
        assert worker.run(reading).output.text == "on"
