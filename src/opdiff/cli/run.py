"""`opdiff run`: the suite through pytest, with a progress bar in place of pytest's output."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import pytest
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from opdiff.errors import OpdiffError
from opdiff.record.model import Results
from opdiff.run.plugin import cases_folder
from opdiff.run.plugin.recorder import Recorder
from opdiff.run.preflight import Run

_PAIRS_WORTH_A_JOB = 4
"""Each job imports the frameworks again, which takes about as long as this many pairs."""
_LOG_STEPS = 10


class _Front:
    """The pytest plugin that hands over the run and shows its progress."""

    def __init__(self, run: Run, progress: Progress, total: int) -> None:
        self.prepared_run = run
        self.recorder: Recorder | None = None
        self.problems: list[str] = []
        self.failure: OpdiffError | None = None
        self.interrupted = False
        self._progress = progress
        self._task = progress.add_task("Comparing pairs", total=total)
        self._total = total
        self._done = 0

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.recorder = session.config.pluginmanager.get_plugin("opdiff-recorder")
        for line in self.recorder.opening_lines() if self.recorder else ():
            click.echo(line, err=True)
        self._progress.start()

    def pytest_runtest_logfinish(self) -> None:
        self._done += 1
        self._progress.advance(self._task)
        # A log cannot redraw a bar, and a silent job looks stuck.
        step = max(self._total // _LOG_STEPS, _LOG_STEPS)
        if not self._progress.console.is_terminal and self._done % step == 0:
            click.echo(f"{self._done}/{self._total} pairs", err=True)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.problems.append(report.longreprtext)

    def pytest_keyboard_interrupt(self) -> None:
        self.interrupted = True

    def pytest_internalerror(self, excrepr: Any, excinfo: pytest.ExceptionInfo[Any]) -> bool:
        if isinstance(excinfo.value, OpdiffError):
            self.failure = excinfo.value
        self.problems.append(str(excrepr))
        return True


def run_suite(run: Run, jobs: int | None, lists_news: bool = True) -> Results:
    total = len(run.rows())
    if run.settings.resume:
        click.echo(f"Resuming: {len(run.finished)} pairs had finished, {total} to go.", err=True)
    if jobs is None:
        jobs = min(run.jobs(), total // _PAIRS_WORTH_A_JOB)
    if jobs > 1 and not _is_utf8(f"{Path.cwd()} {run.settings.out} {run.settings.baselines}"):
        click.echo("One job only: xdist needs folder names in UTF-8.", err=True)
        jobs = 0
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    progress = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
    front = _Front(run, progress, total)
    try:
        _run_pytest(["-n", str(jobs if jobs > 1 else 0)], front)
    finally:
        if progress.live.is_started:
            progress.stop()

    recorder = front.recorder
    if recorder is None or recorder.results is None:
        if front.interrupted:
            raise click.Abort
        raise front.failure or OpdiffError(
            "\n".join(["the run ended before any pair had a result", *front.problems])
        )
    if recorder.failure:
        raise recorder.failure
    click.echo("\n".join([*front.problems, *recorder.closing_lines(lists_news)]))
    return recorder.results


def _is_utf8(names: str) -> bool:
    return names == click.format_filename(names)


def _run_pytest(arguments: Sequence[str], front: _Front) -> None:
    """Whatever pytest settings and plugins the user has, they are not meant for this run."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    folder = cases_folder()
    pytest.main(
        [
            str(folder),
            *("-c", os.devnull, f"--rootdir={folder.parent}", f"--confcutdir={folder.parent}"),
            *("-p", "opdiff.run.plugin", "-p", "xdist.plugin"),
            *("-p", "no:terminal", "-p", "no:cacheprovider"),
            *("--noconftest", "--capture=no", "--assert=plain"),
            *arguments,
        ],
        plugins=[front],
    )
