"""All that the views of one API and of its pairs show."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from opdiff.answers.advice import Advice, advice_in, fix_snippet, why_unavailable, why_uncured
from opdiff.answers.standing import fix_of, gravest_first
from opdiff.catalogue.fix_library import source_of
from opdiff.language.translator import Translator
from opdiff.record.finding import Finding, Fix
from opdiff.record.measurement import Measurement
from opdiff.record.model import RAN, PairResult, SharedCause
from opdiff.report.bug_report import as_markdown
from opdiff.report.page.texts import both, worded

_CHUNKS = 64


def chunk_of(api: str) -> int:
    return zlib.crc32(api.rpartition(".")[2].strip("_").encode()) % _CHUNKS


def pair_chunks(columns: Sequence[Measurement]) -> dict[str, object]:
    """In each chunk: by API, then by the column's place."""
    chunks: dict[str, dict[str, dict[int, Any]]] = defaultdict(lambda: defaultdict(dict))
    newest = {column.target: column for column in columns}
    for place, column in enumerate(columns):
        cause_of = {member.finding: cause for cause in column.causes for member in cause.members}
        for api, pairs in column.by_api.items():
            advice = advice_in(column, api)
            shown = [_pair(pair, cause_of) for pair in pairs]
            # A vendor takes no report on a release that it has replaced.
            for pair, data in zip(pairs, shown, strict=True):
                data["report"] = (
                    _bug_report(column, pair) if newest[pair.target] is column else None
                )
            chunks[f"pairs-{chunk_of(api)}"][api][place] = {
                "advice": advice and _advice(advice),
                "lead": worded(advice.lead if advice else why_unavailable(column, api)),
                "pairs": shown,
            }
    return dict(chunks)


def _advice(advice: Advice) -> dict[str, Any]:
    plain = ("verdict", "target_api", "code", "basis", "entry", "source", "weights")
    return {name: getattr(advice, name) for name in plain} | {
        "onlyIf": [worded(condition) for condition in advice.only_if],
        "fromScratch": worded(advice.from_scratch or ""),
        "stillWrong": [worded(flaw.text) for flaw in advice.flaws],
    }


def _bug_report(column: Measurement, pair: PairResult) -> dict[str, Any] | None:
    """Of the gravest finding against a claim. The page has its reproducer, and puts that back."""
    ids = {id for claim in pair.claims if claim.verdict == "contradicted" for id in claim.findings}
    finding = next((f for f in gravest_first(pair.findings) if f.id in ids and f.reproducer), None)
    if finding is None:
        return None
    reports = (
        as_markdown(column, pair, finding, Translator(language)) for language in ("en", "zh")
    )
    parts = [report.split(finding.reproducer.rstrip(), 1) for report in reports]
    return {"id": finding.id, "parts": parts}


def _pair(pair: PairResult, cause_of: dict[str, SharedCause]) -> dict[str, Any]:
    return {
        "to": pair.target_api,
        "bare": pair.bare and pair.status in RAN,
        "reason": worded(pair.reason_text),
        "undocumented": pair.undocumented,
        "isOurs": pair.is_ours,
        "source": source_of(pair.target_api) if pair.is_in_library else "",
        "uncured": worded("" if pair.is_ours else why_uncured(pair)),
        "claims": [
            {
                "source": c.source,
                "claim": c.claim,
                "absent": c.absent,
                "verdict": c.verdict,
                "extent": c.extent,
                "leftOut": c.left_out,
                "because": worded(c.grounds or c.because),
            }
            for c in pair.claims
        ],
        "signatures": [pair.torch_signatures, pair.target_signatures],
        "call": pair.call,
        "renames": pair.renames,
        "weights": pair.weights,
        "recipe": _fix(pair.recipe, pair),
        "fix": _fix(fix_of(pair), pair),
        "compared": pair.compared,
        "gradients": pair.gradients_compared,
        "noGradient": pair.no_gradient,
        "policy": pair.policy,
        "computedOn": pair.computed_on,
        "dtypes": pair.dtypes,
        "limits": [worded(gap) for gap in pair.gaps],
        "unvaried": pair.unvaried,
        "notes": [(worded(note), count) for note, count in pair.notes.items()],
        "examples": [
            (e.title, [worded(text) for text in e.texts or e.differences]) for e in pair.examples
        ],
        "varies": pair.unsteady,
        "intermittent": [worded(what) for what in pair.flukes],
        "gone": [
            (c.kind, worded(c.condition or c.when), c.section)
            for c in pair.changes
            if c.side == "old"
        ],
        "findings": [_finding(f, cause_of.get(f.id)) for f in gravest_first(pair.findings)],
    }


def _fix(fix: Fix | None, pair: PairResult) -> dict[str, Any] | None:
    if fix is None:
        return None
    limits = [worded(flaw.text) for flaw in fix.flaws]
    return {
        "code": fix_snippet(fix, pair) or fix.code,
        "entry": fix.entry,
        "verified": fix.verified,
        "compared": fix.compared,
        "limits": limits,
        "weights": fix.weights,
    }


def _finding(finding: Finding, cause: SharedCause | None) -> dict[str, Any]:
    plain = (
        "id",
        "kind",
        "severity",
        "call",
        "expected",
        "actual",
        "reproducer",
        "versions",
        "fault",
        "slight",
        "marginal",
        "erratic",
        "reach",
        "models",
        "documented",
    )
    return {name: getattr(finding, name) for name in plain} | {
        "when": worded(finding.worded),
        "also": [worded(when) for when in finding.further],
        "unless": both(
            lambda t: t.exceptions(finding.exceptions) if t.language == "zh" else finding.unless
        ),
        "summary": worded(finding.summary_text),
        "isOrdinary": finding.is_ordinary,
        "fixedIn": finding.fixed_in,
        "mended": finding.fix is not None,
        "cause": cause and (cause.id, len(cause.members)),
        "why": worded(cause.why) if cause else "",
    }
