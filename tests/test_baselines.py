import gzip

import pytest
from helpers import a_finding, a_pair, a_run, against, clean, read_baseline

from opdiff.catalogue.model import Pair
from opdiff.catalogue.pairs import select_pairs
from opdiff.errors import OpdiffError
from opdiff.record.accept import accept
from opdiff.record.baseline import SHIPPED, BaselineFile, write_baseline
from opdiff.record.compare import exit_status
from opdiff.record.library import nearest_baselines
from opdiff.record.matching import input_id, is_known
from opdiff.record.measurement import Identity
from opdiff.report.text import summary_lines


def with_dtypes(*names, **changes):
    conditions = [{"input.dtype": [f"is {name}" for name in names]}]
    return a_finding(id="1b", conditions=conditions, **changes)


def test_a_narrower_condition_is_known_and_a_wider_one_is_news():
    baseline = [a_finding()]
    assert is_known(with_dtypes("int32"), baseline)
    assert not is_known(with_dtypes("int32", "float32"), baseline)
    assert not is_known(a_finding(id="1b", conditions=[{}]), baseline)
    assert not is_known(with_dtypes("int32", kind="crash"), baseline)


def test_a_slight_error_that_turns_gross_is_news():
    assert not is_known(a_finding(), [a_finding(slight=True)])
    assert is_known(a_finding(slight=True), [a_finding()])


def test_a_rare_nightly_finding_does_not_vouch_for_a_common_one():
    assert not is_known(with_dtypes("int32"), [a_finding(conditions=[{}], explored=True)])


@pytest.mark.parametrize(
    ("run", "status"),
    [
        (a_run(against(clean(), a_pair())), 1),
        (a_run(against(clean(), a_pair()), exact=False), 1),
        (a_run(against(clean(unsteady=True), a_pair(unsteady=True))), 1),
        (a_run(against(a_pair(), a_pair())), 0),
        (a_run(against(clean(), clean(status="unsupported"))), 1),
        (a_run(against(clean(), clean(status="untested", lacks="reference"))), 1),
        (a_run(clean(status="harness-error")), 2),
        (a_run(complete=False), 2),
    ],
)
def test_exit_status(run, status):
    assert exit_status(run) == status


def test_the_summary_names_what_fails_however_much_else_is_new():
    marginal = [a_pair(f"a{n}", findings=[a_finding(marginal=True)]) for n in range(30)]
    run = a_run(*(against(clean(), pair) for pair in (*marginal, a_pair("trunc"))), exact=False)
    lines = summary_lines(run, "out")
    assert lines[2].endswith("1 fail")
    assert "`opdiff accept out`" in lines[3]
    assert lines[4].startswith("Fails: torch.trunc")
    assert lines[5].startswith("New: torch.a0")
    assert lines[5].endswith("the error is marginal")
    assert lines[-1] == "print('diverges')"


def test_a_baseline_keeps_the_whole_record_but_what_its_run_was_compared_with(tmp_path):
    pair = against(clean(), a_pair(outcomes={"value": "abcdef"}, dtypes={"int8": False}))
    (done,) = accept(a_run(pair), tmp_path)
    (stored,) = read_baseline(done.path).pairs.values()
    assert (stored.outcomes, stored.dtypes, stored.changes) == (pair.outcomes, pair.dtypes, [])
    assert stored.findings == [a_finding(new=False, versions=["9.0.0"])]


def test_accepting_part_of_the_suite_keeps_the_rest(tmp_path):
    accept(a_run(a_pair("sin"), a_pair("cos", findings=[a_finding(id="2c")])), tmp_path)
    (done,) = accept(a_run(a_pair("sin", status="agrees", findings=[])), tmp_path)
    pairs = read_baseline(done.path).pairs
    assert done.path.name == "paddle-9.0.0-cpu-x86_64-torch-2.14.1.jsonl"
    assert (done.added, done.removed) == (0, 1)
    assert pairs["torch.sin", "paddle.sin"].findings == []
    assert [finding.id for finding in pairs["torch.cos", "paddle.cos"].findings] == ["2c"]


def test_only_a_search_of_most_pairs_changes_the_baselines_processor(tmp_path):
    def accepted_on(processor, *apis, searched=True):
        run = a_run(*(a_pair(api, searched=searched) for api in apis))
        run.environments["paddle"].processor = processor
        return read_baseline(accept(run, tmp_path)[0].path).processor

    assert accepted_on("avx512f", "sin", "cos", "tan") == "avx512f"
    assert accepted_on("avx2", "sin") == "avx512f"
    assert accepted_on("avx2", "sin", "cos", searched=False) == "avx512f"
    assert accepted_on("avx2", "sin", "cos") == "avx2"


@pytest.mark.parametrize(
    ("outcome", "line", "kept"),
    [
        ("agrees", "ran and agreed", 0),
        ("crash", "now gives crash", 0),
        ("nonfinite", "still differs", 1),
        (None, "no verdict on its input", 1),
    ],
)
def test_a_finding_goes_only_as_far_as_its_input_shows(tmp_path, outcome, line, kept):
    known = a_finding(explored=True)
    accept(a_run(a_pair(findings=[known])), tmp_path)
    now = clean(replayed={input_id(known): outcome} if outcome else {})
    run = a_run(against(a_pair(findings=[known]), now))
    assert summary_lines(run, "out")[-1].endswith(line)
    (done,) = accept(run, tmp_path)
    assert len(read_baseline(done.path).pairs["torch.sin", "paddle.sin"].findings) == kept


