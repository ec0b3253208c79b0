"""Results for a terminal."""

from collections import Counter
from typing import get_args

from opdiff.record.finding import Finding
from opdiff.record.model import (
    BaselineUsed,
    Change,
    PairResult,
    Results,
    Section,
)
from opdiff.report.phrases import FAULTS, printable

_MOST_LISTED = 20


def pair_title(pair: PairResult | Change) -> str:
    return f"{pair.torch_api} -> {pair.target_api or f'{pair.target} (composed)'}"


def describe_finding(finding: Finding) -> str:
    fault = f" [{FAULTS[finding.fault].partition(':')[0]}]" if finding.fault else ""
    return f"{finding.kind} ({finding.severity}): {finding.when}{fault}"


def seed_line(seed: int) -> str:
    return f"Seed {seed}. To get the same inputs again, add --seed {seed}."


def describe_failure(pair: PairResult, baseline: BaselineUsed | None, folder: str) -> str:
    """What fails in a pair, with all that is needed to see it again."""
    blocks = ["\n".join(_in_full(change)) for change in pair.changes if change.fails]
    if name := pair.borrowed_baseline or (baseline and not baseline.exact and baseline.name):
        blocks.append(_nearest(name, folder))
    return "\n\n".join(blocks)


def _in_full(change: Change) -> list[str]:
    lines = [_headline(change), change.summary, "", *change.call.split("\n"), ""]
    return [printable(line) for line in (*lines, *change.reproducer.split("\n"))]


def _headline(change: Change) -> str:
    what = f"{change.kind} ({change.severity}): {change.when}; " if change.severity else ""
    if change.kind and not change.severity:
        what = f"{change.kind}: {change.when}; "
    return f"{pair_title(change)}: {what}{change.note}"


def _nearest(name: str, folder: str) -> str:
    return (
        f"The nearest baseline, {name}, stands in for this environment's. Once you have read what "
        f"differs, `opdiff accept {folder}` makes this run the baseline."
    )


def summary_lines(results: Results, folder: str, lists_news: bool = True) -> list[str]:
    lines = []
    for target, baseline in results.baselines.items():
        environment = results.environments[target]
        pairs = [pair for pair in results.pairs if pair.target == target]
        findings = [finding for pair in pairs if not pair.is_ours for finding in pair.findings]
        verdicts = Counter(claim.verdict for pair in pairs for claim in pair.claims).most_common()
        statuses = Counter(pair.status for pair in pairs).most_common()
        lines += [
            f"{target} {environment.version} on {environment.device}"
            + f", {environment.mode}" * (environment.mode != "eager")
            + f": {len(pairs)} pairs"
            + "".join(f", {count} {status}" for status, count in statuses),
            f"  {sum(pair.compared for pair in pairs):,} samples compared; "
            f"{len(findings)} findings, {sum(f.severity == 'silent' for f in findings)} silent, "
            f"{sum(f.new for f in findings)} new",
            f"  {sum(pair.searched for pair in pairs):,} pairs searched; "
            f"{sum(pair.fails for pair in pairs):,} fail",
        ]
        if results.profile == "nightly":
            explored = sum(finding.explored and finding.new for finding in findings)
            lines.append(f"  Hypothesis found {explored} of the new ones, beyond the plan")
        if places := sum((Counter(pair.computed_on) for pair in pairs), Counter[str]()):
            lines.append(f"  computed on: {', '.join(f'{p} {n:,}' for p, n in places.items())}")
        if verdicts:
            lines.append(f"  claims: {', '.join(f'{n} {verdict}' for verdict, n in verdicts)}")
        if baseline and not baseline.exact:
            lines.append(f"  {_nearest(baseline.name, folder)}")
        borrowed = Counter(pair.borrowed_baseline for pair in pairs if pair.borrowed_baseline)
        lines += [
            f"  {count} pairs are not in your baseline, and were compared with {name}."
            for name, count in borrowed.items()
        ]
    lines += _news(results) if lists_news else []
    broken = [pair for pair in results.pairs if pair.status == "harness-error"]
    lines += _capped([f"Harness error: {pair_title(pair)}: {pair.reason}" for pair in broken])
    if unreached := sum(pair.lacks == "time" for pair in results.pairs):
        lines.append(f"The time budget ran out with {unreached} pairs to go; --resume runs them.")
    if not results.complete:
        lines.append("The run is incomplete: not every pair has a result. --resume runs the rest.")
    if results.profile == "nightly":
        lines.append(seed_line(results.seed))
    return lines


def _news(results: Results) -> list[str]:
    """What fails the run comes first, so that no list of harmless changes can hide it."""
    changes = [change for pair in results.pairs for change in pair.changes]
    failing = [change for change in changes if change.fails]
    lists = [[f"Fails: {_headline(change)}" for change in failing]]
    for section in get_args(Section):
        harmless = (change for change in changes if change.section == section and not change.fails)
        lists.append([f"{section.capitalize()}: {_headline(change)}" for change in harmless])
    lists.append(
        [f"Not repeated: {pair_title(p)}: {what}" for p in results.pairs for what in p.intermittent]
    )
    faults = (f for pair in results.pairs for f in pair.findings if f.new and f.fault)
    counts = Counter(FAULTS[finding.fault] for finding in faults)
    lists.append([f"Of the new findings, {count}: {whose}" for whose, count in counts.items()])
    lines = [printable(line) for lines in lists for line in _capped(lines)]
    if first := min(failing, key=lambda change: not change.reproducer, default=None):
        lines += ["", "The first failure in full; the report has the others:", *_in_full(first)]
    return lines


def _capped(lines: list[str]) -> list[str]:
    extra = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + [f"  ... and {extra} more in the report"] * (extra > 0)
