"""The result of `opdiff trace`, for a terminal."""

from collections.abc import Iterator, Mapping

from opdiff.answers.rewriting import ALIAS, import_for
from opdiff.language.translator import english
from opdiff.record.finding import GRAVEST_FIRST, Finding
from opdiff.record.model import RAN, Results, TracedLine, TracedOutcome
from opdiff.report.phrases import SCRIPT_FAILED, printable

OutcomeKey = tuple[str, int, str, str]
"""File, line, torch API and target."""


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


def coverage_of(results: Results) -> tuple[int, int, int]:
    """Places: those checked in full, those checked in part, and all."""
    lines = results.trace.lines if results.trace else []
    ran = [line for line in lines if any(outcome.status in RAN for outcome in line.outcomes)]
    whole = sum(not doubts_about(line) for line in ran)
    return whole, len(ran) - whole, len(lines)


def key_of(line: TracedLine, outcome: TracedOutcome) -> OutcomeKey:
    return line.file, line.line, line.torch_api, outcome.target


def as_text(
    results: Results, sources: Mapping[tuple[str, int], str], calls: Mapping[OutcomeKey, str]
) -> str:
    lines = findings_by_line(results)
    diverging = [
        part
        for line, found in lines
        if found
        for part in _diverging(line, sources[line.file, line.line], found, calls)
    ]
    chosen = {
        f"  {line.torch_api} -> {outcome.target_api}"
        for line, _ in lines
        for outcome in line.outcomes
        if outcome.counterparts > 1 and outcome.status in RAN and outcome.target_api
    }
    doubts = [
        f"  {line.file}:{line.line}: {line.torch_api}: {doubt}"
        for line, _ in lines
        for doubt in doubts_about(line)
    ]
    blocks = [[_coverage(results, sum(bool(found) for _, found in lines))], diverging]
    if results.trace and results.trace.status:
        blocks[0].insert(0, english(SCRIPT_FAILED, status=results.trace.status))
    if respelt := [
        f"  {line.file}:{line.line}: write {calls[key_of(line, outcome)]}"
        for line, _ in lines
        for outcome in line.outcomes
        if outcome.write and not outcome.findings
    ]:
        blocks.append(["Only a name or an argument changes:", *respelt])
    written = (outcome for line, _ in lines for outcome in line.outcomes)
    if targets := sorted({o.target for o in written if o.write.startswith(f"{ALIAS}.")}):
        blocks.append([f"For the calls above: {import_for(target)}" for target in targets])
    if chosen:
        blocks.append(["Of several counterparts, the verdicts hold for these:", *sorted(chosen)])
    if doubts:
        blocks.append(["Not known to be safe:", *doubts])
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def _coverage(results: Results, diverging: int) -> str:
    whole, partly, places = coverage_of(results)
    if not any(pair.compared for pair in results.pairs):
        return f"Nothing was checked: no call at any of the {places:,} places could be replayed."
    rest = f", and {partly:,} more in part" if partly else ""
    return f"Checked {whole:,} of {places:,} places{rest}: {diverging:,} diverge."


def _diverging(
    line: TracedLine, source: str, found: dict[str, Finding], calls: Mapping[OutcomeKey, str]
) -> Iterator[str]:
    yield f"{line.file}:{line.line}: {line.torch_api}: {source}"
    for outcome in line.outcomes:
        name = outcome.target_api or f"opdiff's recipe for {outcome.target}"
        if outcome.status == "agrees":
            yield f"    {name} agrees"
        for finding in (found[id] for id in outcome.findings):
            yield f"    {name}: {finding.kind} ({finding.severity}): {finding.summary}"
        fix = next((found[id].fix for id in outcome.findings if found[id].fix), None)
        if fix and outcome.write:
            yield f"        write {calls[key_of(line, outcome)]}, which agrees here"
        elif fix:
            code = "in the report" if "\n" in fix.code else fix.code
            yield f"        fix, which agrees here: {code}"
