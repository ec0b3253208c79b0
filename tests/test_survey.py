"""Details, columns, advice and `opdiff explain`."""

import json
import sys

import msgspec
import pytest
from helpers import a_finding, a_pair, a_run, command, opdiff

from opdiff.answers.advice import advice_in
from opdiff.answers.measurement import measurements_of
from opdiff.answers.names import resolve
from opdiff.answers.sources import read_measurements
from opdiff.answers.stored import known_pairs, newest, stored_files, stored_measurements
from opdiff.errors import OpdiffError
from opdiff.record.accept import accept
from opdiff.record.baseline import BaselineFile
from opdiff.record.details import details_beside, read_details
from opdiff.record.model import Fix
from opdiff.record.store import write_results

SIN = ("torch.sin", "paddle.sin")


def stored(path):
    return stored_measurements([BaselineFile(path)], {"torch.sin", "torch.cos"})[0]


def test_details_are_kept_only_on_request_and_then_stay_current(tmp_path):
    path = accept(a_run(a_pair()), tmp_path)[0].path
    assert not details_beside(path).exists()
    assert stored(path).pairs[SIN].findings[0].call == "input = 1"
    accept(a_run(a_pair(), a_pair("cos")), tmp_path, with_details=True)
    accept(a_run(a_pair(findings=[a_finding(actual="7")])), tmp_path)
    pairs = stored(path).pairs
    assert pairs[SIN].findings[0].actual == "7"
    assert pairs["torch.cos", "paddle.cos"].findings[0].reproducer


def test_details_of_another_run_are_not_shown(tmp_path):
    path = accept(a_run(a_pair()), tmp_path, with_details=True)[0].path
    old = details_beside(path).read_bytes()
    accept(a_run(a_pair(findings=[a_finding(id="0b")])), tmp_path)
    details_beside(path).write_bytes(old)
    assert SIN in stored(path).bare
    assert [(f.id, f.actual) for f in stored(path).pairs[SIN].findings] == [("0b", "")]


def test_broken_details_are_named(tmp_path):
    path = accept(a_run(a_pair()), tmp_path, with_details=True)[0].path
    details_beside(path).write_bytes(details_beside(path).read_bytes()[:-30])
    with pytest.raises(OpdiffError, match=r"details\.zip is not a whole file"):
        read_details(path)


def test_the_newest_shipped_baselines_have_the_details_of_every_pair(tmp_path):
    for column in stored_measurements(newest(stored_files(tmp_path))):
        assert not [pair.name for pair in column.pairs.values() if column.is_bare(pair)]


def test_shards_make_one_column_and_other_runs_their_own(tmp_path):
    for name, run in {
        "a": msgspec.structs.replace(a_run(a_pair()), shard="1/2"),
        "b": msgspec.structs.replace(a_run(a_pair("cos")), shard="2/2"),
        "c": a_run(a_pair(), version="8.0.0"),
    }.items():
        write_results(run, tmp_path / name)
    found = [(column.id, len(column.pairs)) for column in read_measurements([tmp_path])]
    assert found == [("paddle-8.0.0", 1), ("paddle-9.0.0", 2)]
    (tmp_path / "empty").mkdir()
    with pytest.raises(OpdiffError, match=r"holds no results\.json"):
        read_measurements([tmp_path / "empty"])


def advice_among(*pairs):
    return advice_in(measurements_of(a_run(*pairs))[0], "torch.sin")


def test_advice_prefers_what_is_right_and_says_what_remains_wrong():
    fix = Fix("mend(x)", False, 9, ["gradient (silent): input has zeros", "dtype (edge): always"])
    wrong = a_pair(target_api="paddle.wrong", findings=[a_finding(), a_finding(id="0b")])
    mended = a_pair(target_api="paddle.mended", findings=[a_finding(fix=fix)])
    raising = a_pair(findings=[a_finding(kind="raises", severity="loud", when="almost always")])
    right = a_pair(target_api="paddle.right", status="agrees", findings=[], call="right(x)")
    kernelless = a_pair(
        target_api="paddle.a", status="agrees", findings=[], dtypes={"float32": False}
    )
    assert advice_among(kernelless) is None
    assert advice_among(kernelless, raising, wrong).target_api == "paddle.wrong"
    assert advice_among(wrong).basis == "closest"
    assert advice_among(wrong, mended).still_wrong == fix.limits[:1]
    assert advice_among(wrong, mended, right).code == "right(x)"


