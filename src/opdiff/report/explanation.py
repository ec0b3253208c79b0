"""`opdiff explain`: the page's view of one API, for a terminal and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from opdiff.answers.advice import (
    LEADS,
    STANDINGS,
    Advice,
    advice_in,
    fix_of,
    gravest_first,
    standing_of,
)
from opdiff.language.translator import Translator
from opdiff.record.causes import why_of
from opdiff.record.finding import Finding
from opdiff.record.measurement import Measurement
from opdiff.record.model import RAN, PairResult
from opdiff.report.phrases import CLAIMS, EXTENTS, REACHES, VARIES, printable

_MOST_FINDINGS = 5
"""Of one pair, beyond the silent ones."""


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
    lines = [line for api in apis for column in columns for line in _answer(api, column, t, whole)]
    if any(pair.findings for column in columns for pair in column.pairs.values()):
        lines.append(t("--bug-report ID prints a finding with its outputs and its reproducer."))
    return "\n".join(map(printable, lines)).rstrip()


def _answer(api: str, column: Measurement, t: Translator, whole: bool) -> Iterator[str]:
    pairs = column.by_api.get(api, [])
    yield t("{api} on {name} ({device})", api=api, name=column.title, device=column.identity.device)
    if advice := advice_in(column, api):
        yield from _indented(_advice(advice, column.pairs[api, advice.target_api], t))
    elif any(pair.bare and pair.status in RAN for pair in pairs):
        yield "  " + t("For this version, no fixes or dtypes were stored.")
    elif pairs:
        yield "  " + t("No counterpart ran on this device, so opdiff can recommend none.")
    else:
        yield "  " + t("opdiff knows no counterpart, so nothing is known of it.")
    for pair in pairs:
        yield ""
        yield from _indented(_pair(pair, t, whole))
    yield ""


def _advice(advice: Advice, pair: PairResult, t: Translator) -> Iterator[str]:
    yield f"{t(LEADS[advice.basis])} {_counterpart(pair, t)}"
    yield from _indented(_indented(advice.code.split("\n")))
    if advice.basis in ("fix", "recipe"):
        yield t("The names are torch's parameters, and the last line is the result.")
    if advice.weights:
        note = t("(.T is transposed; several names split the first axis)")
        yield f"{t('Weights')}{t(': ')}{_arrows(advice.weights)} {note}"
    if advice.still_wrong:
        yield t("Even this can be silently wrong:")
        yield from _indented([f"- {t(flaw.text)}" for flaw in advice.flaws])


def _pair(pair: PairResult, t: Translator, whole: bool) -> Iterator[str]:
    yield f"{_counterpart(pair, t)}{t(': ')}{t(STANDINGS[standing_of(pair)])}"
    yield from _indented(_facts(pair, t))
    findings = gravest_first(pair.findings)
    most = sum(finding.severity == "silent" for finding in findings) + _MOST_FINDINGS
    for finding in findings if whole else findings[:most]:
        yield from _indented(_finding(finding, why_of(pair, finding), t))
    if not whole and len(findings) > most:
        yield "  " + t("{count} more; --all lists them.", count=len(findings) - most)
    if whole and (fix := fix_of(pair)):
        yield from _indented([t("The fix") + t(": "), *_indented(fix.code.split("\n"))])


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
    if pair.undocumented:
        yield t("No table lists this pair, so no vendor promises that the two agree.")
    for claim in pair.claims:
        extent = f" ({t(EXTENTS[claim.extent])})" if claim.extent else ""
        yield f"{claim.source}{t(': ')}{t(CLAIMS[claim.claim])} -> {t(claim.verdict)}{extent}"
        if claim.left_out:
            yield "  " + t("Its page does not tell of {names}.", names=", ".join(claim.left_out))
    if pair.renames:
        yield f"{t('Renames')}{t(': ')}{_arrows(pair.renames)}"
    if lacking := [dtype for dtype, has_kernel in pair.dtypes.items() if not has_kernel]:
        yield f"{t('no kernel')}{t(': ')}{', '.join(lacking)}"
    for gap in pair.gaps:
        yield f"{t('No kernel when')}{t(': ')}{t(gap)}"


def _finding(finding: Finding, why: str, t: Translator) -> Iterator[str]:
    marks = [finding.id, *[t("has a fix")] * bool(finding.fix)]
    if finding.reach:
        marks.append(t(REACHES[finding.reach], count=len(finding.models)))
    if finding.documented:
        marks.append(t("documented"))
    marks += [t("fixed in {version}", version=finding.fixed_in)] * bool(finding.fixed_in)
    condition = f"{t(finding.kind)}{t(': ')}{t(finding.worded)}"
    yield f"[{t(finding.severity)}] {condition} ({', '.join(marks)})"
    yield f"    {t(finding.summary_text)}"
    if why:
        yield f"    {t(why)}"


def _counterpart(pair: PairResult, t: Translator) -> str:
    return pair.target_api or t("opdiff's recipe")


def _arrows(names: dict[str, str]) -> str:
    return ", ".join(f"{old} -> {new}" for old, new in names.items())


def _indented(lines: Iterator[str] | Sequence[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
