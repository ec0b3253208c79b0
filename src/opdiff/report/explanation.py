"""`opdiff explain`: the page's view of one API, for a terminal and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from opdiff.answers.advice import Advice, advice_in, fix_snippet, why_unavailable, why_uncured
from opdiff.answers.standing import STANDINGS, fix_of, gravest_first, standing_of
from opdiff.language.translator import Translator
from opdiff.record.causes import why_of
from opdiff.record.finding import Finding
from opdiff.record.measurement import FRAMEWORKS, Measurement
from opdiff.record.model import PairResult
from opdiff.report.phrases import CLAIMS, EXTENTS, OURS, REACHES, VARIES, printable


def as_data(apis: Sequence[str], columns: Sequence[Measurement]) -> dict[str, Any]:
    answers = [
        {
            "torch_api": api,
            "target": column.target,
            "version": column.identity.version,
            "device": column.identity.device,
            "advice": advice_in(column, api),
            "pairs": column.by_api.get(api, []),
        }
        for api in apis
        for column in columns
    ]
    return {"answers": answers}


def as_text(apis: Sequence[str], columns: Sequence[Measurement], t: Translator, whole: bool) -> str:
    lines = [line for api in apis for line in _answer(api, columns, t, whole)]
    if any(pair.findings for column in columns for pair in column.pairs.values()):
        lines.append(t("--bug-report ID prints a finding with its outputs and its reproducer."))
    return "\n".join(map(printable, lines)).rstrip()


def _answer(api: str, columns: Sequence[Measurement], t: Translator, whole: bool) -> Iterator[str]:
    """The verdict and the code for each target come first, and their grounds after."""
    advised = [(column, advice_in(column, api)) for column in columns]
    for column, advice in advised:
        yield t(
            "{api} on {name} ({device})", api=api, name=column.title, device=column.identity.device
        )
        yield from _indented(_advice(advice, t) if advice else [t(why_unavailable(column, api))])
        yield ""
    for column, advice in advised:
        if advice and advice.source:
            yield t("The source of {name}", name=advice.entry) + t(": ").rstrip()
            yield from (*_indented(advice.source.split("\n")), "")
        for pair in column.by_api.get(api, []):
            yield from (*_pair(pair, t, whole), "")


def _advice(advice: Advice, t: Translator) -> Iterator[str]:
    yield t(advice.lead)
    yield from (f"  - {t(condition)}" for condition in advice.only_if)
    if advice.only_if and advice.basis == "fix":
        yield t("Then write:")
    yield from _indented(_indented(advice.code.splitlines()))
    if advice.flaws:
        yield t("Even this can be silently wrong:")
        yield from _indented([f"- {t(flaw.text)}" for flaw in advice.flaws])
    if advice.weights:
        note = t("(.T is transposed; several names split the first axis)")
        yield f"{t('Weights')}{t(': ')}{_arrows(advice.weights)} {note}"
    if advice.from_scratch:
        yield t(advice.from_scratch)


def _pair(pair: PairResult, t: Translator, whole: bool) -> Iterator[str]:
    yield f"{_counterpart(pair, t)}{t(': ')}{t(STANDINGS[standing_of(pair)])}"
    yield from _indented(_facts(pair, t))
    findings = gravest_first(pair.findings)
    shown = findings if whole else [finding for finding in findings if finding.is_ordinary]
    for finding in shown:
        yield from _indented(_finding(finding, pair, t))
    if rest := len(findings) - len(shown):
        yield "  " + t("Corner cases: {count}. --all lists them.", count=rest)
    if whole and (fix := fix_of(pair)):
        code = fix_snippet(fix, pair) or fix.code
        yield from _indented([t("The fix") + t(": "), *_indented(code.split("\n"))])


def _facts(pair: PairResult, t: Translator) -> Iterator[str]:
    if pair.reason:
        yield t(pair.reason_text)
    if pair.compared:
        yield t(
            "{count} samples compared, {gradients} with gradients.",
            count=pair.compared,
            gradients=pair.gradients_compared,
        )
    if pair.findings and pair.unsteady:
        yield t(VARIES)
    if pair.is_in_library:
        yield t(OURS)
    elif pair.undocumented:
        yield t("No table lists this pair, so no vendor promises that the two agree.")
    for claim in pair.claims:
        extent = f" ({t(EXTENTS[claim.extent])})" if claim.extent else ""
        yield f"{t(claim.source)}{t(': ')}{t(CLAIMS[claim.claim])} -> {t(claim.verdict)}{extent}"
        if claim.left_out:
            yield "  " + t("Its page does not tell of {names}.", names=", ".join(claim.left_out))
    if pair.renames:
        yield f"{t('Renames')}{t(': ')}{_arrows(pair.renames)}"
    if lacking := [dtype for dtype, has_kernel in pair.dtypes.items() if not has_kernel]:
        yield f"{t('no kernel')}{t(': ')}{', '.join(lacking)}"
    for gap in pair.gaps:
        yield f"{t('No kernel when')}{t(': ')}{t(gap)}"


def _finding(finding: Finding, pair: PairResult, t: Translator) -> Iterator[str]:
    marks = [finding.id, *[t("has a fix")] * bool(finding.fix)]
    if finding.reach:
        marks.append(t(REACHES[finding.reach], count=len(finding.models)))
    if finding.documented:
        marks.append(t("documented"))
    marks += [t("fixed in {version}", version=finding.fixed_in)] * bool(finding.fixed_in)
    condition = f"{t(finding.kind)}{t(': ')}{t(finding.worded)}"
    yield f"[{t(finding.severity)}] {condition} ({', '.join(marks)})"
    yield f"    {t(finding.summary_text)}"
    if why := why_of(pair, finding):
        yield f"    {t(why)}"
    if finding.severity == "silent" and not finding.fix and (why := why_uncured(pair)):
        yield f"    {t('The library has no cure')}{t(': ')}{t(why)}"


def _counterpart(pair: PairResult, t: Translator) -> str:
    return pair.target_api or t("opdiff's recipe for {name}", name=FRAMEWORKS[pair.target])


def _arrows(names: dict[str, str]) -> str:
    return ", ".join(f"{old} -> {new}" for old, new in names.items())


def _indented(lines: Iterator[str] | Sequence[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
