"""What `opdiff diff` calls new, fixed and changed, and which versions a finding is dated to."""

import json

import pytest
from helpers import a_finding, a_pair, a_run, clean, opdiff, read_baseline

from opdiff.errors import OpdiffError
from opdiff.inputs.codec import encode_call
from opdiff.inputs.values import Call
from opdiff.record.accept import accept
from opdiff.record.baseline import SHIPPED
from opdiff.record.compare import changes_between
from opdiff.record.finding import Witness
from opdiff.record.matching import input_id
from opdiff.record.measurement import measurements_of
from opdiff.record.outcomes import is_damage, packed
from opdiff.record.store import read_measured, write_results
from opdiff.report.changes import as_markdown, as_text, sections
from opdiff.versions import version_key

STORED = input_id(a_finding())


def another(*dtypes, **changes):
    conditions = [{"input.dtype": [f"is {name}" for name in dtypes]}]
    witness = Witness(encode_call(Call(input=2)), {}, 0)
    return a_finding(id="1b", conditions=conditions, witness=witness, **changes)


def by_target(run):
    return {measurement.target: measurement for measurement in measurements_of(run)}


def between(old, new):
    return changes_between(by_target(a_run(old)), by_target(a_run(new, version="9.1.0")))


@pytest.mark.parametrize(
    ("old", "new", "listed", "fails"),
    [
        (a_pair(), a_pair(), [], False),
        (clean(), a_pair(), ["new"], True),
        (clean(), a_pair(findings=[a_finding(marginal=True)]), ["new"], False),
        (clean(unsteady=True), a_pair(), ["new"], True),
        (clean(), a_pair(findings=[a_finding(erratic=True)]), ["new"], True),
        (clean(), a_pair(findings=[a_finding(allowance="stray memory")]), ["new"], False),
        (a_pair(), clean(replayed={STORED: "agrees"}), ["fixed"], False),
        # Its input did not run, or another input did.
        (a_pair(), clean(), ["unconfirmed"], False),
        (a_pair(), clean(replayed={input_id(another()): "agrees"}), ["unconfirmed"], False),
        (a_pair(), clean(status="unsupported"), ["changed", "unconfirmed"], True),
        (a_pair(), clean(status="missing"), ["changed", "unconfirmed"], True),
        (a_pair(), clean(status="untested"), [], False),
        (a_pair(), clean(status="harness-error"), [], False),
        (a_pair(), clean(replayed={STORED: "crash"}), ["changed"], False),
        (
            a_pair(),
            a_pair(findings=[another("int32")], replayed={STORED: "agrees"}),
            ["changed"],
            False,
        ),
        (a_pair(), a_pair(findings=[another("int32", "int64", "bool")]), ["changed"], True),
        (
            a_pair(),
            a_pair(findings=[another("bool")], replayed={STORED: "agrees"}),
            ["new", "fixed"],
            True,
        ),
        (a_pair(findings=[a_finding(slight=True)]), a_pair(), ["changed"], True),
        (a_pair(), a_pair(findings=[a_finding(), another("int32")]), ["changed"], False),
        (clean(status="missing"), clean(), ["changed"], False),
    ],
)
def test_what_a_change_is_called(old, new, listed, fails):
    changes = between(old, new)
    assert [name for name, items in sections(changes).items() for _ in items] == listed
    assert changes.fails == fails


@pytest.mark.parametrize(
    ("before", "now", "fails"),
    [
        (["agrees"], "value", True),
        (["agrees"], "accuracy", True),
        (["agrees"], "refused", True),
        (["agrees"], "marginal", False),
        (["marginal"], "accuracy", False),
        (["accuracy"], "value", True),
        (["value"], "refused", True),
        (["value"], "raises", True),
        (["value"], "dtype value", True),
        (["value"], "nonfinite", False),
        (["value"], "agrees", False),
        (["value:weight"], "value:input value:weight", True),
        (["crash"], "value", True),
        (["refused"], "raises", True),
        (["agrees", "crash"], "crash", False),
        (["any"], "crash", False),
        (["unjudged"], "value", False),
    ],
)
def test_an_input_fails_by_its_own_outcome(before, now, fails):
    """The pair's other input, which may have any outcome, excuses nothing."""
    old = clean(outcomes=packed({"this": set(before), "stray": {"any"}}), unsteady=True)
    new = clean(outcomes=packed({"this": {now}, "stray": {"crash"}}))
    assert between(old, new).fails == fails


