"""The whole path, on the real torch with bugs planted in it (planted/sitecustomize.py)."""

import json
import sys
import xml.etree.ElementTree as ElementTree
from contextlib import closing

import jsonschema
import numpy as np
import pytest
from helpers import ROOT, a_finding, a_pair, a_run, apis, command, opdiff, pairs_in

from opdiff.catalogue.pairs import select_pairs
from opdiff.inputs.choices import Recipe
from opdiff.inputs.codec import encode_call
from opdiff.inputs.values import Call, Tensor
from opdiff.oracle.verdict import Aspect
from opdiff.record.finding import Witness
from opdiff.record.schema import SCHEMA_FILE
from opdiff.record.store import write_results
from opdiff.search.ports import possible_ports
from opdiff.search.reference import Reference
from opdiff.search.space import Space
from opdiff.workers.worker import Worker

PLANTED = ("argmin", "argmax", "ceil", "cos", "floor", "erf", "atan", "sinh", "randn", "t")
PLANTED += ("tanh", "Tensor.cosh_", "unsqueeze", "argsort")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    (folder / "baselines").mkdir()
    return folder


@pytest.fixture(scope="module")
def run(folder, buggy_torch):
    options = ["--target=torch", f"--python=torch={buggy_torch}", "--device=cpu", "--jobs=0"]
    return opdiff(
        "run", *options, *apis(*PLANTED, "sin", "exp"), "--profile=full", "--out=out", cwd=folder
    )


@pytest.fixture(scope="module")
def pairs(run, folder):
    return pairs_in(folder / "out")


def found(pairs, name):
    return {(f["kind"], f["severity"], f["when"]) for f in pairs[f"torch.{name}"]["findings"]}


# One test, so that xdist makes the run once.
def test_each_bug_is_found_with_its_kind_and_condition(run, pairs, folder):
    assert found(pairs, "argmin") == {("shape", "silent", "keepdim is True")}
    assert ("shape", "silent", "dim is 0 or 1") in found(pairs, "argmax")
    assert {kind for kind, _, _ in found(pairs, "argmax")} >= {"shape", "value"}
    assert ("dtype", "edge", "input is float64") in found(pairs, "ceil")
    assert found(pairs, "cos") == {("value", "edge", "almost always")}
    assert found(pairs, "floor") == {("crash", "loud", "input is int32 and is 4-d")}
    assert found(pairs, "erf") == {
        ("hang", "loud", "input is float64, and is empty on its first axis or last axis")
    }
    assert found(pairs, "sinh") == {
        ("mutation", "silent", "input is 1-d"),
        ("raises", "loud", "in the backward pass, input is 1-d"),
    }
    assert found(pairs, "randn") == {
        ("distribution", "silent", "size is long"),
        ("distribution", "silent", "size is given as separate ints, in calls that dinov2 makes"),
    }
    assert found(pairs, "t") == {("accepts", "edge", "input is 3-d")}
    assert found(pairs, "atan") == {
        ("value", "edge", "almost always"),
        ("value", "silent", "input is floating-point, and has mixed signs or is negative"),
        ("nonfinite", "edge", "input has NaN first, in the middle or last"),
        ("raises", "loud", "input is 4-d"),
        # The planted abs() has no slope at 0.
        ("gradient", "edge", "input has zeros or -0.0, or is subnormal"),
        (
            "gradient",
            "edge",
            "input is bfloat16, and has a long axis or first axis, and has zeros or -0.0, "
            "at an exact tie or kink",
        ),
    }
    assert found(pairs, "tanh") == {
        ("value", "silent", "after an earlier call with other arguments")
    }
    assert ("mutation", "silent", "almost always") in found(pairs, "Tensor.cosh_")
    assert found(pairs, "unsqueeze") == {
        ("mutation", "edge", "input is overwritten after the call")
    }
    ties = [when for kind, _, when in found(pairs, "argsort") if kind in ("value", "nonfinite")]
    assert ties
    assert all("stable is True" in when for when in ties)
    assert pairs["torch.sin"]["status"] == "agrees"
    assert pairs["torch.sin"]["compared"] > 100

    assert run.returncode == 1, run.stderr
    assert run.stdout.splitlines()[-1] == f"Report: {folder / 'out' / 'index.html'}"
    results = json.loads((folder / "out/results.json").read_text())
    jsonschema.validate(results, json.loads(SCHEMA_FILE.read_text()))
    (smallest,) = pairs["torch.floor"]["findings"]
    assert smallest["witness"]["call"]["arguments"]["input"]["tensor"][:2] == [
        "int32",
        [1, 1, 1, 1],
    ]


