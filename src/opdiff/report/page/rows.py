"""What the search, the filters and the table of APIs need."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from opdiff.answers.standing import standing_of
from opdiff.catalogue.tables import usage
from opdiff.inputs import dtype_names
from opdiff.record.finding import Finding
from opdiff.record.measurement import Measurement
from opdiff.record.model import PairResult
from opdiff.report.page.listings import Steps
from opdiff.report.page.pairs import chunk_of


def family_of(pair: PairResult) -> str:
    return pair.family.partition(".")[0]


def rows_of(columns: Sequence[Measurement], steps: Steps) -> list[dict[str, Any]]:
    cells: dict[str, list[Any]] = defaultdict(list)
    families: dict[str, str] = {}
    for place, column in enumerate(columns):
        new, fixed = steps.news(place)
        for api, pairs in column.by_api.items():
            families[api] = max(families.get(api, ""), *map(family_of, pairs))
            cells[api] += [_cell(place, pair, new, fixed) for pair in pairs]
    return [
        {
            "api": api,
            "use": usage().get(api, 0),
            "family": families[api],
            "chunk": chunk_of(api),
            "cells": cells[api],
        }
        for api in sorted(cells, key=lambda api: (-usage().get(api, 0), api))
    ]


def _cell(place: int, pair: PairResult, new: set[str], fixed: set[str]) -> list[Any]:
    """As lists, which halves the index. data.js gives the names."""

    def changes(finding: Finding) -> str:
        is_new = finding.id in new
        return " ".join(
            ["new"] * is_new + ["fixed"] * bool(finding.fixed_in or finding.id in fixed)
        )

    verdicts: Sequence[str] = (
        sorted({claim.verdict for claim in pair.claims}) or ["undocumented"] * pair.undocumented
    )
    return [
        place,
        pair.target_api,
        pair.surface,
        standing_of(pair),
        verdicts,
        [dtype for dtype, has_kernel in pair.dtypes.items() if not has_kernel],
        sum(gone.agrees for gone in pair.gone),
        [[f.id, f.severity, f.kind, _dtypes_of(f), changes(f)] for f in pair.findings],
    ]


def _dtypes_of(finding: Finding) -> list[str]:
    """Those that its conditions name. Empty if it can show with any."""
    named = [
        {label.removeprefix("is ") for name in c if name.endswith(".dtype") for label in c[name]}
        & set(dtype_names.ALL)
        for c in (*finding.conditions, *finding.variants)
    ]
    return sorted(set[str]().union(*named)) if all(named) else []