@pytest.mark.parametrize(
    ("unsteady", "now", "fails"),
    [(True, "agrees", False), (True, "value", True), (False, "agrees", True)],
)
def test_what_a_steered_search_comes_upon_fails_only_beside_a_worse_input(unsteady, now, fails):
    old = clean(outcomes=packed({"this": {"agrees"}}), unsteady=unsteady)
    (change,) = between(old, a_pair(outcomes=packed({"this": {now}}))).new
    assert change.fails == fails


@pytest.mark.parametrize("outcome", ["crash", "value", "mutation nonfinite"])
def test_a_stray_write_ends_in_wrong_values_or_a_crash(outcome):
    assert is_damage(outcome)
    assert not any(map(is_damage, ["agrees", "marginal", "accuracy", "raises", "shape value"]))


def test_runs_of_different_targets_are_not_compared():
    with pytest.raises(OpdiffError, match="share no target"):
        changes_between(by_target(a_run(a_pair())), {})


def test_a_frameworks_text_stays_text():
    said = "a|b <img src=x> [link](http://x) `c` @team \x1b[2J\n# title"
    changes = between(clean(), a_pair(findings=[a_finding(summary=said, reproducer="```\n<b>")]))
    markdown = as_markdown(changes)
    (row,) = [line for line in markdown.splitlines() if line.startswith("| torch.sin")]
    assert row.count("|") == 5
    assert not any(mark in row for mark in ("<", "[", "`", "@", "://", "\x1b"))
    assert "````python\n```\n<b>\n````" in markdown
    assert "\x1b" not in as_text(changes)


def test_the_command_gives_json_and_the_exit_status(tmp_path):
    write_results(a_run(a_pair("sin"), clean(api="cos")), tmp_path / "old")
    write_results(a_run(clean(replayed={STORED: "agrees"}), a_pair("cos")), tmp_path / "new")
    done = opdiff("diff", "old", "new", "--json", cwd=tmp_path)
    found = json.loads(done.stdout)
    assert done.returncode == 1
    assert [
        [item["torch_api"] for item in found[name]] for name in ("new", "fixed", "changed")
    ] == [
        ["torch.cos"],
        ["torch.sin"],
        [],
    ]
    assert found["new"][0]["reproducer"] == "print('diverges')"
    assert opdiff("diff", "old", "old", cwd=tmp_path).returncode == 0


def test_versions_sort_by_number_with_previews_first_and_development_last():
    ordered = ["2.7.0", "2.10.0rc1", "2.10.0", "3.4.0.dev20261201", "3.4.0", "0.0.0"]
    mixed = [ordered[at] for at in (5, 2, 4, 1, 3, 0)]
    assert sorted(mixed, key=version_key) == ordered


def test_accepting_a_later_version_dates_the_earlier_findings(tmp_path):
    def dates():
        (finding,) = read_baseline(first.path).pairs["torch.sin", "paddle.sin"].findings
        return finding.versions, finding.fixed_in

    (first,) = accept(a_run(a_pair(), version="9.0.0"), tmp_path)
    accept(
        a_run(a_pair(findings=[another()], replayed={STORED: "value"}), version="9.1.0"), tmp_path
    )
    accept(a_run(clean(), version="9.2.0"), tmp_path)
    assert dates() == (["9.0.0", "9.1.0"], "")
    accept(a_run(clean(replayed={STORED: "agrees"}), version="9.10.0"), tmp_path)
    assert dates() == (["9.0.0", "9.1.0"], "9.10.0")
    accept(a_run(a_pair(), version="10.0.0"), tmp_path)
    assert dates() == (["9.0.0", "9.1.0", "10.0.0"], "")


def test_the_shipped_baselines_know_what_paddle_fixed():
    (path,) = SHIPPED.glob("paddle-2.6.2-*.jsonl*")
    pairs = read_measured(path)["paddle"].pairs

    def dates(name, kind, word):
        findings = pairs[f"torch.{name}", f"paddle.{name}"].findings
        (found,) = [f for f in findings if f.kind == kind and word in f.when]
        return found.versions, found.fixed_in

    assert dates("round", "value", "halves") == (["2.6.2", "3.0.0"], "3.3.1")
    assert dates("cumsum", "dtype", "int32") == (["2.6.2", "3.0.0"], "3.3.1")
    assert dates("divide", "value", "integer") == (["2.6.2"], "3.0.0")
