"""Gathers the replays by source line and by pair."""

from pathlib import Path

from msgspec.structs import replace

from opdiff.catalogue.model import Pair
from opdiff.record.finding import GRAVEST_FIRST, Finding
from opdiff.record.masking import masked_source
from opdiff.record.model import PairResult, Status, TracedLine, TracedOutcome
from opdiff.run.entries import blank_result
from opdiff.tools.trace.recording import Line, Record
from opdiff.tools.trace.replaying import Replay

_TELLING_FIRST: tuple[Status, ...] = (
    "harness-error",
    "diverges",
    "unsupported",
    "missing",
    "agrees",
    "untested",
)
"""Of several calls' statuses, the one that stands for them."""


class Ledger:
    def __init__(self, lines: list[Line]) -> None:
        self.lines: dict[tuple[str, int, str], TracedLine] = {}
        self.sources: dict[tuple[str, int], str] = {}
        self.pairs: dict[str, PairResult] = {}
        self.entries: dict[tuple[str, str], str] = {}
        """The library's names, by target and torch API."""
        for line in lines:
            self.line(line)

    def line(self, line: Line) -> TracedLine:
        key = (line.file, line.line, line.api)
        if key not in self.lines:
            self.sources[shown(line.file), line.line] = line.source
            self.lines[key] = TracedLine(
                file=shown(line.file),
                line=line.line,
                source=masked_source(line.source),
                torch_api=line.api,
                calls=line.calls,
                not_replayed=list(line.skipped),
            )
        return self.lines[key]

    def pair(self, pair: Pair) -> PairResult:
        if pair.name not in self.pairs:
            result = self.pairs[pair.name] = blank_result(pair, "untested")
            for claim in result.claims:
                claim.because, claim.grounds = "A trace does not judge claims.", None
        return self.pairs[pair.name]

    def skip(self, record: Record, reason: str) -> None:
        _add_once(self.line(record).not_replayed, reason)

    def count(self, record: Record, change: str) -> None:
        line = self.line(record)
        line.replayed += 1
        _add_once(line.changes, change)
        if record.is_sliced:
            _add_once(line.changes, "on a slice of its weights, since the whole is too large")
        if record.called_at and record.called_at != (record.file, record.line):
            _add_once(line.called_at, f"{shown(record.called_at[0])}:{record.called_at[1]}")

    def add(self, record: Record, pair: Pair, replay: Replay, counterparts: int) -> None:
        line, result = self.line(record), self.pair(pair)
        key = (pair.target, pair.target_api)
        outcome = next((o for o in line.outcomes if (o.target, o.target_api) == key), None)
        if outcome is None:
            line.outcomes.append(
                outcome := TracedOutcome(*key, "untested", counterparts=counterparts)
            )
        for kept in (outcome, result):
            if _TELLING_FIRST.index(replay.status) <= _TELLING_FIRST.index(kept.status):
                kept.status, kept.reason = replay.status, replay.reason
        for finding in replay.findings:
            _add_once(outcome.findings, finding.id)
            _keep_gravest(result.findings, finding)


def _add_once(items: list[str], item: str) -> None:
    items += [item] * bool(item and item not in items)


def _keep_gravest(findings: list[Finding], finding: Finding) -> None:
    """One of each kind stands for a line. It has the fix only if that mended every call."""
    at = next((at for at, kept in enumerate(findings) if kept.id == finding.id), None)
    if at is None:
        findings.append(finding)
        return
    both = (findings[at], finding)
    first, second = (f.fix for f in both)
    findings[at] = min(both, key=lambda f: (GRAVEST_FIRST.index(f.severity), f.slight))
    findings[at].fix = first and second and replace(first, compared=first.compared + 1)


def shown(file: str) -> str:
    """Results are shared, so the folders of this machine stay out of them."""
    path = Path(file).absolute()
    if "site-packages" in path.parts:
        return Path(*path.parts[path.parts.index("site-packages") + 1 :]).as_posix()
    if path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd()).as_posix()
    return Path(*path.parts[-2:]).as_posix()
