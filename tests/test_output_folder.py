"""No command destroys a larger or unfinished run, or touches a file that is not opdiff's."""

from contextlib import closing

import msgspec
import pytest
from helpers import a_pair, a_run, opdiff

from opdiff.record.journal import append_to_journal
from opdiff.record.store import read_results, write_results
from opdiff.run.folder import RunFolder

WHOLE = a_run(a_pair("cos"), a_pair("sin"), a_pair("tan"))


def write(run, path):
    with closing(RunFolder(path)) as folder:
        folder.write(run)


def kept_in(path):
    return [read_results(folder) for folder in sorted(path.glob("earlier/*"))]


def test_a_larger_run_outlives_any_number_of_small_ones(tmp_path):
    write(WHOLE, tmp_path)
    for name in ["sin", "cos"] * 6:
        write(a_run(a_pair(name)), tmp_path)
    assert WHOLE in kept_in(tmp_path)
    assert read_results(tmp_path) == a_run(a_pair("cos"))


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        (a_run(a_pair()), WHOLE, False),
        (WHOLE, a_run(*WHOLE.pairs, version="9.1.0"), False),
        (WHOLE, a_run(*WHOLE.pairs, complete=False), True),
        (a_run(a_pair(), complete=False), WHOLE, True),
        (a_run(a_pair(status="untested", lacks="time")), WHOLE, True),
        (a_run(a_pair()), a_run(a_pair(status="harness-error")), True),
        (msgspec.structs.replace(WHOLE, profile="nightly"), WHOLE, True),
    ],
)
def test_only_a_finished_run_that_was_done_again_is_replaced(tmp_path, old, new, is_kept):
    write(old, tmp_path)
    write(new, tmp_path)
    assert kept_in(tmp_path) == ([old] if is_kept else [])
    assert (tmp_path / "earlier").exists() == is_kept


def test_a_killed_run_is_kept_with_its_journal_and_named_at_once(tmp_path):
    with closing(RunFolder(tmp_path / "reports/latest")) as folder:
        folder.write_progress(a_run(a_pair("cos"), complete=False))
        append_to_journal(folder.path, a_pair("tan"))
    done = opdiff("run", "--target=torch", "--api=torch.t", cwd=tmp_path)
    assert done.returncode == 0
    (kept,) = kept_in(folder.path)
    assert [pair.torch_api for pair in kept.pairs] == ["torch.cos", "torch.tan"]
    assert "The unfinished run of 2 pairs is kept in" in done.stderr
    assert [pair.torch_api for pair in read_results(folder.path).pairs] == ["torch.t"]


def test_merging_keeps_the_run_that_its_folder_held(tmp_path):
    write(WHOLE, tmp_path / "out")
    write_results(a_run(a_pair()), tmp_path / "shard")
    assert "is kept in" in opdiff("merge", "shard", "--out=out", cwd=tmp_path).stdout
    assert kept_in(tmp_path / "out") == [WHOLE]


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["run", "--target=torch", "--api=torch.t"], "index.html"),
        (["run", "--target=torch", "--api=torch.t"], "results.json"),
        (["merge", "shard"], "progress.jsonl"),
        (["merge", "shard"], "results.json"),
        (["report", "shard"], "index.html"),
        (["matrix", "paddlepaddle==2.6.2"], "index.html"),
        (["trace", "--target=torch", "shard/results.json"], "index.html"),
    ],
)
def test_a_foreign_file_is_refused_and_left_alone(tmp_path, arguments, name):
    write_results(a_run(a_pair()), tmp_path / "shard")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text(text := '{"title": "<title>opdiff</title>"}')
    done = opdiff(arguments[0], "--out=out", *arguments[1:], cwd=tmp_path)
    assert (done.returncode, "written by opdiff" in done.stderr) == (2, True)
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {name: text}


def test_a_page_of_opdiffs_own_is_replaced(tmp_path):
    write_results(a_run(a_pair()), tmp_path / "run")
    assert [opdiff("report", "run", cwd=tmp_path).returncode for _ in range(2)] == [0, 0]
