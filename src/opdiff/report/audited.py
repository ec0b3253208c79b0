"""The result of `opdiff audit`, for a terminal."""

from collections import Counter
from typing import get_args

from opdiff.audit.verdicts import Audit, AuditedRow, Verdict
from opdiff.report.phrases import printable


def as_text(audit: Audit) -> str:
    by_line = [(row.line, _row(row)) for row in audit.rows]
    by_line += [(row.line, f"unreadable    {row.reason}: {row.text}") for row in audit.unreadable]
    lines = [
        f"line {number:<4} {text}" for number, text in sorted(by_line, key=lambda item: item[0])
    ]
    lines.append("")
    if names := [f"{name} (line {row.line})" for row in audit.rows for name in row.nonexistent]:
        lines.append(f"Names that do not exist: {', '.join(names)}")
    lines += [f"Measured with {measured}." for measured in audit.measured.values()]
    counts = Counter(row.verdict for row in audit.rows)
    totals = ", ".join(f"{counts[verdict]} {verdict}" for verdict in get_args(Verdict))
    lines.append(f"{len(by_line)} rows: {totals}, {len(audit.unreadable)} unreadable")
    return "\n".join(map(printable, lines))


def _row(row: AuditedRow) -> str:
    text = f"{row.verdict:<13} {row.torch_api} -> {row.target_api or '(none)'}: {row.reason}"
    if row.verdict == "contradicted" and row.findings:
        first = row.findings[0]
        text += f" The gravest is {first.kind} ({first.severity}): {first.when}."
    return text
