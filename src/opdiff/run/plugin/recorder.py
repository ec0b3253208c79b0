"""Gathers the pairs' results and writes the files. Under xdist only the controller does."""

import signal
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import msgspec
import pytest

from opdiff.errors import OpdiffError
from opdiff.record.compare import exit_status
from opdiff.record.model import PairResult, Results
from opdiff.report.text import seed_line, summary_lines
from opdiff.run.entries import blank_result
from opdiff.run.folder import displacement_lines
from opdiff.run.plugin.items import RESULT_ATTRIBUTE
from opdiff.run.plugin.remote import hand_over
from opdiff.run.preflight import Run
from opdiff.run.progress import Progress
from opdiff.workers import spares


class Recorder:
    def __init__(self, run: Run, config: pytest.Config) -> None:
        self._run = run
        self._started = time.monotonic()
        self._rows = {row.name: row for row in run.rows()}
        self._selected: set[str] | None = None
        self._has_news = False
        self._output = None if config.option.collectonly else Progress(run, run.earlier_pairs())
        self.results: Results | None = None
        self.failure: OpdiffError | None = None
        if self._output:
            config.add_cleanup(self._output.folder.close)
        if threading.current_thread() is threading.main_thread():
            # CI services cancel a job with SIGTERM.
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            config.add_cleanup(lambda: _restore(before))

    def pytest_report_header(self) -> list[str]:
        return [f"opdiff: {line}" for line in self.opening_lines()]

    def opening_lines(self) -> list[str]:
        settings = self._run.settings
        lines = [seed_line(settings.seed)] if settings.profile == "nightly" else []
        # Whoever forgot --resume should hear of it now, and not after an hour.
        folder = self._output.folder if self._output else None
        if folder and folder.displaced and not folder.displaced.is_finished:
            lines += map(click.format_filename, displacement_lines(folder))
        return lines

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        # The controller runs no pair.
        spares.release()
        run, budget = self._run, self._run.settings.budget
        if budget:
            # A worker that replaces a dead one gets only what is left.
            left = max(budget - (time.monotonic() - self._started), 1e-9)
            run = run.with_budget(left)
        hand_over(run, node)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._selected = (self._selected or set()) | (self._rows.keys() & map(_item_name, ids))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.pytest_xdist_node_collection_finished([item.nodeid for item in session.items])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = _item_name(report.nodeid)
        # pytest keeps every report to the end, and would keep a second copy of the results.
        if text := vars(report).pop(RESULT_ATTRIBUTE, None):
            pair = msgspec.json.decode(text, type=PairResult)
        elif report.failed and name in self._rows:
            pair = blank_result(self._rows[name], "harness-error")
            pair.reason = "the pytest process that ran this pair died"
        else:
            return
        assert self._output
        self._has_news = True
        try:
            self._output.add(pair)
        except OpdiffError as error:
            # The pair is still in memory, and the disk may have room again by the end.
            self.failure = error

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # A run that finished nothing must not replace the last report. A shard may be empty.
        if self._output is None or (self._rows and not self._has_news):
            return
        self.results = self._output.results((self._selected or set()) <= self._output.pairs.keys())
        try:
            self._output.folder.write(self.results)
            self.failure = None
        except OpdiffError as error:
            self.failure = error
        broken = any(pair.status == "harness-error" for pair in self.results.pairs)
        if self.failure or broken:
            session.exitstatus = 2
        elif session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            # The pairs that a resumed run took over count too.
            session.exitstatus = exit_status(self.results)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.results:
            terminalreporter.section("opdiff")
            for line in self.closing_lines():
                terminalreporter.line(line)

    def closing_lines(self, lists_news: bool = True) -> list[str]:
        assert self.results is not None
        assert self._output
        folder = click.format_filename(self._run.settings.out)
        page = click.format_filename(Path(self._run.settings.out) / "index.html")
        last = f"opdiff: {self.failure}" if self.failure else f"Report: {page}"
        kept = map(click.format_filename, displacement_lines(self._output.folder))
        return [*summary_lines(self.results, folder, lists_news), *kept, last]


def _restore(handler: Any) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL if handler is None else handler)


def _item_name(node_id: str) -> str:
    return node_id.rpartition("::")[2]
