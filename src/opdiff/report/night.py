"""A night's summary, as Markdown."""

from collections import Counter
from collections.abc import Iterator

from opdiff.record.compare import Changes
from opdiff.record.finding import Finding
from opdiff.record.model import RAN, PairResult, Results
from opdiff.report.changes import as_markdown
from opdiff.report.markdown import escaped, fenced, table
from opdiff.report.phrases import FAULTS
from opdiff.report.text import pair_title

UNDER_WAY = "**This night did not come to its end.** The next one takes up what it had finished."
NO_EARLIER_NIGHT = "There is no earlier night to compare with."
NO_TIME = "The night had no time left for this."
_WHOSE = ("device", "api", "unknown")


def not_done(error: Exception) -> str:
    return f"**This could not be done:** {escaped(str(error))}"


def outcome(results: Results, accepting: str) -> str:
    """`accepting` is the command that makes the run the baseline."""
    blocks = ["\n".join(f"- {escaped(line)}" for line in _totals(results))]
    if not results.is_finished:
        left = sum(pair.lacks == "time" for pair in results.pairs)
        how = (
            f"The time ran out with {left:,} pairs to go" if results.complete else "It was stopped"
        )
        blocks.append(f"**{how}.** The next night takes up the rest.")
    blocks += harness_errors(results)
    known: list[PairResult] = []
    for target, baseline in results.baselines.items():
        pairs = [pair for pair in results.pairs if pair.target == target]
        device = results.environments[target].device
        if baseline and not baseline.exact and device != "cpu":
            blocks += [f"# {target} on {device}, against {escaped(baseline.name)}", *_first(pairs)]
        else:
            known += pairs
    if changes := [change for pair in known for change in pair.changes]:
        blocks += ["# Against the baseline", as_markdown(Changes.of(changes))]
    is_exact = all(baseline and baseline.exact for baseline in results.baselines.values())
    if not is_exact or any(pair.fails for pair in results.pairs):
        blocks.append("Once you have read what differs, this makes the run the baseline:")
        blocks.append("\n".join(fenced(accepting, "sh")))
    return "\n\n".join(blocks)


def harness_errors(results: Results) -> list[str]:
    rows = [(pair_title(p), p.reason) for p in results.pairs if p.status == "harness-error"]
    lead = f"**opdiff itself failed on {len(rows):,} pair(s).** The others stand."
    return [lead, "\n".join(table(("Pair", "Error"), rows))] if rows else []


def _totals(results: Results) -> Iterator[str]:
    for target in results.baselines:
        pairs = [pair for pair in results.pairs if pair.target == target]
        own = results.environments[target]
        done, failing = sum(p.has_outcome for p in pairs), sum(p.fails for p in pairs)
        yield f"{target} {own.version} on {own.device}: {done:,} pairs done, {failing:,} fail"


def _first(pairs: list[PairResult]) -> Iterator[str]:
    """On a card without a baseline nearly every pair changes, so changes are summed up."""
    gone = [p for p in pairs if p.status == "unsupported" and p.baseline_status in RAN]
    came = sum(p.status in RAN and p.baseline_status == "unsupported" for p in pairs)
    yield f"{len(gone):,} pairs have no kernel here, and {came:,} have one only here."
    tables = (pair.dtypes for pair in pairs if pair.status in RAN)
    if lacking := Counter(dtype for dtypes in tables for dtype in dtypes if not dtypes[dtype]):
        counts = ", ".join(f"{dtype} in {count:,}" for dtype, count in lacking.most_common())
        yield f"The pairs that run lack {escaped(counts)}."
    for whose in _WHOSE:
        news = ((p, [f for f in p.findings if f.new and f.fault == whose]) for p in pairs)
        if rows := [(pair_title(p), str(len(own)), _told(own)) for p, own in news if own]:
            yield f"## New in {len(rows):,} pair(s), {FAULTS[whose]}"
            yield "\n".join(table(("Pair", "Findings", "The gravest"), rows))


def _told(findings: list[Finding]) -> str:
    first = min(findings, key=lambda finding: finding.severity != "silent")
    return f"{first.kind} ({first.severity}): {first.when}"