def test_a_call_whose_plainest_form_raises_is_not_recommended_as_it_is():
    def raising(choice, fix=None):
        conditions = [{choice: ["is int32"]}]
        finding = a_finding(kind="raises", severity="loud", conditions=conditions, fix=fix)
        return a_pair(findings=[finding], dtypes={"float64": False, "float32": True})

    fix = Fix("mend(x)", True, 9, [])
    assert advice_among(raising("input.dtype", fix)).basis == "documented"
    assert advice_among(raising("target.dtype", fix)).basis == "fix"
    assert advice_among(raising("target.dtype")).basis == "closest"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    return known_pairs(stored_files(tmp_path_factory.mktemp("none")))


@pytest.mark.parametrize(
    ("typed", "api"),
    [
        ("F.gelu", "torch.nn.functional.gelu"),
        ("nn.Linear", "torch.nn.Linear"),
        ("Tensor.view", "torch.Tensor.view"),
        ("gather", "torch.gather"),
        ("cross_entropy()", "torch.nn.functional.cross_entropy"),
        ("paddle.mod", "torch.fmod"),
        ("ms.nn.Dense", "torch.nn.Linear"),
    ],
)
def test_a_name_resolves(keys, typed, api):
    assert api in resolve(typed, keys)


def test_a_misspelt_name_gets_suggestions(keys):
    with pytest.raises(OpdiffError, match=r"did you mean torch\.gather"):
        resolve("torch.gahter", keys)


def test_explain_answers_without_a_framework(tmp_path):
    barred = "import sys; sys.modules.update(torch=None, paddle=None, mindspore=None, pytest=None)"
    code = f"{barred}; from opdiff.cli.main import main; main()"
    done = command(sys.executable, "-c", code, "explain", "torch.fmod", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    for part in ("on MindSpore 2.10.0", "on Paddle 3.3.1", "paddle.mod: Not safe", "paddle.sign("):
        assert part in done.stdout
    done = opdiff("explain", "torch.fmod", "--version=1.0", cwd=tmp_path)
    assert (done.returncode, "paddle 3.3.1" in done.stderr) == (2, True)


def test_a_bug_report_holds_the_reproducer_in_either_language(tmp_path):
    done = opdiff("explain", "torch.fmod", "--target=paddle", "--json", cwd=tmp_path)
    (answer,) = json.loads(done.stdout)["answers"]
    finding = next(f for f in answer["pairs"][0]["findings"] if "mixed signs" in f["when"])
    for language, heading in (("en", "## Expected"), ("zh", "## 预期结果")):
        arguments = ("explain", "paddle.mod", f"--bug-report={finding['id']}", f"--lang={language}")
        report = opdiff(*arguments, cwd=tmp_path).stdout
        for part in (heading, "Paddle 3.3.1", finding["reproducer"].rstrip(), finding["actual"]):
            assert part in report


def test_explain_and_the_bug_report_warn_where_results_did_not_repeat(tmp_path):
    varied = a_pair("abs", intermittent=["crash: always"], findings=[a_finding(id="0b")])
    accept(a_run(varied, a_pair("sin")), tmp_path / "reports/baselines", True)
    for name, id, warns in (("abs", "0b", True), ("sin", "0a", False)):
        for flags in ([], [f"--bug-report={id}"]):
            text = opdiff("explain", name, *flags, cwd=tmp_path).stdout
            assert id in text
            assert ("a reproducer may end otherwise" in text) == warns


def test_a_bug_report_quotes_errors_as_text_and_refuses_our_own_faults(tmp_path):
    finding = a_finding(kind="raises", summary="<img src=x> \x1b[2J", actual="```\n# out")
    ours = a_pair(target_api="", findings=[a_finding(id="0b")])
    accept(a_run(a_pair(findings=[finding]), ours), tmp_path / "reports/baselines", True)
    report = opdiff("explain", "sin", "--bug-report=0a", cwd=tmp_path).stdout
    assert "<img" not in report
    assert "````\n```\n# out\n````" in report
    assert "\x1b" not in report + opdiff("explain", "sin", cwd=tmp_path).stdout
    assert (
        "no bug of the vendor's" in opdiff("explain", "sin", "--bug-report=0b", cwd=tmp_path).stderr
    )
