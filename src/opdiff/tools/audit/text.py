"""The result of `opdiff audit`, for a terminal."""

from collections import Counter
from typing import get_args

from opdiff.report.phrases import printable
from opdiff.tools.audit.table import Unreadable
from opdiff.tools.audit.verdicts import Audit, AuditedRow, RowVerdict


def as_text(audit: Audit) -> str:
    rows: list[AuditedRow | Unreadable] = [*audit.rows, *audit.unreadable]
    sheets = {name: at for at, name in enumerate(dict.fromkeys(row.sheet for row in rows))}
    rows.sort(key=lambda row: (sheets[row.sheet], row.line))
    lines = [f"{_place(row):<9} {_row(row)}" for row in rows]
    lines.append("")
    if names := [f"{name} ({_place(row)})" for row in audit.rows for name in row.nonexistent]:
        lines.append(f"Names that do not exist: {', '.join(names)}")
    lines += [f"Measured with {measured}." for measured in audit.measured.values()]
    counts = Counter(row.verdict for row in audit.rows)
    totals = ", ".join(f"{counts[verdict]} {verdict}" for verdict in get_args(RowVerdict))
    lines.append(f"{len(rows)} rows: {totals}, {len(audit.unreadable)} unreadable")
    return "\n".join(map(printable, lines))


def _place(row: AuditedRow | Unreadable) -> str:
    return f"{row.sheet}, line {row.line}" if row.sheet else f"line {row.line}"


def _row(row: AuditedRow | Unreadable) -> str:
    if isinstance(row, Unreadable):
        return f"unreadable    {row.reason}: {row.text}"
    text = f"{row.verdict:<13} {row.torch_api} -> {row.target_api or '(none)'}: {row.reason}"
    if row.verdict == "contradicted" and row.findings:
        first = row.findings[0]
        text += f" The gravest is {first.kind} ({first.severity}): {first.when}."
    return text
