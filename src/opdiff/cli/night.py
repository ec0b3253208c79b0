"""`opdiff night`: as much of the suite as a night holds, and what the morning should know."""

import re
import shlex
import time
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import click

from opdiff.cli.run import run_suite
from opdiff.errors import OpdiffError
from opdiff.files import check_own, write_atomically
from opdiff.record.compare import Changes, changes_between, exit_status
from opdiff.record.measurement import measurements_of
from opdiff.record.model import Results
from opdiff.report import night as words
from opdiff.report.changes import as_markdown
from opdiff.run.folder import clear_run, move_run
from opdiff.run.preflight import Run, preflight
from opdiff.run.resuming import AnotherRun, earlier_run
from opdiff.run.settings import make_settings, seconds_in

_SUMMARY_MARK = re.compile(rb"\A# .*night on ")
_LEAST_STAGE = 1.0
"""Seconds."""


class Night:
    def __init__(self, options: dict[str, Any], jobs: int | None) -> None:
        """`options` are those of a run. Their `out` holds the nights, and `budget` is for all."""
        self._state = Path(options.pop("out") or "reports/nightly")
        self._latest, self._previous = self._state / "latest", self._state / "previous"
        self._file = self._state / "summary.md"
        self._deadline = time.monotonic() + seconds_in(options.pop("budget") or "5h")
        self._options = options | {"profile": options["profile"] or "full"}
        self._jobs = jobs
        self._sections: list[str] = []
        check_own(self._file, _SUMMARY_MARK)

    def run(self, extra: float, compiles: bool) -> int:
        """`extra` is the most seconds for exploring, and again for compiled mode."""
        device = self._options["device"] or "the best device"
        title = f"# The night on {device}"
        self._write(title, words.UNDER_WAY)
        try:
            results = run_suite(self._taken_up() or self._begun(), self._jobs)
        except OpdiffError as error:
            self._write(title, words.not_done(error))
            raise
        command = ["opdiff", "accept", str(self._latest)]
        if folder := self._options["baselines"]:
            command += ["--baselines", folder]
        self._add(title, words.outcome(results, shlex.join(command)))
        status = max(exit_status(results), self._since(earlier_run(self._previous), results))
        if results.is_finished:
            seed = datetime.now(timezone.utc).strftime("%Y%m%d")
            stages = [("explored", "Beyond the plan", {"profile": "nightly"})]
            stages += [
                ("compiled", "Compiled against eager", {"mode": "compiled", "profile": "ci"})
            ] * compiles
            for name, heading, own in stages:
                own |= {"seed": seed, "out": str(self._state / name)}
                status = max(
                    status, self._beyond(f"# {heading}, with seed {seed}", own, results, extra)
                )
        click.echo(f"Summary: {self._file}")
        return status

    def _taken_up(self) -> Run | None:
        """The last night's run, if it was cut short and the build is still the same."""
        earlier = earlier_run(self._latest)
        try:
            return self._prepared(resume=True) if earlier and not earlier.is_finished else None
        except AnotherRun:
            return None

    def _begun(self) -> Run:
        if earlier_run(self._latest):
            move_run(self._latest, self._previous)
        return self._prepared()

    def _prepared(self, resume: bool = False) -> Run:
        earlier, targets = earlier_run(self._previous), make_settings(**self._options).targets
        since = [str(self._previous)] if earlier and earlier.baselines.keys() & targets else []
        own = {
            "out": str(self._latest),
            "since": [*self._options["since"], *since],
            "resume": resume,
        }
        return preflight(make_settings(**self._options | own)).with_budget(self._left)

    @property
    def _left(self) -> float:
        return max(self._deadline - time.monotonic(), _LEAST_STAGE)

    def _since(self, earlier: Results | None, results: Results) -> int:
        if earlier is None or earlier.baselines.keys().isdisjoint(results.baselines):
            self._add("# Since the last night", words.NO_EARLIER_NIGHT)
            return 0
        changes = _between(earlier, results)
        self._add("# Since the last night", as_markdown(changes))
        return int(changes.fails)

    def _beyond(self, heading: str, own: dict[str, str], planned: Results, extra: float) -> int:
        """New inputs find old faults nearly every night, so what they find fails nothing."""
        if self._left <= _LEAST_STAGE:
            self._add(heading, words.NO_TIME)
            return 0
        try:
            clear_run(Path(own["out"]))
            settings = make_settings(**self._options | own | {"since": [str(self._latest)]})
            run = preflight(settings).with_budget(min(extra, self._left))
            results = run_suite(run, self._jobs, lists_news=False)
        except OpdiffError as error:
            self._add(heading, words.not_done(error))
            return 2
        self._add(heading, *words.harness_errors(results), as_markdown(_between(planned, results)))
        return 2 * (exit_status(results) == 2)

    def _add(self, *blocks: str) -> None:
        self._sections += blocks
        self._write(*self._sections)

    def _write(self, *blocks: str) -> None:
        write_atomically(self._file, ("\n\n".join(blocks) + "\n").encode(errors="replace"))


def _between(old: Results, new: Results) -> Changes:
    before, after = ({m.target: m for m in measurements_of(run)} for run in (old, new))
    return changes_between(before, after)