def test_a_pair_with_a_harness_error_keeps_its_entry(tmp_path):
    accept(a_run(a_pair("cos")), tmp_path)
    (done,) = accept(a_run(a_pair(), a_pair("cos", status="harness-error")), tmp_path)
    assert done.pairs == 1
    assert [pair.status for pair in read_baseline(done.path).pairs.values()] == ["diverges"] * 2


def test_a_version_cannot_lead_out_of_the_folder(tmp_path):
    (done,) = accept(a_run(a_pair(), version="../../1"), tmp_path)
    assert done.path.parent == tmp_path


def test_the_nearest_baseline_has_the_closest_version(tmp_path):
    for version in ("9.0.0", "9.2.0", "9.10.0"):
        accept(a_run(a_pair(), version=version), tmp_path)
    for wanted, nearest in (("9.2.0", "9.2.0"), ("9.9.1", "9.10.0"), ("9.0.1rc1", "9.0.0")):
        identity = Identity("paddle", wanted, "cpu", "x86_64", "2.14.1")
        assert nearest_baselines(identity, tmp_path)[0][1].version == nearest


def test_the_shipped_baseline_follows_the_users_of_its_environment(tmp_path):
    identity = Identity("paddle", "3.3.1", "cpu", "x86_64", "2.14.1")
    (tmp_path / f"{identity.name}.jsonl.gz").symlink_to(SHIPPED / f"{identity.name}.jsonl.gz")
    found = [(path.parent, other.version) for path, other in nearest_baselines(identity, tmp_path)]
    assert found[:3] == [(tmp_path, "3.3.1"), (SHIPPED, "3.3.1"), (SHIPPED, "3.0.0")]
    assert len(nearest_baselines(identity, SHIPPED)) == len(found) - 1


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "is empty"),
        (lambda text: text[:-20], "line 3: not valid JSON"),
        (lambda text: "".join(text.splitlines(True)[:2]), "cut short: 1 of 2"),
        (lambda text: text.replace('"format":2', '"format":3'), "format 3 is newer"),
        (lambda text: '{"name": "other tool"}', "not written by opdiff"),
        (lambda text: text.replace('"silent"', '"bad"'), "line 3: .*severity"),
        (lambda text: text.replace('{"input":1}', '{"input":{"x":1}}'), "line 3: the witness"),
        (lambda text: text + "<<<<<<< HEAD\n", "line 4: not valid JSON"),
    ],
)
def test_a_broken_baseline_names_the_place(tmp_path, damage, message):
    (done,) = accept(a_run(a_pair()), tmp_path)
    done.path.write_text(damage(done.path.read_text()))
    with pytest.raises(OpdiffError, match=message):
        read_baseline(done.path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_saved_on_windows_reads_the_same(tmp_path, encoding):
    (done,) = accept(a_run(a_pair()), tmp_path)
    before = read_baseline(done.path)
    done.path.write_bytes(done.path.read_text().replace("\n", "\r\n\r\n").encode(encoding))
    assert read_baseline(done.path) == before


def test_a_packed_baseline_reads_the_same_and_stays_packed(tmp_path):
    (done,) = accept(a_run(a_pair()), tmp_path)
    before, packed = read_baseline(done.path), done.path.with_suffix(".jsonl.gz")
    packed.write_bytes(gzip.compress(done.path.read_bytes()))
    done.path.unlink()
    assert read_baseline(packed) == before
    accept(a_run(a_pair("cos")), tmp_path)
    assert list(tmp_path.iterdir()) == [packed]
    assert len(read_baseline(packed).pairs) == 2
    packed.write_bytes(packed.read_bytes()[:-9])
    with pytest.raises(OpdiffError, match="not a whole gzip file"):
        read_baseline(packed)


def test_one_api_is_read_without_unpacking_the_others(tmp_path):
    (done,) = accept(a_run(*(a_pair(f"f{n:02}") for n in range(40))), tmp_path)
    whole, path = read_baseline(done.path), done.path.with_suffix(".jsonl.gz")
    write_baseline(whole, path)
    content = path.read_bytes()
    assert read_baseline(path) == whole

    path.write_bytes(content[:-20] + bytes(20))
    assert list(BaselineFile(path).read(["torch.f20"]).pairs) == [("torch.f20", "paddle.f20")]
    with pytest.raises(OpdiffError, match="not a whole gzip file"):
        BaselineFile(path).read(["torch.f39"])

    path.write_bytes(gzip.compress(gzip.decompress(content)))
    assert read_baseline(path) == whole
    done.path.write_bytes(gzip.decompress(content))
    assert read_baseline(done.path) == whole

    path.write_bytes(content[: content.rindex(content[:4])])
    with pytest.raises(OpdiffError, match="cut short: 64 of 80"):
        BaselineFile(path).read(["torch.f00"])


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.jsonl*")), ids=lambda path: path.name)
def test_a_shipped_baseline_holds_every_pair(path):
    baseline = read_baseline(path)
    rows = select_pairs([baseline.identity.target])
    pairs = [
        row
        for row in rows
        if row.exclusion or (isinstance(row, Pair) and not row.case.nightly_only)
    ]
    assert path.name.partition(".jsonl")[0] == baseline.identity.name
    assert baseline.pairs.keys() == {(pair.torch_api, pair.target_api) for pair in pairs}
    # A fault that comes and goes may have hidden while its outputs were taken.
    steady = [f for pair in baseline.pairs.values() if not pair.unsteady for f in pair.findings]
    assert all(finding.reproducer and finding.actual for finding in steady)
