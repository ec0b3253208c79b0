"""Faults that the plan misses, but that an input of another run or pair shows."""

import numpy as np
import pytest
from helpers import a_finding, a_pair, a_run, apis, opdiff, pairs_in

from opdiff.catalogue.pairs import select_pairs
from opdiff.inputs.choices import Recipe
from opdiff.inputs.codec import encode_call
from opdiff.inputs.values import Call, Tensor
from opdiff.record.accept import accept
from opdiff.record.matching import input_id
from opdiff.record.model import Witness
from opdiff.record.store import read_results, write_results
from opdiff.run.leads import is_lead, is_worth_trying
from opdiff.search.space import Space

RARE = {"input.dtype": "is float64", "input.shape": "is 3-d", "input.values": "is near 10"}
RARE |= {"input.sign": "is negative"}


def run_planted(python, folder, *more):
    options = ["--target=torch", f"--python=torch={python}", "--device=cpu", "--jobs=0"]
    return opdiff("run", *options, "--out=out", *more, cwd=folder)


def stored_pair(api, call, choices):
    finding = a_finding(witness=Witness(encode_call(call), choices, 0))
    return a_pair(api, target="torch", target_api=f"torch.{api}", findings=[finding])


def test_an_input_of_another_run_that_differs_here_becomes_a_finding(tmp_path, buggy_torch):
    def run(*more):
        done = run_planted(buggy_torch, tmp_path, *apis("exp", "expm1"), *more)
        pairs = pairs_in(tmp_path / "out").values()
        return done.returncode, [(p["status"], [f["when"] for f in p["findings"]]) for p in pairs]

    (row,) = select_pairs(["torch"], ["torch.expm1"])
    pairs = [
        stored_pair("exp", Call(input=Tensor(np.ones(7, "float32"), "float32")), {}),
        stored_pair("expm1", Space(row.case, 0).sample(Recipe(0, RARE)).call, RARE),
    ]
    theirs = a_run(*pairs)
    theirs.environments["torch"] = theirs.environments.pop("paddle")
    theirs.baselines = {"torch": None}
    write_results(theirs, tmp_path / "theirs")
    assert run() == (0, [("agrees", []), ("agrees", [])])
    blind = read_results(tmp_path / "out")

    found = [
        ("diverges", ["on an input stored by another run"]),
        ("diverges", ["input is float64 and is 3-d and is near 10 and is negative"]),
    ]
    assert run("--since=theirs") == (1, found)

    # A baseline that saw those inputs differ, but lists no finding for them, fails nothing.
    for pair, stored in zip(blind.pairs, pairs, strict=True):
        pair.replayed = {input_id(stored.findings[0]): "value"}
    accept(blind, tmp_path / "baselines")
    assert run("--since=theirs", "--baselines=baselines") == (0, found)


def test_an_input_of_the_operations_other_pair_becomes_a_finding(
    tmp_path, buggy_torch, monkeypatch
):
    def run(*more):
        done = run_planted(buggy_torch, tmp_path, *apis("expm1"), *more)
        return done.returncode, [f["when"] for f in pairs_in(tmp_path / "out")[api]["findings"]]

    api = "torch.expm1"
    assert run() == (0, [])
    known = read_results(tmp_path / "out")
    (row,) = select_pairs(["torch"], [api])
    call = Space(row.case, 0).sample(Recipe(0, RARE)).call
    known.pairs.append(stored_pair("Tensor.expm1", call, RARE))
    shipped = tmp_path / "installed" / "opdiff_baselines"
    accept(known, shipped)
    # A user's own baseline gives no leads, or accepting a run would make the next one fail.
    assert run(f"--baselines={shipped}") == (0, [])

    (shipped / "__init__.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(shipped.parent))
    assert run() == (1, ["input is float64 and is 3-d and is near 10 and is negative"])


@pytest.mark.parametrize(
    ("of_sibling", "own", "expected"),
    [
        (a_finding(severity="edge"), [], True),
        (a_finding(severity="edge"), [a_finding(kind="shape")], False),
        (a_finding(), [a_finding(kind="shape")], True),
        (a_finding(), [a_finding()], False),
    ],
)
def test_a_pair_that_diverges_tries_only_silent_findings_of_others(of_sibling, own, expected):
    assert is_worth_trying(of_sibling, own) is expected


@pytest.mark.parametrize(
    ("stored", "outcome", "own", "expected"),
    [
        (a_finding(), "value", [], True),
        (a_finding(), "agrees", [], False),
        (a_finding(), None, [], False),
        (a_finding(erratic=True), "value", [], False),
        (a_finding(), "value", [a_finding()], False),
        (a_finding(), "value", [a_finding(kind="shape")], True),
        (a_finding(), "value", [a_finding(severity="edge")], True),
        (a_finding(severity="edge"), "value", [a_finding(severity="edge")], False),
        (a_finding(), "dtype", [a_finding(kind="dtype", severity="edge")], False),
        (a_finding(phase="backward"), "crash", [a_finding(kind="crash")], True),
    ],
)
def test_only_a_difference_that_the_findings_lack_is_followed(stored, outcome, own, expected):
    assert is_lead(stored, outcome, own) is expected
