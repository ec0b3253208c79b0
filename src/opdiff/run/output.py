"""Keeps a run's folder current while pairs finish."""

import contextlib
import fcntl
import os
import time
from collections.abc import Iterable
from pathlib import Path

from opdiff.errors import OpdiffError
from opdiff.report.page.build import write_page
from opdiff.results.journal import JOURNAL_FILE, append_to_journal, start_journal
from opdiff.results.model import PairResult, Results
from opdiff.results.store import write_results
from opdiff.run.preflight import Run
from opdiff.survey.column import columns_of

_REST_PER_WRITE = 50
"""So that rewriting the files takes 2% of the time, however large they are."""


class Output:
    """The last report in the folder stays until the first pair of this run has finished."""

    def __init__(self, run: Run, earlier: Iterable[PairResult] = ()) -> None:
        self._run = run
        self._folder = Path(run.settings.out)
        self.pairs = {pair.name: pair for pair in earlier}
        self._next_write = 0.0
        self._lock = locked(self._folder)

    def add(self, pair: PairResult) -> None:
        self.pairs[pair.name] = pair
        started = time.monotonic()
        if started < self._next_write:
            append_to_journal(self._folder, pair)
            return
        results = self.results(complete=False)
        write_results(results, self._folder)
        start_journal(self._folder, results.created)
        write_page(columns_of(results), self._folder)
        self._next_write = started + (time.monotonic() - started) * _REST_PER_WRITE

    def results(self, complete: bool) -> Results:
        return self._run.results([self.pairs[name] for name in sorted(self.pairs)], complete)

    def close(self) -> None:
        os.close(self._lock)


def write_run(results: Results, folder: Path) -> None:
    write_results(results, folder)
    (folder / JOURNAL_FILE).unlink(missing_ok=True)
    write_page(columns_of(results), folder)


def locked(folder: Path) -> int:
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
