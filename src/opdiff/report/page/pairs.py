"""All that the views of one API and of its pairs show."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from opdiff.answers.advice import Advice, advice_in, fix_of, gravest_first
from opdiff.answers.measurement import Measurement
from opdiff.catalogue.claims import TABLES
from opdiff.record.model import Finding, Fix, PairResult, SharedCause
from opdiff.report.page.texts import both, measured

_CHUNKS = 64
_URLS = {table.title: table.url for table in TABLES.values()}


def chunk_of(api: str) -> int:
    return zlib.crc32(api.rpartition(".")[2].strip("_").encode()) % _CHUNKS


def pair_chunks(columns: Sequence[Measurement]) -> dict[str, object]:
    """In each chunk: by API, then by the column's place."""
    chunks: dict[str, dict[str, dict[int, Any]]] = defaultdict(lambda: defaultdict(dict))
    for place, column in enumerate(columns):
        cause_of = {member.finding: cause for cause in column.causes for member in cause.members}
        for api, pairs in column.by_api.items():
            chunks[f"pairs-{chunk_of(api)}"][api][place] = {
                "advice": _advice(advice_in(column, api)),
                "pairs": [_pair(pair, column.is_bare(pair), cause_of) for pair in pairs],
            }
    return dict(chunks)


def _advice(advice: Advice | None) -> dict[str, Any] | None:
    if advice is None:
        return None
    fields = msgspec.structs.asdict(advice)
    return {"stillWrong": [measured(when) for when in fields.pop("still_wrong")], **fields}


def _pair(pair: PairResult, is_bare: bool, cause_of: dict[str, SharedCause]) -> dict[str, Any]:
    return {
        "to": pair.target_api,
        "bare": is_bare,
        "reason": measured(pair.reason),
        "undocumented": pair.undocumented,
        "claims": [
            {
                "source": c.source,
                "url": _URLS.get(c.source),
                "claim": c.claim,
                "absent": c.absent,
                "verdict": c.verdict,
                "because": measured(c.because),
            }
            for c in pair.claims
        ],
        "signatures": [pair.torch_signatures, pair.target_signatures],
        "call": pair.call,
        "renames": pair.renames,
        "weights": pair.weights,
        "recipe": _fix(pair.recipe),
        "fix": _fix(fix_of(pair)),
        "compared": pair.compared,
        "gradients": pair.gradients_compared,
        "noGradient": pair.no_gradient,
        "policy": pair.policy,
        "computedOn": pair.computed_on,
        "dtypes": pair.dtypes,
        "limits": [measured(limit) for limit in pair.limits],
        "unvaried": pair.unvaried,
        "notes": [(measured(note), count) for note, count in pair.notes.items()],
        "examples": [(e.title, [measured(text) for text in e.differences]) for e in pair.examples],
        "varies": pair.has_varied,
        "intermittent": [measured(what) for what in pair.intermittent],
        "gone": [(g.kind, measured(g.when), g.agrees, bool(g.now)) for g in pair.gone],
        "findings": [_finding(f, cause_of.get(f.id)) for f in gravest_first(pair.findings)],
    }


def _fix(fix: Fix | None) -> dict[str, Any] | None:
    if fix is None:
        return None
    limits = [measured(limit) for limit in fix.limits]
    return {
        "code": fix.code,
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
    )
    return {name: getattr(finding, name) for name in plain} | {
        "when": measured(finding.when),
        "also": [measured(when) for when in finding.also],
        "unless": measured(finding.unless),
        "summary": both(lambda t: t.summary(finding)),
        "fixedIn": finding.fixed_in,
        "mended": finding.fix is not None,
        "cause": cause and (cause.id, len(cause.members)),
    }