def test_a_slow_call_is_no_hang(tmp_path, buggy_torch):
    options = ["--target=torch", f"--python=torch={buggy_torch}", "--device=cpu"]
    opdiff("run", *options, *apis("erfc"), "--out=out", cwd=tmp_path)
    pair = pairs_in(tmp_path / "out")["torch.erfc"]
    assert (pair["status"], pair["intermittent"]) == ("agrees", [])


def test_a_slow_call_is_no_hang_in_a_pair_that_has_one(buggy_torch):
    (pair,) = select_pairs(["torch"], ["torch.erfc"])
    space = Space(pair.case, 0)
    with (
        closing(Worker("torch", sys.executable)) as torch,
        closing(Worker("torch", buggy_torch)) as target,
    ):
        target.known_hangs.add((pair.torch_api, pair.target_api))
        reference = Reference(space, pair.torch_api, torch)
        (trials,) = possible_ports(pair, reference, target, reference.installed)
        assert trials.verdict(space.plainest).shows(Aspect.HANG)
        assert trials.confirm(space.plainest).shows(Aspect.HANG) is False


@pytest.mark.slow
def test_a_reproducer_diverges_with_the_bug_and_agrees_without(pairs, folder, buggy_torch):
    for name in PLANTED:
        (folder / "script.py").write_text(pairs[f"torch.{name}"]["findings"][0]["reproducer"])
        for python, status, word in ((buggy_torch, 1, "diverges"), (sys.executable, 0, "agrees")):
            done = command(python, "script.py", cwd=folder)
            assert done.returncode == status, (name, done.stdout, done.stderr)
            assert done.stdout.splitlines()[-1].startswith(word)


@pytest.mark.slow
def test_under_pytest_a_finding_fails_then_xfails_then_is_reported_gone(
    tmp_path, buggy_torch, python_with
):
    def run_pytest(python, *more):
        done = command(
            *(sys.executable, "-m", "pytest", "cases", "-k", "torch.ceil] or torch.real]"),
            *("--opdiff-target=torch", f"--opdiff-python=torch={python}", "--opdiff-device=cpu"),
            *(f"--opdiff-out={tmp_path}", f"--opdiff-baselines={tmp_path}", *more),
            *(f"--junitxml={tmp_path / 'junit.xml'}", "-p", "no:cacheprovider"),
            cwd=ROOT,
        )
        cases = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
        return done, {case.get("name"): [child.tag for child in case] for case in cases}

    done, junit = run_pytest(buggy_torch, "-n", "2")
    assert done.returncode == 1
    assert junit == {"torch.ceil[torch.ceil]": ["failure"], "torch.real[torch.real]": []}
    assert "dtype (edge): input is float64" in done.stdout
    assert "def target():" in done.stdout

    assert opdiff("accept", tmp_path, "--baselines", tmp_path, cwd=tmp_path).returncode == 0
    done, _ = run_pytest(buggy_torch)
    assert done.returncode == 0
    assert "1 xfailed" in done.stdout

    done, _ = run_pytest(sys.executable)
    assert done.returncode == 0
    assert "Fixed: torch.ceil -> torch.ceil: dtype (edge): input is float64" in done.stdout

    (tmp_path / "sitecustomize.py").write_text("import torch\ntorch.ceil = torch.floor\n")
    done, _ = run_pytest(python_with(tmp_path))
    assert done.returncode == 1
    assert "dtype (edge): input is float64; its input now gives value" in done.stdout


