"""Whether each run passed, and if not, why."""

from collections.abc import Sequence
from typing import Any

from opdiff.record.compare import exit_status
from opdiff.record.measurement import Measurement
from opdiff.record.model import Results
from opdiff.report.page.listings import BASELINE, as_row, most_felt
from opdiff.report.page.texts import worded

_MOST_LISTED = 10
_MOST_NAMED = 300


def runs_of(columns: Sequence[Measurement]) -> list[dict[str, Any]]:
    places: dict[int, dict[str, int]] = {}
    runs: dict[int, Results] = {}
    for place, column in enumerate(columns):
        if column.run and not column.run.trace:
            runs[id(column.run)] = column.run
            places.setdefault(id(column.run), {})[column.target] = place
    return [_run(run, places[key]) for key, run in runs.items()]


def _run(run: Results, places: dict[str, int]) -> dict[str, Any]:
    """`places` has each target's column."""
    failing = sorted((c for pair in run.pairs for c in pair.changes if c.fails), key=most_felt)
    broken = [pair for pair in run.pairs if pair.status == "harness-error"]
    left = [pair.name for pair in run.pairs if pair.lacks == "time"]
    return {
        "columns": list(places.values()),
        "status": exit_status(run),
        "complete": run.complete,
        "ran": sum(pair.has_outcome for pair in run.pairs),
        "worse": sorted({places[change.target] for change in failing}),
        "failing": len(failing),
        "failures": [as_row(c, BASELINE, places[c.target]) for c in failing[:_MOST_LISTED]],
        "broken": len(broken),
        "errors": [(pair.name, worded(pair.reason_text)) for pair in broken[:_MOST_NAMED]],
        "unreached": len(left),
        "left": left[:_MOST_NAMED],
    }
