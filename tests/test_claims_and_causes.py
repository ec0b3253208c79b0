"""What a run concludes from its findings."""

import pytest
from helpers import a_finding, a_pair

from opdiff.answers.claims import Evidence, judge_claim
from opdiff.catalogue.claims import TABLES, Claim
from opdiff.language.text import Text
from opdiff.record.causes import shared_causes
from opdiff.record.finding import Witness
from opdiff.record.measurement import Identity

PADDLE, MINDSPORE = "paconvert-3.3.1", "mindspore-2025-07"
AGREES = {"status": "agrees", "findings": []}


def needing(choice, kind="raises"):
    return {"findings": [a_finding(kind=kind, witness=Witness({}, {choice: "is 2"}, 0))]}


def judged(source, claim, result, absent=(), **evidence):
    claim = Claim(
        source, "torch.sin", TABLES[source].target, "x.sin", claim, {}, absent, "functions"
    )
    return judge_claim(
        claim, Evidence(a_pair(**result), Identity("x", "8", "cpu", "", "9"), **evidence)
    )


@pytest.mark.parametrize(
    ("source", "claim", "result", "verdict"),
    [
        (PADDLE, "same", AGREES, "holds"),
        (PADDLE, "same", {}, "contradicted"),
        (PADDLE, "same", {**AGREES, "status": "missing"}, "contradicted"),
        (PADDLE, "same", needing("dim", "accepts"), "holds"),
        (PADDLE, "same", {"findings": [a_finding(marginal=True)]}, "holds"),
        (PADDLE, "same", needing("stable"), "contradicted"),
        (MINDSPORE, "same", needing("stable"), "holds"),
        (MINDSPORE, "same", needing("other.dtype"), "holds"),
        (MINDSPORE, "same", needing("other.dtype", "value"), "contradicted"),
        (MINDSPORE, "same", {**AGREES, "status": "unsupported"}, "not testable here"),
        (PADDLE, "differs", {}, "documented difference confirmed"),
        (PADDLE, "differs", {**AGREES, "renames": {"a": "b"}}, "documented difference confirmed"),
        (PADDLE, "differs", {**AGREES, "dtypes": {"int8": False}}, "not testable here"),
        (PADDLE, "differs", AGREES, "documented difference gone"),
        (PADDLE, "composed", AGREES, "documented difference confirmed"),
    ],
)
def test_verdicts(source, claim, result, verdict):
    assert judged(source, claim, result).verdict == verdict


def test_a_parameter_that_the_table_calls_absent_contradicts_nothing():
    assert judged(PADDLE, "subset", needing("alpha"), absent=("alpha",)).verdict == "holds"
    assert judged(PADDLE, "subset", needing("dim"), absent=("alpha",)).verdict == "contradicted"


def test_a_contradiction_names_its_findings_and_both_sets_of_versions():
    claim = judged(MINDSPORE, "same", {})
    assert claim.findings == ["0a"]
    assert "against torch 2.1" in claim.because
    assert "torch 9 on cpu and x 8" in claim.because


def test_a_composed_row_is_outdated_once_the_target_has_the_name():
    claim = judged(PADDLE, "composed", AGREES, namesake="paddle.sin")
    assert claim.verdict == "documented difference gone"


def members(*pairs):
    return [[member.torch_api for member in cause.members] for cause in shared_causes(pairs)]


def test_the_forms_of_one_operation_share_a_cause_and_other_operations_do_not():
    pairs = [a_pair(api, operation="torch.sin") for api in ("sin", "Tensor.sin")]
    assert members(*pairs, a_pair("cos", operation="torch.cos")) == [
        ["torch.sin", "torch.Tensor.sin"]
    ]


@pytest.mark.parametrize(
    ("kind", "summaries", "shared"),
    [
        ("dtype", ("int32, not int64", "int32, not int64"), True),
        ("dtype", ("int32, not int64", "float32, not int64"), False),
        (
            "raises",
            [
                f"TypeError: no promotion exists between float32 and {t} in this"
                for t in ("int8", "bool")
            ],
            True,
        ),
        ("raises", ("IndexError: list index out of range",) * 2, False),
    ],
)
def test_a_policy_is_one_cause_across_operations(kind, summaries, shared):
    pairs = [
        a_pair(
            api,
            findings=[a_finding(kind=kind, summary="", difference=Text(summary), place=Text(api))],
        )
        for api, summary in zip(("sin", "cos"), summaries, strict=True)
    ]
    assert bool(members(*pairs)) == shared


def test_a_recipes_limits_are_no_cause_of_the_vendors():
    assert members(a_pair(), a_pair(target_api="")) == []
