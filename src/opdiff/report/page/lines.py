"""The source lines of a trace."""

from collections.abc import Sequence
from typing import Any

from opdiff.record.finding import Finding
from opdiff.record.measurement import Measurement
from opdiff.record.model import TracedLine
from opdiff.report.page.texts import worded
from opdiff.report.traced import coverage_of, doubts_about, findings_by_line


def traced_lines(columns: Sequence[Measurement]) -> dict[str, Any] | None:
    """None unless the page is that of one trace."""
    run = columns[0].run if columns else None
    if run is None or run.trace is None or any(column.run is not run for column in columns):
        return None
    lines = [_line(*item) for item in findings_by_line(run)]
    return {"script": run.trace.script, "coverage": coverage_of(run), "lines": lines}


def _line(line: TracedLine, found: dict[str, Finding]) -> dict[str, Any]:
    return {
        "place": f"{line.file}:{line.line}",
        "api": line.torch_api,
        "source": line.source,
        "calledAt": line.called_at,
        "calls": line.calls,
        "replayed": line.replayed,
        "changes": [worded(change) for change in line.changes],
        "doubts": [worded(doubt) for doubt in doubts_about(line)],
        "outcomes": [
            {
                "target": o.target,
                "to": o.target_api,
                "status": o.status,
                "write": o.write,
                "findings": [_finding(found[id]) for id in o.findings if id in found],
            }
            for o in line.outcomes
        ],
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.id,
        "kind": finding.kind,
        "severity": finding.severity,
        "summary": worded(finding.summary_text),
        "mended": finding.fix is not None,
    }
