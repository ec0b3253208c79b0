"""Which differences matter, why they happen, and whose they are, in the shipped baselines."""

import sys

import pytest
from helpers import ROOT, command

from opdiff.answers.stored import newest, stored_files
from opdiff.catalogue.pairs import all_pairs
from opdiff.catalogue.tables import read_table
from opdiff.inputs.choices import Recipe
from opdiff.language.catalog import chinese
from opdiff.record.baseline import SHIPPED
from opdiff.record.causes import causes_of, why_of
from opdiff.search.reach import is_ordinary_call
from opdiff.search.space import Space

F = "torch.nn.functional"


@pytest.fixture(scope="module")
def pairs():
    return {p.name: p for file in newest(stored_files(SHIPPED)) for p in file.read().pairs.values()}


def silent(pair):
    return [finding for finding in pair.findings if finding.severity == "silent"]


@pytest.mark.parametrize(
    ("api", "choices", "is_ordinary"),
    [
        ("torch.sum", {}, True),
        ("torch.sum", {"input.dtype": "is int64", "dim": "is 0"}, True),
        ("torch.sum", {"input.dtype": "is float16"}, True),
        ("torch.sum", {"input.dtype": "is float16", "input.values": "is near 1e-3"}, False),
        ("torch.sum", {"input.dtype": "is int32"}, False),
        ("torch.sum", {"input.values": "has NaN first"}, False),
        ("torch.sum", {"input.values": "has ties"}, False),
        ("torch.sin", {"input.dtype": "is int64"}, False),
        (f"{F}.softmax", {"dim": "is left out"}, False),
        (f"{F}.cross_entropy", {"target.values": "has -100"}, True),
    ],
)
def test_what_an_ordinary_call_is(api, choices, is_ordinary):
    space = Space(next(pair.case for pair in all_pairs() if pair.torch_api == api), 0)
    sample = space.sample(Recipe(0, choices))
    assert choices.items() <= sample.choices.items()
    assert is_ordinary_call(sample, space) == is_ordinary


def test_corners_are_kept_but_are_not_silent(pairs):
    for name in (
        "torch.matmul[paddle.matmul]",
        "torch.Tensor.expand[paddle.Tensor.expand]",
        "torch.arange[paddle.arange]",
        f"{F}.gelu[mindspore.ops.gelu]",
        "torch.nn.SiLU[mindspore.nn.SiLU]",
    ):
        assert pairs[name].findings
        assert [finding.when for finding in silent(pairs[name])] == []


def test_what_ruins_a_model_is_silent(pairs):
    for name in (
        f"{F}.dropout[paddle.nn.functional.dropout]",
        f"{F}.grid_sample[paddle.nn.functional.grid_sample]",
        "torch.fmod[paddle.mod]",
        "torch.nn.LayerNorm[mindspore.nn.LayerNorm]",
    ):
        assert silent(pairs[name])
    loss = pairs[f"{F}.cross_entropy[paddle.nn.functional.cross_entropy]"]
    widest = max(silent(loss), key=lambda finding: len(finding.models))
    assert (widest.reach, widest.documented) == ("models", False)
    assert "llama" in widest.models
    assert why_of(loss, widest) == "Paddle counts ignored labels in the mean."


def test_a_page_excuses_only_what_it_tells_of(pairs):
    for name, option in {
        "torch.nn.Conv2d[mindspore.nn.Conv2d]": "bias",
        "torch.nn.AvgPool2d[mindspore.nn.AvgPool2d]": "stride",
        "torch.nn.AvgPool2d[paddle.nn.AvgPool2D]": "padding",
    }.items():
        about = [f for f in silent(pairs[name]) if f.conditions[0].keys() == {option}]
        assert {finding.documented for finding in about} == {True}
    fmod = pairs["torch.Tensor.fmod[paddle.Tensor.mod]"]
    sign = next(finding for finding in silent(fmod) if "negative" in finding.when)
    assert not sign.documented
    assert any(sign.id in claim.left_out for claim in fmod.claims)


def test_one_mishandled_option_is_one_cause(pairs):
    ours = [pair for pair in pairs.values() if pair.target == "paddle"]
    ceiled = {f.id for p in ours for f in silent(p) if "ceil_mode" in f.witness.choices}
    causes = [c for c in causes_of(ours) if any(m.finding in ceiled for m in c.members)]
    assert len(ceiled) > 20
    assert len(causes) <= 3


def test_each_cause_that_models_meet_silently_is_explained_in_both_languages(pairs):
    causes = [c for c in causes_of(list(pairs.values())) if c.severity == "silent" and c.models]
    assert [(c.members[0].target_api, c.title) for c in causes if not c.why] == []
    assert {row["why"] for row in read_table("causes.csv")} <= chinese().keys()


def test_the_evidence_of_a_wrong_value_or_a_mutation_shows_a_difference(pairs):
    kinds = ("value", "mutation", "nonfinite", "gradient", "state")
    shown = [f for p in pairs.values() for f in p.findings if f.kind in kinds and not f.allowance]
    assert len(shown) > 1000
    assert [finding.id for finding in shown if finding.expected == finding.actual] == []


def test_every_finding_is_graded():
    for file in stored_files(SHIPPED):
        findings = [finding for pair in file.read().pairs.values() for finding in pair.findings]
        assert all(finding.reach for finding in findings)
        assert all(labels for f in findings for c in f.conditions for labels in c.values())
        assert {f.reach for f in findings if f.severity == "silent"} == {"models", "ordinary"}


def test_the_published_figures_are_those_of_the_baselines():
    done = command(sys.executable, ROOT / "ci/figures.py", "--check", cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr
