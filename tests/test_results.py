import resource

import pytest
from helpers import a_pair, a_run

from opdiff.errors import OpdiffError
from opdiff.files import write_atomically
from opdiff.record.journal import append_to_journal, read_journal, start_journal
from opdiff.record.schema import SCHEMA_FILE, schema_text
from opdiff.record.store import read_results, write_results


def test_results_read_back_whole(tmp_path):
    write_results(a_run(a_pair()), tmp_path)
    assert read_results(tmp_path) == a_run(a_pair())


def test_the_schema_follows_the_model():
    assert SCHEMA_FILE.read_bytes() == schema_text(), "run python -m opdiff.record.schema"


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "file", b"old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OpdiffError, match="No space left"):
        write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_journal_stays_readable_after_a_write_that_failed_halfway(tmp_path):
    start_journal(tmp_path, "today")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        with pytest.raises(OpdiffError, match="cannot write"):
            append_to_journal(tmp_path, a_pair("sin"))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    append_to_journal(tmp_path, a_pair("cos"))
    assert read_journal(tmp_path, "today") == [a_pair("cos")]
