"""A run's output folder. What it held is moved aside, and no foreign file is touched."""

import contextlib
import fcntl
import os
import re
import tempfile
from itertools import count
from pathlib import Path

from opdiff.errors import OpdiffError
from opdiff.record.inputs import INPUTS_FOLDER, make_private, move_inputs, remove_folder
from opdiff.record.journal import JOURNAL_FILE, check_journal, start_journal
from opdiff.record.measurement import measurements_of
from opdiff.record.model import Results
from opdiff.record.store import RESULTS_FILE, read_results, write_results
from opdiff.report.page.build import PAGE_FILE, check_page, write_page

EARLIER_FOLDER = "earlier"
_FILES = (RESULTS_FILE, JOURNAL_FILE, PAGE_FILE)


class RunFolder:
    """Locked until it is closed. What it holds stays in place until the first write."""

    def __init__(self, path: Path, resumes: bool = False) -> None:
        self.path = path
        _check_writable(path)
        self._lock = _locked(path)
        try:
            held = _run_in(path)
        except OpdiffError:
            self.close()
            raise
        self.displaced = _Displaced(held, path) if held and not resumes else None

    def write_progress(self, results: Results) -> None:
        self.make_room()
        write_results(results, self.path)
        start_journal(self.path, results.created)
        write_page(measurements_of(results), self.path)

    def write(self, results: Results) -> None:
        self.make_room()
        write_run(results, self.path)
        if self.displaced and self.displaced.is_repeated_by(results):
            self.displaced.delete()
            self.displaced = None

    def make_room(self) -> None:
        if self.displaced:
            self.displaced.move()

    def close(self) -> None:
        os.close(self._lock)


class _Displaced:
    """The run that a folder held, and where it goes."""

    def __init__(self, run: Results, folder: Path) -> None:
        self.pairs = sum(pair.has_outcome for pair in run.pairs)
        self.is_trace = run.trace is not None
        self.is_finished = run.is_finished
        self._work = _work_of(run)
        self._folder = folder
        self._has_moved = False
        stamp = re.sub(r"[^0-9T]+", "-", run.created[:19])
        places = (folder / EARLIER_FOLDER / (f"{stamp}-{n}" if n else stamp) for n in count())
        self.place = next(place for place in places if not os.path.lexists(place))

    def is_repeated_by(self, run: Results) -> bool:
        return self.is_finished and run.complete and self._work <= _work_of(run)

    def move(self) -> None:
        if self._has_moved:
            return
        try:
            self.place.mkdir(parents=True, exist_ok=True)
            if self.is_trace:
                # Its results may hold values, as format 1 allowed.
                make_private(self.place)
            for name in _FILES:
                with contextlib.suppress(FileNotFoundError):
                    (self._folder / name).rename(self.place / name)
            if self.is_trace:
                move_inputs(self._folder / INPUTS_FOLDER, self.place / INPUTS_FOLDER)
        except OSError as error:
            raise OpdiffError(f"cannot write {self.place}: {error.strerror}") from error
        self._has_moved = True

    def delete(self) -> None:
        # What someone has put there meanwhile stays, and so do the other earlier runs.
        with contextlib.suppress(OSError):
            for name in _FILES:
                (self.place / name).unlink(missing_ok=True)
            remove_folder(self.place / INPUTS_FOLDER)
            remove_folder(self.place)
            self.place.parent.rmdir()


def displacement_lines(folder: RunFolder) -> list[str]:
    if (run := folder.displaced) is None:
        return []
    what = "trace" if run.is_trace else "run"
    state = "earlier" if run.is_finished else "unfinished"
    lines = [f"The {state} {what} of {run.pairs:,} pairs is kept in {run.place}"]
    if not run.is_finished and not run.is_trace:
        lines.append("With that folder as --out, --resume runs the rest of it.")
    return lines


def write_run(results: Results, folder: Path) -> None:
    """Over what the folder holds. Anyone but the run itself goes through RunFolder."""
    write_results(results, folder)
    (folder / JOURNAL_FILE).unlink(missing_ok=True)
    write_page(measurements_of(results), folder)


def clear_run(folder: Path) -> None:
    """Deletes the run that a folder holds, and no other file."""
    with contextlib.closing(RunFolder(folder)):
        for name in _FILES:
            (folder / name).unlink(missing_ok=True)


def move_run(folder: Path, place: Path) -> None:
    """Over the run that `place` holds."""
    with contextlib.closing(RunFolder(folder)):
        clear_run(place)
        for name in _FILES:
            with contextlib.suppress(FileNotFoundError):
                (folder / name).rename(place / name)


def _work_of(run: Results) -> set[tuple[str, ...]]:
    """What a later run must do again to take its place. Versions and seeds move on."""
    script = run.trace.script if run.trace else ""
    ways = {role: (e.device, e.mode) for role, e in run.environments.items()}
    return {
        (run.profile, script, *ways.get(pair.target, ()), pair.name)
        for pair in run.pairs
        if pair.has_outcome
    }


def _run_in(folder: Path) -> Results | None:
    check_page(folder)
    check_journal(folder)
    if not os.path.lexists(folder / RESULTS_FILE):
        return None
    try:
        return read_results(folder)
    except OpdiffError as error:
        raise OpdiffError(f"{error}. It is left alone; move it, or choose another --out") from error


def _check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OpdiffError(f"cannot write results to {folder}: {error.strerror}") from error


def _locked(folder: Path) -> int:
    """The system lets go of the lock when its process dies, however that happens."""
    descriptor = os.open(folder, os.O_RDONLY)
    # Some network file systems have no locks.
    with contextlib.suppress(OSError):
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            raise OpdiffError(f"another run is writing to {folder}; choose another --out") from None
    return descriptor
