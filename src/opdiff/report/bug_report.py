"""A finding as Markdown, to file with the vendor."""

from collections.abc import Iterator, Sequence

from opdiff.answers.advice import fix_snippet
from opdiff.errors import OpdiffError
from opdiff.language.translator import Translator
from opdiff.record.finding import Finding
from opdiff.record.measurement import Measurement
from opdiff.record.model import PairResult
from opdiff.report.markdown import escaped, fenced
from opdiff.report.phrases import CLAIMS, VARIES


def bug_report(id: str, columns: Sequence[Measurement], t: Translator) -> str:
    """From the newest of the columns that have the finding."""
    found = [
        (column, pair, finding)
        for column in columns
        for pair in column.pairs.values()
        for finding in pair.findings
        if finding.id == id.removeprefix("#")
    ]
    if not found:
        raise OpdiffError(f"this API has no finding {id}; `opdiff explain API --all` lists its ids")
    column, pair, finding = found[-1]
    if pair.is_ours:
        raise OpdiffError(f"{id} is a limit of opdiff's own code, so it is no bug of the vendor's")
    if not finding.reproducer:
        raise OpdiffError(
            f"no reproducer is stored for {id} on {column.title}; run `opdiff run --api "
            f"{pair.torch_api}` on that version, and then `opdiff accept`"
        )
    return as_markdown(column, pair, finding, t)


def as_markdown(column: Measurement, pair: PairResult, finding: Finding, t: Translator) -> str:
    return "\n".join(_lines(column, pair, finding, t))


def _lines(column: Measurement, pair: PairResult, finding: Finding, t: Translator) -> Iterator[str]:
    identity, colon = column.identity, t(": ")
    title = t("{to} differs from {api}", to=pair.target_api, api=pair.torch_api)
    yield f"# {escaped(f'{title}{colon}{t(finding.worded)}')}"
    yield from ("", escaped(f"{t(finding.kind)}{colon}{t(finding.summary_text)}"), "")
    build = f" ({column.commit})" * bool(column.commit)
    facts = [
        f"{column.title}{build}, {identity.device}, {identity.architecture}",
        f"torch {identity.reference}, cpu",
    ]
    yield from (f"## {t('Environment')}", "", *_listed([*facts, *_history(finding, t)]), "")
    yield from (f"## {t('Reproducer')}", "", *fenced(finding.reproducer, "python"), "")
    if pair.unsteady:
        yield from (t(VARIES), "")
    yield from (f"## {t('Expected, as torch gives')}", "", *fenced(finding.expected), "")
    yield from (f"## {t('Actual')}", "", *fenced(finding.actual), "")
    yield from (
        f"## {t('What the vendor says')}",
        "",
        *_listed(list(_claims(pair, finding, t))),
        "",
    )
    if finding.fix:
        code = fix_snippet(finding.fix, pair) or finding.fix.code
        yield from (f"## {t('Workaround')}", "", *fenced(code, "python"), "")
    yield t("Found by opdiff, as finding {id}.", id=escaped(finding.id))


def _history(finding: Finding, t: Translator) -> Iterator[str]:
    if finding.versions:
        yield t("Seen in {versions}.", versions=", ".join(finding.versions))
    if finding.fixed_in:
        yield t("fixed in {version}", version=finding.fixed_in)
    if finding.erratic:
        yield t("It varies from run to run.")
    if finding.marginal:
        yield t("It is barely beyond rounding.")


def _claims(pair: PairResult, finding: Finding, t: Translator) -> Iterator[str]:
    """The reporter must know where the vendor promised nothing."""
    if not pair.claims:
        yield t("No table lists this pair, so no vendor promises that the two agree.")
    for claim in pair.claims:
        is_against = claim.verdict == "contradicted" and finding.id in claim.findings
        bearing = (
            t("This finding contradicts it.")
            if is_against
            else t("This finding does not contradict it.")
        )
        yield f"{t(claim.source)}{t(': ')}{t(CLAIMS[claim.claim])}{t('. ')}{bearing}"


def _listed(items: Sequence[str]) -> list[str]:
    return [f"- {escaped(item)}" for item in items]
