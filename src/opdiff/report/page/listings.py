"""The lists of changes, shared causes and contradicted claims."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

from opdiff.answers.advice import gravest_first
from opdiff.catalogue.tables import usage
from opdiff.language.text import Text, text
from opdiff.record.compare import Changes, changes_between
from opdiff.record.finding import GRAVEST_FIRST
from opdiff.record.measurement import Measurement
from opdiff.record.model import Change
from opdiff.report.changes import sections
from opdiff.report.page.texts import worded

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
            observed = {p: {target: columns[p]} for p in places if steps}
            for old, new in steps:
                self.changes[old, new] = changes_between(observed[old], observed[new])
            only = columns[places[0]]
            if not steps and only.run:
                own = (change for pair in only.pairs.values() for change in pair.changes)
                self.changes[BASELINE, places[0]] = Changes.of(own)

    @property
    def places(self) -> list[tuple[int, int]]:
        return list(self.changes)

    def news(self, place: int) -> tuple[set[str], set[str]]:
        """The ids of a column's findings that came with it, and of those that the next fixed."""
        before = self.changes.get((place - 1, place)) or self.changes.get((BASELINE, place))
        after = self.changes.get((place, place + 1))
        return {c.id for c in (before or Changes()).new}, {c.id for c in (after or Changes()).fixed}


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
                "models": c.models,
                "title": worded(c.heading or c.title),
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
    note = change.remark
    if change.fails and old == BASELINE:
        note = text("{a}; {b}", a=note, b=Text("it fails the run"))
    return {
        "api": change.torch_api,
        "to": change.target_api,
        "column": old if change.side == "old" and old != BASELINE else new,
        "id": change.id,
        "kind": change.kind,
        "severity": change.severity,
        "when": worded(change.condition or ""),
        "note": worded(note),
        # A finding's are on its own card.
        **({} if change.id else {"call": change.call, "reproducer": change.reproducer}),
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
                    "when": worded(first.worded if first else pair.reason_text),
                    "count": len(ids),
                    "extent": max(claim.extent for claim in claims),
                    "models": len(first.models) if first else 0,
                }
            )
    return sorted(
        items,
        key=lambda i: (i["extent"] == "corners", _gravity(i["severity"]), -i["models"], i["api"]),
    )
