"""The result of `opdiff trace`, for a terminal."""

from collections.abc import Iterator

from opdiff.report.phrases import printable
from opdiff.results.gate import RAN
from opdiff.results.model import GRAVEST_FIRST, Finding, Results, TracedLine


def findings_by_line(results: Results) -> list[tuple[TracedLine, dict[str, Finding]]]:
    """Each line with its findings by id, the gravest lines first."""
    every = {finding.id: finding for pair in results.pairs for finding in pair.findings}
    lines = [
        (
            line,
            {id: every[id] for outcome in line.outcomes for id in outcome.findings if id in every},
        )
        for line in (results.trace.lines if results.trace else [])
    ]

    def gravity(item: tuple[TracedLine, dict[str, Finding]]) -> int:
        ranks = (GRAVEST_FIRST.index(finding.severity) for finding in item[1].values())
        return min(ranks, default=len(GRAVEST_FIRST) + (not doubts_about(item[0])))

    return sorted(lines, key=gravity)


def doubts_about(line: TracedLine) -> list[str]:
    """Why the lack of a finding does not make the line safe."""
    ran = {outcome.target for outcome in line.outcomes if outcome.status in RAN}
    return line.not_replayed + [
        f"{outcome.target_api}: {outcome.reason}"
        for outcome in line.outcomes
        if outcome.reason and (outcome.status in RAN or outcome.target not in ran)
    ]


def as_text(results: Results) -> str:
    lines = findings_by_line(results)
    text = [part for line, found in lines if found for part in _diverging(line, found)]
    doubted = [(line, doubt) for line, _ in lines for doubt in doubts_about(line)]
    text += ["", "Not known to be safe:"] * bool(doubted)
    text += [f"  {line.file}:{line.line}: {line.torch_api}: {doubt}" for line, doubt in doubted]
    calls, replayed = (
        sum(getattr(line, key) for line, _ in lines) for key in ("calls", "replayed")
    )
    diverging = sum(bool(found) for _, found in lines)
    text += [
        "",
        f"{calls:,} calls at {len(lines):,} places; {replayed:,} distinct ones replayed; "
        f"{diverging} places diverge.",
    ]
    return "\n".join(map(printable, text)).lstrip("\n")


def _diverging(line: TracedLine, found: dict[str, Finding]) -> Iterator[str]:
    yield f"{line.file}:{line.line}: {line.torch_api}: {line.source}"
    for outcome in line.outcomes:
        name = outcome.target_api or f"opdiff's recipe for {outcome.target}"
        if outcome.status == "agrees":
            yield f"    {name} agrees"
        for finding in (found[id] for id in outcome.findings):
            yield f"    {name}: {finding.kind} ({finding.severity}): {finding.summary}"
        fix = next((found[id].fix for id in outcome.findings if found[id].fix), None)
        if fix:
            code = "in the report" if "\n" in fix.code else fix.code
            yield f"        fix, which agrees here: {code}"
