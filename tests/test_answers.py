"""Measurements, advice and `opdiff explain`."""

import json
import sys

import msgspec
import pytest
from helpers import a_finding, a_pair, a_run, clean, command, opdiff

from opdiff.answers.advice import advice_in
from opdiff.answers.names import resolve
from opdiff.answers.sources import read_measurements
from opdiff.answers.stored import known_pairs, newest, stored_files, stored_measurements
from opdiff.errors import OpdiffError
from opdiff.language.text import Condition
from opdiff.language.translator import english
from opdiff.record.accept import accept
from opdiff.record.finding import Fix, Flaw
from opdiff.record.measurement import measurements_of
from opdiff.record.model import RAN
from opdiff.record.store import write_results


def test_the_newest_shipped_baselines_have_the_whole_record_of_every_pair(tmp_path):
    for measurement in stored_measurements(newest(stored_files(tmp_path))):
        ran = [pair for pair in measurement.pairs.values() if pair.status in RAN]
        assert not [pair.name for pair in ran if pair.bare or not pair.outcomes]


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


ENTRY = clean(target_api="opdiff_fixes.paddle.sin")


def test_advice_prefers_what_is_right_and_says_what_remains_wrong():
    zeros = Condition([{"input.values": ["has zeros"]}], phase="backward")
    flaws = [Flaw("gradient", "silent", zeros), Flaw("dtype", "edge", Condition())]
    fix = Fix("paddle.mend(input)", False, 9, flaws)
    wrong = a_pair(target_api="paddle.wrong", findings=[a_finding(), a_finding(id="0b")])
    mended = a_pair(target_api="paddle.mended", findings=[a_finding(fix=fix)])
    raising = a_pair(findings=[a_finding(kind="raises", severity="loud", conditions=[{}])])
    right = clean(target_api="paddle.right", call="paddle.right(x)")
    kernelless = clean(target_api="paddle.a", dtypes={"float32": False})
    assert advice_among(kernelless) is None
    assert advice_among(kernelless, raising, wrong).target_api == "paddle.wrong"
    assert advice_among(wrong).basis == "closest"
    assert advice_among(wrong, mended).still_wrong == ["gradient (silent): input has zeros"]
    assert advice_among(wrong, mended, right).code.endswith("return paddle.right(x)")


@pytest.mark.parametrize(
    ("pairs", "verdict", "basis"),
    [
        ([clean(), ENTRY], "no change", "documented"),
        ([clean(), clean(target_api="")], "no change", "documented"),
        ([a_pair(findings=[a_finding(severity="edge")]), ENTRY], "no change", "documented"),
        ([a_pair(), ENTRY], "only if", "fix"),
        ([a_pair()], "only if", "closest"),
        ([a_pair(findings=[a_finding(conditions=[{}])]), ENTRY], "instead", "fix"),
        ([a_pair(), clean(target_api="paddle.compat.sin")], "instead", "documented"),
        ([clean(target_api="paddle.sine")], "instead", "documented"),
        ([clean(status="unsupported"), ENTRY], "instead", "fix"),
    ],
)
def test_the_verdict_says_whether_ordinary_use_needs_a_change(pairs, verdict, basis):
    advice = advice_among(*pairs)
    assert (advice.verdict, advice.basis) == (verdict, basis)
    assert bool(advice.only_if) == (verdict == "only if")


def test_initial_weights_are_a_line_of_their_own():
    initial = a_finding(severity="edge", phase="initial", kind="distribution")
    advice = advice_among(a_pair(findings=[initial]), ENTRY)
    assert advice.verdict == "no change"
    assert "Those of opdiff_fixes.paddle.sin are" in english(advice.from_scratch)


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
        ("@", "torch.Tensor.__matmul__"),
        ("x.view(-1)", "torch.Tensor.view"),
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
    for part in ("on MindSpore 2.10.0", "on Paddle 3.3.1", "paddle.mod: Not safe", "def fmod("):
        assert part in done.stdout
    done = opdiff("explain", "torch.fmod", "--version=1.0", cwd=tmp_path)
    assert (done.returncode, "paddle 3.3.1" in done.stderr) == (2, True)


def test_a_name_that_the_target_has_is_not_called_unavailable(tmp_path):
    done = opdiff("explain", "torch.float32", cwd=tmp_path)
    assert "Not known: mindspore.float32 exists" in done.stdout


def test_a_bug_report_holds_the_reproducer_in_either_language(tmp_path):
    done = opdiff("explain", "torch.fmod", "--target=paddle", "--json", cwd=tmp_path)
    (answer,) = json.loads(done.stdout)["answers"]
    findings = (finding for pair in answer["pairs"] for finding in pair["findings"])
    finding = next(f for f in findings if "mixed signs" in f["when"])
    for language, heading in (("en", "## Expected"), ("zh", "## 预期结果")):
        arguments = ("explain", "paddle.mod", f"--bug-report={finding['id']}", f"--lang={language}")
        report = opdiff(*arguments, cwd=tmp_path).stdout
        for part in (heading, "Paddle 3.3.1", finding["reproducer"].rstrip(), finding["actual"]):
            assert part in report


def test_explain_and_the_bug_report_warn_where_results_did_not_repeat(tmp_path):
    varied = a_pair("abs", unsteady=True, findings=[a_finding(id="0b")])
    accept(a_run(varied, a_pair("sin")), tmp_path / "reports/baselines")
    for name, id, warns in (("abs", "0b", True), ("sin", "0a", False)):
        for flags in ([], [f"--bug-report={id}"]):
            text = opdiff("explain", name, *flags, cwd=tmp_path).stdout
            assert id in text
            assert ("a reproducer may end otherwise" in text) == warns


def test_a_bug_report_quotes_errors_as_text_and_refuses_our_own_faults(tmp_path):
    finding = a_finding(kind="raises", summary="<img src=x> \x1b[2J", actual="```\n# out")
    ours = a_pair(target_api="", findings=[a_finding(id="0b")])
    accept(a_run(a_pair(findings=[finding]), ours), tmp_path / "reports/baselines")
    report = opdiff("explain", "sin", "--bug-report=0a", cwd=tmp_path).stdout
    assert "<img" not in report
    assert "````\n```\n# out\n````" in report
    assert "\x1b" not in report + opdiff("explain", "sin", cwd=tmp_path).stdout
    assert (
        "no bug of the vendor's" in opdiff("explain", "sin", "--bug-report=0b", cwd=tmp_path).stderr
    )


def test_explain_imports_neither_numpy_nor_the_cases(tmp_path):
    done = command(
        sys.executable, "-Ximporttime", "-m", "opdiff", "explain", "gather", cwd=tmp_path
    )
    assert "torch.gather" in done.stdout
    imported = {line.rpartition(" ")[2] for line in done.stderr.splitlines()}
    assert "opdiff.report.explanation" in imported
    assert imported.isdisjoint({"numpy", "opdiff.declare"})
