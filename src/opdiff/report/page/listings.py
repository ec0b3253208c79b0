"""The lists of changes, shared causes and contradicted claims."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

from opdiff.answers.advice import gravest_first
from opdiff.answers.measurement import Measurement
from opdiff.catalogue.tables import usage
from opdiff.record import gate
from opdiff.record.compare import Change, Changes, changes_between
from opdiff.record.model import GRAVEST_FIRST, Finding, Gone, PairResult
from opdiff.report.changes import sections
from opdiff.report.page.texts import measured

_ALL_COMPARED = 4
"""A target with more columns has only neighbours compared, and its first with its last."""
BASELINE = -1
"""In place of a column: the baseline that a run was compared with."""


class Steps:
    """The changes between columns, by their places."""

    def __init__(self, columns: Sequence[Measurement]) -> None:
        self.changes: dict[tuple[int, int], Changes] = {}
        series: dict[str, list[int]] = defaultdict(list)
        for place, column in enumerate(columns):
            series[column.target].append(place)
        for target, places in series.items():
            steps = [*pairwise(places), (places[0], places[-1])]
            steps = steps if len(places) > _ALL_COMPARED else list(combinations(places, 2))
            observed = {p: {target: columns[p].as_baseline()} for p in places if steps}
            for old, new in steps:
                self.changes[old, new] = changes_between(observed[old], observed[new])
            only = columns[places[0]]
            if not steps and only.run:
                self.changes[BASELINE, places[0]] = _against_baseline(only)

    @property
    def places(self) -> list[tuple[int, int]]:
        return list(self.changes)

    def news(self, place: int) -> tuple[set[str], set[str]]:
        """The ids of a column's findings that came with it, and of those that the next fixed."""
        before = self.changes.get((place - 1, place)) or self.changes.get((BASELINE, place))
        after = self.changes.get((place, place + 1))
        return {c.id for c in (before or Changes()).new}, {c.id for c in (after or Changes()).fixed}


def _against_baseline(column: Measurement) -> Changes:
    def change(pair: PairResult, found: Finding | Gone | None = None, note: str = "") -> Change:
        made = Change(
            torch_api=pair.torch_api, target=pair.target, target_api=pair.target_api, note=note
        )
        if found:
            made.id, made.kind, made.when = found.id, found.kind, found.when
            made.severity = found.severity if isinstance(found, Finding) else ""
        return made

    changes = Changes()
    baseline = column.run.baselines.get(column.target) if column.run else None
    for pair in column.pairs.values():
        for finding in (f for f in pair.findings if f.new):
            made = change(pair, finding, gate.excuse(finding, pair, baseline))
            if not made.note and gate.fails(pair, baseline):
                made.fails, made.note = True, "it fails the run"
            changes.new.append(made)
        if gate.stopped_running(pair):
            made = change(pair, note=f"was {pair.baseline_status}, now {pair.status}")
            if gate.fails(pair, baseline):
                made.fails, made.note = True, f"{made.note}; it fails the run"
            changes.changed.append(made)
        for gone in pair.gone:
            if gone.agrees:
                changes.fixed.append(change(pair, gone, "its input ran and agreed"))
            elif gone.now:
                changes.changed.append(change(pair, gone, f"its input now gives {gone.now}"))
            else:
                changes.unconfirmed.append(change(pair, gone))
    return changes


def listings(columns: Sequence[Measurement], steps: Steps) -> dict[str, object]:
    chunks: dict[str, object] = {}
    for (old, new), changes in steps.changes.items():
        chunks[f"changes-{old}-{new}"] = {
            name: [_change(item, old, new) for item in sorted(items, key=_most_felt)]
            for name, items in sections(changes).items()
        }
    for place, column in enumerate(columns):
        chunks[f"causes-{place}"] = [
            {
                "id": c.id,
                "kind": c.kind,
                "severity": c.severity,
                "title": c.title if c.kind == "raises" else measured(c.title),
                "members": [(m.torch_api, m.target_api, m.finding) for m in c.members],
            }
            for c in column.causes
        ]
        chunks[f"claims-{place}"] = _contradicted(column)
    return chunks


def _gravity(severity: str) -> int:
    return [*GRAVEST_FIRST, ""].index(severity)


def _most_felt(change: Change) -> tuple[bool, int, int]:
    return not change.fails, _gravity(change.severity), -usage().get(change.torch_api, 0)


def _change(change: Change, old: int, new: int) -> dict[str, Any]:
    return {
        "api": change.torch_api,
        "to": change.target_api,
        "column": old if change.side == "old" else new,
        "id": change.id,
        "kind": change.kind,
        "severity": change.severity,
        "when": measured(change.when),
        "note": measured(change.note),
    }


def _contradicted(column: Measurement) -> list[dict[str, Any]]:
    items: list[dict[str, Any]] = []
    for pair in column.pairs.values():
        claims = [claim for claim in pair.claims if claim.verdict == "contradicted"]
        ids = {id for claim in claims for id in claim.findings}
        first = next((f for f in gravest_first(pair.findings) if f.id in ids), None)
        if claims:
            items.append(
                {
                    "api": pair.torch_api,
                    "to": pair.target_api,
                    "claims": [(claim.source, claim.claim) for claim in claims],
                    "id": first.id if first else "",
                    "kind": first.kind if first else "",
                    "severity": first.severity if first else "",
                    "when": measured(first.when if first else pair.reason),
                    "count": len(ids),
                }
            )
    return sorted(
        items, key=lambda i: (_gravity(i["severity"]), -usage().get(i["api"], 0), i["api"])
    )
