"""What the first screen, the search and the filters need."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from opdiff.answers.advice import LEADS, STANDINGS, standing_of
from opdiff.answers.names import SHORT_FORMS
from opdiff.catalogue.tables import usage
from opdiff.inputs import dtype_names
from opdiff.language.catalog import chinese
from opdiff.record.finding import Finding
from opdiff.record.measurement import FRAMEWORKS, Measurement
from opdiff.record.model import PairResult
from opdiff.report.page.lines import traced_lines
from opdiff.report.page.listings import Steps
from opdiff.report.page.pairs import chunk_of
from opdiff.report.page.texts import Bilingual, both, worded
from opdiff.report.phrases import CLAIMS, EXTENTS, FAULTS, REACHES, VARIES

_MOST_MET = 10
_CONSISTENT = ("same", "renamed", "subset")


def index_of(
    columns: Sequence[Measurement], steps: Steps, failures: Mapping[str, str]
) -> dict[str, Any]:
    return {
        "columns": [_column(column) for column in columns],
        "rows": _rows(columns, steps),
        "mostMet": _most_met(columns),
        "trace": traced_lines(columns),
        "steps": steps.places,
        "notices": list(dict.fromkeys(_notices(columns, failures))),
        "frameworks": FRAMEWORKS,
        "shortForms": SHORT_FORMS,
        "dtypes": list(dtype_names.ALL),
        "standings": STANDINGS,
        "leads": LEADS,
        "claims": CLAIMS,
        "faults": FAULTS,
        "reaches": REACHES,
        "extents": EXTENTS,
        "models": max(usage().values()),
        "varies": VARIES,
        "chinese": chinese(),
    }


def _column(column: Measurement) -> dict[str, Any]:
    identity, run = column.identity, column.run
    pairs = column.pairs.values()
    # A recipe is ours, so its findings are not counted against the vendor.
    vendors = [pair for pair in pairs if pair.target_api]
    counted = [pair for pair in vendors if not pair.undocumented]
    families: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in counted:
        if pair.family:
            families[_family(pair)][standing_of(pair)] += 1
    consistent = [(p, c) for p in vendors for c in p.claims if c.claim in _CONSISTENT]
    against = [(pair, claim) for pair, claim in consistent if claim.verdict == "contradicted"]
    return {
        "id": column.id,
        "title": column.title,
        "target": column.target,
        "version": identity.version,
        "device": ", ".join([identity.device, *_card(column), identity.architecture]),
        "reference": identity.reference,
        "run": run
        and {"created": run.created, "profile": run.profile, "seed": run.seed, "shard": run.shard},
        "standings": Counter(map(standing_of, counted)),
        "families": families,
        "others": len(pairs) - len(counted),
        "judged": sum(claim.verdict != "not testable here" for _, claim in consistent),
        "contradicted": len(against),
        "ordinarily": sum(claim.extent == "ordinary calls" for _, claim in against),
    }


def _card(column: Measurement) -> list[str]:
    facts = column.run.environments[column.target].accelerator if column.run else {}
    return [f"{name} {value}" for name, value in facts.items()]


def _family(pair: PairResult) -> str:
    return pair.family.partition(".")[0]


def _rows(columns: Sequence[Measurement], steps: Steps) -> list[dict[str, Any]]:
    cells: dict[str, list[Any]] = defaultdict(list)
    families: dict[str, str] = {}
    for place, column in enumerate(columns):
        new, fixed = steps.news(place)
        for api, pairs in column.by_api.items():
            families[api] = max(families.get(api, ""), *map(_family, pairs))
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
    """As lists, which halves the index. state.js gives the names."""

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


def _most_met(columns: Sequence[Measurement]) -> list[dict[str, Any]]:
    """Of each target's newest column: the silent causes that hit most models."""
    newest = {column.target: place for place, column in enumerate(columns)}.values()
    met = [(place, c) for place in newest for c in columns[place].causes if c.severity == "silent"]
    met.sort(key=lambda item: item[1].rank)
    return [
        {
            "column": place,
            "api": cause.members[0].torch_api,
            "to": cause.members[0].target_api,
            "id": cause.members[0].finding,
            "models": cause.models,
            "title": worded(cause.heading or cause.title),
        }
        for place, cause in met[:_MOST_MET]
    ]


def _notices(columns: Sequence[Measurement], failures: Mapping[str, str]) -> Iterator[Bilingual]:
    def notice(template: str, **values: str) -> Bilingual:
        return both(lambda t: t(template, **values))

    for name, why in failures.items():
        yield notice("{name} was not run: {why}", name=name, why=why)
    for column in columns:
        if column.run is None:
            continue
        if not column.run.complete:
            yield notice(
                "The run of {name} is incomplete: not every pair has a result.", name=column.title
            )
        if broken := sum(pair.status == "harness-error" for pair in column.pairs.values()):
            yield notice(
                "opdiff itself failed on {count} pairs of {name}.",
                count=str(broken),
                name=column.title,
            )
        if column.run.trace:
            if any(other.run is not column.run for other in columns):
                yield notice(
                    "{name} is a trace, so it covers only the calls of one script.",
                    name=column.title,
                )
            continue
        used = column.run.baselines.get(column.target)
        if used and not used.exact and len(columns) == len({c.target for c in columns}):
            yield notice("“New” is measured against the nearest baseline, {name}.", name=used.name)