@pytest.mark.slow
def test_a_finding_is_fixed_only_once_its_input_has_run_and_agreed(tmp_path, buggy_torch):
    def run_into(out, *more):
        opdiff("run", "--target=torch", "--device=cpu", *apis("ceil"), out, *more, cwd=tmp_path)

    def changes(new):
        found = json.loads(opdiff("diff", "old", new, "--json", cwd=tmp_path).stdout)
        return {name for name in ("new", "fixed", "changed", "unconfirmed") if found[name]}

    run_into("--out=old", f"--python=torch={buggy_torch}")
    run_into("--out=blind")
    run_into("--out=mended", "--since=old")
    assert (changes("old"), changes("blind"), changes("mended")) == (
        set(),
        {"unconfirmed"},
        {"fixed"},
    )


@pytest.mark.slow
def test_nightly_finds_what_the_plan_misses_and_ci_replays_it(tmp_path, buggy_torch):
    def run_exp(*more):
        options = ["--target=torch", f"--python=torch={buggy_torch}", "--device=cpu"]
        done = opdiff("run", *options, *apis("exp"), "--out=.", *more, cwd=tmp_path)
        return done.returncode, pairs_in(tmp_path)["torch.exp"]["findings"]

    assert run_exp() == (0, [])
    status, findings = run_exp("--profile=nightly", "--seed=0")
    assert status == 1
    assert findings[0]["when"].endswith("for some sizes or values")
    assert 7 in findings[0]["witness"]["call"]["arguments"]["input"]["tensor"][1]

    assert opdiff("accept", ".", cwd=tmp_path).returncode == 0
    status, replayed = run_exp()
    assert status == 0
    assert {(f["id"], f["new"]) for f in replayed} == {(f["id"], False) for f in findings}


RARE = {"input.dtype": "is float64", "input.shape": "is 3-d", "input.values": "is near 10"}
RARE |= {"input.sign": "is negative"}


def test_an_input_of_another_run_that_differs_here_becomes_a_finding(tmp_path, buggy_torch):
    def run(*more):
        options = ["--target=torch", f"--python=torch={buggy_torch}", "--device=cpu", "--out=out"]
        done = opdiff("run", *options, *apis("exp", "expm1"), *more, cwd=tmp_path)
        pairs = pairs_in(tmp_path / "out").values()
        return done.returncode, [[finding["when"] for finding in p["findings"]] for p in pairs]

    def stored(api, call, choices):
        finding = a_finding(witness=Witness(encode_call(call), choices, 0))
        return a_pair(api, target="torch", target_api=f"torch.{api}", findings=[finding])

    (row,) = select_pairs(["torch"], ["torch.expm1"])
    theirs = a_run(
        stored("exp", Call(input=Tensor(np.ones(7, "float32"), "float32")), {}),
        stored("expm1", Space(row.case, 0).sample(Recipe(0, RARE)).call, RARE),
    )
    theirs.environments["torch"] = theirs.environments.pop("paddle")
    theirs.baselines = {"torch": None}
    write_results(theirs, tmp_path / "theirs")
    assert run() == (0, [[], []])
    found = [
        ["on an input stored by another run"],
        ["input is float64 and is 3-d and is near 10 and is negative"],
    ]
    # The baseline has no verdict on these inputs, so they are no regression.
    assert run("--since=theirs") == (0, found)
    opdiff("accept", "out", cwd=tmp_path)
    assert run() == (0, found)


@pytest.mark.slow
def test_the_check_fails_a_fault_that_needs_an_earlier_call(tmp_path, buggy_torch):
    options = ["--target=torch", f"--python=torch={buggy_torch}", "--device=cpu", "--out=."]
    done = opdiff("run", *options, *apis("tanh"), cwd=tmp_path)
    assert done.returncode == 1
    assert "def earlier_call():" in done.stdout
    opdiff("accept", ".", cwd=tmp_path)
    assert opdiff("run", *options, *apis("tanh"), cwd=tmp_path).returncode == 0
