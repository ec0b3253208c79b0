"""Says of each row whether measurement supports it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal

from msgspec import Struct

from opdiff.answers.claims import Evidence, weigh
from opdiff.answers.existence import exists
from opdiff.answers.standing import gravest_first, standing_of
from opdiff.catalogue.claims import Claim
from opdiff.catalogue.model import Pair
from opdiff.catalogue.pairs import all_pairs
from opdiff.language.translator import english
from opdiff.record.finding import Finding
from opdiff.record.measurement import Measurement
from opdiff.record.model import RAN, PairResult
from opdiff.tools.audit.notes import PROMISES, claim_of, denies_counterpart
from opdiff.tools.audit.table import TableRow, Unreadable

RowVerdict = Literal["supported", "contradicted", "uncovered"]
_Judged = tuple[RowVerdict, str, list[Finding]]


class Cited(Struct):
    id: str
    kind: str
    severity: str
    when: str


class AuditedRow(Struct):
    line: int
    torch_api: str
    target: str
    target_api: str
    claim: str
    """Empty if the note was not understood."""
    verdict: RowVerdict
    reason: str
    nonexistent: list[str]
    findings: list[Cited]
    sheet: str = ""


class Audit(Struct):
    measured: dict[str, str]
    rows: list[AuditedRow]
    unreadable: list[Unreadable]

    @property
    def fails(self) -> bool:
        return bool(self.unreadable) or any(
            r.verdict == "contradicted" or r.nonexistent for r in self.rows
        )


def audit(table: Sequence[TableRow | Unreadable], columns: Mapping[str, Measurement]) -> Audit:
    """`columns` are by target, and the rows have theirs."""
    rows = [_audited(row, columns[row.target]) for row in table if isinstance(row, TableRow)]
    measured = {target: english(column.identity.versions) for target, column in columns.items()}
    return Audit(measured, rows, [row for row in table if isinstance(row, Unreadable)])


def _audited(row: TableRow, column: Measurement) -> AuditedRow:
    pair = column.pairs.get((row.torch_api, row.target_api))
    claim = _claim(row)
    nonexistent = _nonexistent(row, column, pair)
    judged: _Judged
    if row.target_api in nonexistent:
        reason = (
            pair.reason if pair and pair.status == "missing" else f"{row.target_api} does not exist"
        )
        judged = "contradicted", f"{reason}.", []
    elif nonexistent:
        judged = (
            "uncovered",
            f"{row.torch_api} does not exist in torch {column.identity.reference}.",
            [],
        )
    elif not row.target_api and claim is None:
        judged = "uncovered", "The row names no counterpart, but speaks of one.", []
    elif not row.target_api:
        judged = _no_counterpart(row, column)
    elif pair is None:
        judged = "uncovered", "opdiff has not run this pair.", []
    elif pair.status not in RAN:
        judged = "uncovered", f"The pair is {pair.status}. {pair.reason}".strip(), []
    elif claim is None:
        judged = "uncovered", f"Its note is not understood. The pair {pair.status}.", []
    else:
        judged = _measured(claim, pair, column)
    verdict, reason, findings = judged
    cited = [Cited(f.id, f.kind, f.severity, f.when) for f in gravest_first(findings)]
    return AuditedRow(
        row.line,
        row.torch_api,
        row.target,
        row.target_api,
        claim.claim if claim else "",
        verdict,
        reason,
        nonexistent,
        cited,
        row.sheet,
    )


def _claim(row: TableRow) -> Claim | None:
    if row.target_api:
        stated = claim_of(row.note, row.labels, row.target)
    else:
        stated = None if denies_counterpart(row.note, row.labels) is False else ("composed", ())
    if stated is None:
        return None
    return Claim(
        "", row.torch_api, row.target, row.target_api, stated[0], {}, stated[1] + row.absent, ""
    )


def _nonexistent(row: TableRow, column: Measurement, pair: PairResult | None) -> list[str]:
    """A run has the last word, since it saw the very environment."""
    if pair and pair.status in (*RAN, "unsupported"):
        return []
    identity = column.identity
    gone = [row.torch_api] if exists(row.torch_api, "torch", identity.reference) is False else []
    is_own = row.target_api.startswith(f"{row.target}.")
    is_missing = bool(pair and pair.status == "missing" and is_own)
    if is_missing or exists(row.target_api, row.target, identity.version) is False:
        gone.append(row.target_api)
    return gone


def _no_counterpart(row: TableRow, column: Measurement) -> _Judged:
    name = f"{row.target}.{row.torch_api.partition('.')[2]}"
    ran = [p for p in column.by_api.get(row.torch_api, []) if not p.is_ours and p.status in RAN]
    others = [pair for pair in ran if not _is_converted(pair, column)]
    if alike := [pair for pair in others if standing_of(pair) in ("agrees", "edge")]:
        return "contradicted", f"{alike[0].target_api} agrees with it on ordinary input.", []
    if others:
        return "uncovered", f"{others[0].target_api} exists, but differs from it.", []
    if (
        row.torch_api.startswith("torch.")
        and exists(name, row.target, column.identity.version) is False
    ):
        return "supported", f"{name} does not exist.", []
    return "uncovered", "opdiff has not run a counterpart.", []


def _measured(claim: Claim, pair: PairResult, column: Measurement) -> _Judged:
    is_converted = _is_converted(pair, column)
    is_promised = not pair.claims or any(own.claim in PROMISES for own in pair.claims)
    evidence = Evidence(pair, column.identity, is_converted)
    if claim.claim == "composed":
        return "uncovered", "The row names an API, but says that there is none.", []
    if claim.claim in PROMISES and is_converted and not is_promised:
        return "uncovered", "It ran only with the conversions that the vendor prescribes.", []
    is_vague = claim.claim == "subset" and not claim.absent
    if is_vague:
        claim = replace(claim, absent=tuple(name for own in pair.claims for name in own.absent))
    verdict, grounds, findings = weigh(claim, evidence)
    because = english(grounds)
    if is_vague and verdict == "contradicted":
        # Paddle files a pair under "torch has more parameters" whatever else its page admits.
        if any(own.claim == "differs" for own in pair.claims):
            return (
                "uncovered",
                "The vendor documents a difference besides the parameters.",
                findings,
            )
        if all(finding.kind == "raises" for finding in findings):
            return "uncovered", "It may fail only for parameters that the target lacks.", findings
    if verdict == "holds":
        samples = f"{pair.compared} samples were compared." if pair.compared else "It ran."
        return "supported", f"{samples} {because}".strip(), []
    if verdict == "documented difference confirmed":
        return "supported", f"The row says that the two differ. {because}", findings
    return "contradicted" if verdict == "contradicted" else "uncovered", because, findings


def _is_converted(pair: PairResult, column: Measurement) -> bool:
    """Whether what ran was written by hand, and so is more than the row's two names."""
    case = _cases().get(pair.name)
    return bool(case and case.of_version(column.identity.version).port.call)


@cache
def _cases() -> dict[str, Pair]:
    return {pair.name: pair for pair in all_pairs()}
