"""Gathers the pairs' results and writes the files. Under xdist only the controller does."""

from collections.abc import Sequence
from datetime import datetime, timezone
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import pytest

from opdiff.catalogue.pairs import select_pairs
from opdiff.errors import OpdiffError
from opdiff.plugin.items import RESULT_ATTRIBUTE
from opdiff.report.page import write_page
from opdiff.report.text import summary_lines
from opdiff.results import gate
from opdiff.results.causes import shared_causes
from opdiff.results.model import PairResult, Results
from opdiff.results.store import write_results
from opdiff.run.entries import blank_result
from opdiff.run.preflight import Run

RUN_KEY = "opdiff_run"


class Recorder:
    def __init__(self, run: Run, config: pytest.Config) -> None:
        self._run = run
        self._config = config
        settings = run.settings
        self._pairs = {
            p.name: p for p in select_pairs(settings.targets, settings.apis, settings.shard)
        }
        self._selected: set[str] = set()
        self._finished: dict[str, PairResult] = {}
        self.results: Results | None = None
        self.failure: OpdiffError | None = None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[RUN_KEY] = msgspec.json.encode(self._run).decode()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        self._selected |= self._pairs.keys() & map(_item_name, ids)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.pytest_xdist_node_collection_finished([item.nodeid for item in session.items])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = _item_name(report.nodeid)
        if text := getattr(report, RESULT_ATTRIBUTE, None):
            self._finished[name] = msgspec.json.decode(text, type=PairResult)
        elif report.failed and name in self._pairs:
            self._finished[name] = blank_result(self._pairs[name], "harness-error")
            self._finished[name].reason = "the pytest process that ran this pair died"

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # A run that finished nothing must not replace the last report. A shard may be empty.
        if self._config.option.collectonly or (self._pairs and not self._finished):
            return
        settings = self._run.settings
        pairs = [self._finished[name] for name in sorted(self._finished)]
        self.results = Results(
            format=1,
            opdiff=version("opdiff"),
            created=datetime.now(timezone.utc).isoformat(timespec="seconds"),
            profile=settings.profile,
            seed=settings.seed,
            shard="{}/{}".format(*settings.shard),
            complete=self._selected <= self._finished.keys(),
            environments=self._run.environments,
            baselines=self._run.baselines,
            pairs=pairs,
            causes=shared_causes(pairs),
        )
        try:
            write_results(self.results, Path(settings.out))
            write_page(self.results, Path(settings.out))
        except OpdiffError as error:
            self.failure = error
        broken = any(pair.status == "harness-error" for pair in self.results.pairs)
        if self.failure or broken:
            session.exitstatus = 2
        elif not self._pairs and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = gate.exit_status(self.results)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.results:
            terminalreporter.section("opdiff")
            for line in self.closing_lines():
                terminalreporter.line(line)

    def closing_lines(self) -> list[str]:
        assert self.results is not None
        page = Path(self._run.settings.out) / "index.html"
        last = f"opdiff: {self.failure}" if self.failure else f"Report: {page}"
        return [*summary_lines(self.results), last]


def _item_name(node_id: str) -> str:
    return node_id.rpartition("::")[2]
