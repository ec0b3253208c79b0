"""One pytest item for each pair."""

import gc
import math
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import msgspec
import pytest

from opdiff.catalogue.model import Pair, Row
from opdiff.record.model import OUT_OF_TIME, PairResult
from opdiff.report.text import describe_failure, describe_finding
from opdiff.run.entries import blank_result, unrun_result
from opdiff.run.plugin import cases_folder
from opdiff.run.preflight import Run
from opdiff.run.runner import Runner
from opdiff.workers import spares

RESULT_ATTRIBUTE = "opdiff_result"


class Suite:
    """The plugin of every process that collects and runs items."""

    def __init__(self, run: Run, number: int = 0, objection: str = "") -> None:
        """`number` is that of the xdist worker. With an `objection`, it must run nothing."""
        self.run = run
        self._objection = objection
        self._runner = Runner(run, number=number)
        self._deadline = time.monotonic() + (run.settings.budget or math.inf)

    def result_of(self, row: Row) -> PairResult:
        if self._objection:
            return msgspec.structs.replace(
                blank_result(row, "harness-error"), reason=self._objection
            )
        if isinstance(row, Pair) and time.monotonic() > self._deadline:
            return msgspec.structs.replace(unrun_result(row, OUT_OF_TIME), lacks="time")
        return self._runner.result_of(row)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path: Path, parent: pytest.Collector) -> Any:
        if path.resolve() != cases_folder():
            return None
        folder = CasesFolder.from_parent(parent, path=path)
        folder.suite = self
        return folder

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, PairItem) and call.when == "call" and item.result:
            # xdist carries a report's attributes to the controller; JUnit leaves them out.
            setattr(report, RESULT_ATTRIBUTE, msgspec.json.encode(item.result).decode())
            item.result = None
        return report

    def pytest_collection_finish(self) -> None:
        # The catalogue and the items stay to the end, so the collector need not walk them again.
        gc.freeze()

    def pytest_unconfigure(self) -> None:
        self._runner.close()
        spares.release()


class CasesFolder(pytest.Directory):
    suite: Suite

    def collect(self) -> Iterator[pytest.Item]:
        for pair in self.suite.run.rows():
            yield PairItem.from_parent(self, name=pair.name, pair=pair, suite=self.suite)


class PairItem(pytest.Item):
    def __init__(self, *, pair: Row, suite: Suite, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pair = pair
        self.suite = suite
        self.result: PairResult | None = None
        if isinstance(pair, Pair):
            self.extra_keyword_matches.update(pair.case.family.split("."))

    def runtest(self) -> None:
        self.result = result = self.suite.result_of(self.pair)
        if result.status == "harness-error":
            pytest.fail(f"harness error, not a finding: {result.reason}", pytrace=False)
        if result.fails:
            run = self.suite.run
            pytest.fail(
                describe_failure(result, run.baselines[result.target], run.settings.out),
                pytrace=False,
            )
        if result.findings:
            _xfail("; ".join(map(describe_finding, result.findings)))
        if result.status == "missing":
            _xfail(result.reason)
        if result.status != "agrees":
            pytest.skip(f"{result.status}: {result.reason}")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def _xfail(reason: str) -> None:
    # With a traceback, pytest parses the source of each frame, which takes as long as a pair.
    raise pytest.xfail.Exception(reason, pytrace=False)
