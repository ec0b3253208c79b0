"""The pairs that finished since results.json was last written, so that kill -9 loses none."""

import re
from pathlib import Path

import msgspec

from opdiff.errors import OpdiffError
from opdiff.files import check_own, write_atomically
from opdiff.record.model import PairResult

JOURNAL_FILE = "progress.jsonl"


def check_journal(folder: Path) -> None:
    check_own(folder / JOURNAL_FILE, re.compile(rb'^\{"continues":'))


def start_journal(folder: Path, created: str) -> None:
    """`created` ties it to the results.json that it continues."""
    write_atomically(folder / JOURNAL_FILE, _header(created) + b"\n")


def append_to_journal(folder: Path, pair: PairResult) -> None:
    try:
        with (folder / JOURNAL_FILE).open("ab", buffering=0) as file:
            end, line = file.tell(), memoryview(msgspec.json.encode(pair) + b"\n")
            try:
                while line:
                    line = line[file.write(line) :]
            except OSError:
                # The disk may have room again, and half a line would spoil the next.
                file.truncate(end)
                raise
    except OSError as error:
        raise OpdiffError(f"cannot write {folder / JOURNAL_FILE}: {error.strerror}") from error


def read_journal(folder: Path, created: str) -> list[PairResult]:
    path = folder / JOURNAL_FILE
    try:
        # What follows the last line break was being written when the run died.
        lines = path.read_bytes().split(b"\n")[:-1]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise OpdiffError(f"cannot read {path}: {error.strerror}") from error
    if not lines or lines[0].strip() != _header(created):
        return []
    pairs = []
    for number, line in enumerate(lines[1:], 2):
        try:
            pairs.append(msgspec.json.decode(line, type=PairResult))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise OpdiffError(
                f"{path}, line {number}: {error}; delete the line, and --resume runs its pair again"
            ) from error
    return pairs


def _header(created: str) -> bytes:
    return msgspec.json.encode({"continues": created})
