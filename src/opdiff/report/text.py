"""Results for a terminal."""

from collections import Counter

from opdiff.report.phrases import FAULTS
from opdiff.results import gate
from opdiff.results.model import OUT_OF_TIME, Finding, PairResult, Results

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
            f"{sum(f.new for f in findings)} new",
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
    titled = [(pair_title(pair), pair) for pair in results.pairs]
    lines += _news(titled) if lists_news else []
    lines += _capped(
        [f"Harness error: {t}: {p.reason}" for t, p in titled if p.status == "harness-error"]
    )
    if unreached := sum(pair.reason == OUT_OF_TIME for pair in results.pairs):
        lines.append(f"The time budget ran out with {unreached} pairs to go; --resume runs them.")
    if not results.complete:
        lines.append("The run is incomplete: not every pair has a result. --resume runs the rest.")
    if results.profile == "nightly":
        lines.append(seed_line(results.seed))
    return lines


def _news(titled: list[tuple[str, PairResult]]) -> list[str]:
    lines = _capped(
        [f"New: {t}: {describe_finding(f)}" for t, p in titled for f in p.findings if f.new]
    )
    lines += _capped([f"Now {p.status}: {t}" for t, p in titled if gate.stopped_running(p)])
    lines += _capped(
        [
            f"{'Gone' if gone.agrees else 'Could not be checked'}: {t}: {gone.kind}: {gone.when}"
            for t, p in titled
            for gone in p.gone
        ]
    )
    lines += _capped([f"Intermittent: {t}: {what}" for t, p in titled for what in p.intermittent])
    return lines


def _capped(lines: list[str]) -> list[str]:
    extra = len(lines) - _MOST_LISTED
    return lines[:_MOST_LISTED] + [f"  ... and {extra} more in the report"] * (extra > 0)
