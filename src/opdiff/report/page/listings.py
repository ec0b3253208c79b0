"""The lists of changes, shared causes and contradicted claims."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any

from opdiff.answers.standing import gravest_first
from opdiff.catalogue.tables import usage
from opdiff.language.text import Text, text
from opdiff.record.compare import Changes, changes_between
from opdiff.record.finding import GRAVEST_FIRST, Finding
from opdiff.record.measurement import Measurement
from opdiff.record.model import Change, PairResult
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
            for place in (p for p in places if columns[p].run):
                own = [change for pair in columns[place].pairs.values() for change in pair.changes]
                if not steps or any(change.fails for change in own):
                    self.changes[BASELINE, place] = Changes.of(own)

    @property
    def places(self) -> list[tuple[int, int, bool]]:
        """With whether the step fails its run."""
        return [(old, new, old == BASELINE and c.fails) for (old, new), c in self.changes.items()]

    def news(self, place: int) -> tuple[set[str], set[str]]:
        """The ids of a column's findings that came with it, and of those that the next fixed."""
        before = self.changes.get((place - 1, place)) or self.changes.get((BASELINE, place))
        after = self.changes.get((place, place + 1))
        return {c.id for c in (before or Changes()).new}, {c.id for c in (after or Changes()).fixed}


def listings(columns: Sequence[Measurement], steps: Steps) -> dict[str, object]:
    chunks: dict[str, object] = {}
    for (old, new), changes in steps.changes.items():
        parts = sections(changes)
        every = [item for items in parts.values() for item in items]
        first = {"failing": [item for item in every if item.fails]} if old == BASELINE else {}
        first["regressions"] = [item for item in every if item.regression]
        chunks[f"changes-{old}-{new}"] = {
            name: [as_row(item, old, new) for item in sorted(items, key=most_felt)]
            for name, items in (first | parts).items()
        }
    for place, column in enumerate(columns):
        chunks[f"causes-{place}"] = [
            {
                "id": c.id,
                "kind": c.kind,
                "severity": c.severity,
                "models": c.models,
                "apis": len({member.torch_api for member in c.members}),
                "title": worded(c.heading or c.title),
                "members": [(m.torch_api, m.target_api, m.finding) for m in c.members],
            }
            for c in column.causes
        ]
        chunks[f"claims-{place}"] = _contradicted(column)
    return chunks


def _gravity(severity: str) -> int:
    return [*GRAVEST_FIRST, ""].index(severity)


def most_felt(change: Change) -> tuple[bool, bool, int, int]:
    used = usage().get(change.torch_api, 0)
    return not change.fails, not change.regression, _gravity(change.severity), -used


def as_row(change: Change, old: int, new: int) -> dict[str, Any]:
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


def _fault(pair: PairResult, first: Finding | None) -> str:
    if first:
        return first.severity
    return "misspelt name" if pair.likely_name else "missing"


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
                    "fault": _fault(pair, first),
                    "extent": max(claim.extent for claim in claims),
                    "models": len(first.models) if first else 0,
                }
            )
    return sorted(
        items,
        key=lambda i: (i["extent"] == "corners", _gravity(i["severity"]), -i["models"], i["api"]),
    )
