"""Results for a terminal."""

from collections import Counter

from opdiff.record import gate
from opdiff.record.model import OUT_OF_TIME, BaselineUsed, Finding, Gone, PairResult, Results
from opdiff.report.phrases import FAULTS

_MOST_LISTED = 20


def pair_title(pair: PairResult) -> str:
    return f"{pair.torch_api} -> {pair.target_api or f'{pair.target} (composed)'}"


def describe_finding(finding: Finding) -> str:
    fault = f" [{FAULTS[finding.fault].partition(':')[0]}]" if finding.fault else ""
    return f"{finding.kind} ({finding.severity}): {finding.when}{fault}"


def seed_line(seed: int) -> str:
    return f"Seed {seed}. To get the same inputs again, add --seed {seed}."


def describe_news(pair: PairResult) -> str:
    """What is new in a pair, with all that is needed to see it again."""
    blocks = [f"{pair_title(pair)} is now {pair.status}: {pair.reason}"] * gate.stopped_running(
        pair
    )
    blocks += [
        f"New in {pair_title(pair)}: {describe_finding(finding)}\n{finding.summary}\n\n"
        f"{finding.reproducer}"
        for finding in pair.findings
        if finding.new
    ]
    return "\n".join(blocks)


def summary_lines(results: Results, lists_news: bool = True) -> list[str]:
    lines = []
    for target, baseline in results.baselines.items():
        environment = results.environments[target]
        pairs = [pair for pair in results.pairs if pair.target == target]
        findings = [finding for pair in pairs if pair.target_api for finding in pair.findings]
        verdicts = Counter(claim.verdict for pair in pairs for claim in pair.claims).most_common()
        statuses = Counter(pair.status for pair in pairs).most_common()
        lines += [
            f"{target} {environment.version} on {environment.device}"
            + f", {environment.mode}" * (environment.mode != "eager")
            + f": {len(pairs)} pairs"
            + "".join(f", {count} {status}" for status, count in statuses),
            f"  {sum(pair.compared for pair in pairs):,} samples compared; "
            f"{len(findings)} findings, {sum(f.severity == 'silent' for f in findings)} silent, "
            f"{sum(f.new for f in findings)} new{_excused(pairs, baseline)}",
        ]
        if results.profile == "nightly":
            explored = sum(finding.explored and finding.new for finding in findings)
            lines.append(f"  Hypothesis found {explored} of the new ones, beyond the plan")
        if places := sum((Counter(pair.computed_on) for pair in pairs), Counter[str]()):
            lines.append(f"  computed on: {', '.join(f'{p} {n:,}' for p, n in places.items())}")
        if verdicts:
            lines.append(f"  claims: {', '.join(f'{n} {verdict}' for verdict, n in verdicts)}")
        if baseline is None or not baseline.exact:
            against = f"compared with {baseline.name}" if baseline else "none to compare with"
            lines.append(
                f"  No baseline for this environment ({against}), so nothing fails. "
                "`opdiff accept` makes this run its baseline."
            )
        elif not baseline.same_processor:
            lines.append("  The baseline is from another kind of processor, so less can fail.")
        borrowed = Counter(pair.borrowed_baseline for pair in pairs if pair.borrowed_baseline)
        lines += [
            f"  {count} pairs are not in the baseline, and were compared with {name}."
            for name, count in borrowed.items()
        ]
    lines += _news(results) if lists_news else []
    broken = [pair for pair in results.pairs if pair.status == "harness-error"]
    lines += _capped([f"Harness error: {pair_title(pair)}: {pair.reason}" for pair in broken])
    if unreached := sum(pair.reason == OUT_OF_TIME for pair in results.pairs):
        lines.append(f"The time budget ran out with {unreached} pairs to go; --resume runs them.")
    if not results.complete:
        lines.append("The run is incomplete: not every pair has a result. --resume runs the rest.")
    if results.profile == "nightly":
        lines.append(seed_line(results.seed))
    return lines


def _excused(pairs: list[PairResult], baseline: BaselineUsed | None) -> str:
    new = [(f, pair) for pair in pairs if pair.target_api for f in pair.findings if f.new]
    count = sum(bool(gate.excuse(finding, pair, baseline)) for finding, pair in new)
    return f", of which {count} cannot fail the run" if count else ""


def _news(results: Results) -> list[str]:
    """What fails the run comes first, so that no list of harmless changes can hide it."""
    titled = [(pair_title(pair), pair) for pair in results.pairs]
    new = [
        (f"{t}: {describe_finding(f)}", gate.excuse(f, p, results.baselines[p.target]))
        for t, p in titled
        for f in p.findings
        if f.new
    ]
    new.sort(key=lambda item: item[1] == gate.SHIFTS)
    lists = (
        [f"New: {text}" for text, excuse in new if not excuse],
        [f"Now {p.status}: {t}" for t, p in titled if gate.stopped_running(p)],
        [f"Fails nothing, since {excuse}: {text}" for text, excuse in new if excuse],
        [f"{_fate(g)}: {t}: {g.kind}: {g.when}" for t, p in titled for g in p.gone],
        [f"Intermittent: {t}: {what}" for t, p in titled for what in p.intermittent],
    )
    return [line for lines in lists for line in _capped(lines)]


def _fate(gone: Gone) -> str:
    if gone.agrees:
        return "Gone"
    return f"Now gives {gone.now}" if gone.now else "Could not be checked"


def _capped(lines: list[str]) -> list[str]:
    extra = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + [f"  ... and {extra} more in the report"] * (extra > 0)
