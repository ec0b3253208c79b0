"""Keeps a run's folder current while pairs finish."""

import time
from collections.abc import Iterable
from pathlib import Path

from opdiff.record.journal import append_to_journal
from opdiff.record.model import PairResult, Results
from opdiff.run.folder import RunFolder
from opdiff.run.preflight import Run

_REST_PER_WRITE = 50
"""So that rewriting the files takes 2% of the time, however large they are."""


class Progress:
    def __init__(self, run: Run, earlier: Iterable[PairResult] = ()) -> None:
        self._run = run
        self.folder = RunFolder(Path(run.settings.out), run.settings.resume)
        self.pairs = {pair.name: pair for pair in earlier}
        self._next_write = 0.0

    def add(self, pair: PairResult) -> None:
        self.pairs[pair.name] = pair
        started = time.monotonic()
        if started < self._next_write:
            append_to_journal(self.folder.path, pair)
            return
        self.folder.write_progress(self.results(complete=False))
        self._next_write = started + (time.monotonic() - started) * _REST_PER_WRITE

    def results(self, complete: bool) -> Results:
        return self._run.results([self.pairs[name] for name in sorted(self.pairs)], complete)
