"""What the first screen needs, and the words that all views share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from opdiff.answers.advice import fix_snippet
from opdiff.answers.names import OPERATORS, SHORT_FORMS
from opdiff.answers.standing import STANDINGS, standing_of
from opdiff.catalogue.claims import TABLES
from opdiff.catalogue.tables import usage
from opdiff.inputs import dtype_names
from opdiff.language.catalog import chinese
from opdiff.record.measurement import FRAMEWORKS, Measurement
from opdiff.record.model import SharedCause
from opdiff.report.page.lines import traced_lines
from opdiff.report.page.listings import Steps
from opdiff.report.page.rows import family_of
from opdiff.report.page.runs import runs_of
from opdiff.report.page.texts import Bilingual, both, worded
from opdiff.report.phrases import CLAIMS, EXTENTS, FAULTS, OURS, REACHES, SCRIPT_FAILED, VARIES

_MOST_MET = 10
_EXAMPLES = ("torch.gather", "torch.nn.functional.cross_entropy")


def index_of(
    columns: Sequence[Measurement], steps: Steps, failures: Mapping[str, str]
) -> dict[str, Any]:
    return {
        "columns": [_column(column) for column in columns],
        "runs": runs_of(columns),
        "examples": _examples(columns),
        "mostMet": _most_met(columns),
        "trace": traced_lines(columns),
        "steps": steps.places,
        "notices": list(dict.fromkeys(_notices(columns, failures))),
        "frameworks": FRAMEWORKS,
        "shortForms": SHORT_FORMS,
        "dtypes": list(dtype_names.ALL),
        "standings": STANDINGS,
        "operators": OPERATORS,
        "ours": OURS,
        "tables": {table.title: table.url for table in TABLES.values()},
        "claims": CLAIMS,
        "faults": FAULTS,
        "reaches": REACHES,
        "extents": EXTENTS,
        "models": max(usage().values()),
        "varies": VARIES,
        "chinese": chinese(),
    }


def _examples(columns: Sequence[Measurement]) -> list[str]:
    apis = {api for column in columns for api in column.by_api}
    most_used = sorted(apis, key=lambda api: (-usage().get(api, 0), api))
    return [api for api in _EXAMPLES if api in apis] or most_used[:2]


def _column(column: Measurement) -> dict[str, Any]:
    identity, run = column.identity, column.run
    pairs = column.pairs.values()
    vendors = [pair for pair in pairs if not pair.is_ours]
    counted = [pair for pair in vendors if not pair.undocumented]
    families: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in counted:
        if pair.family:
            families[family_of(pair)][standing_of(pair)] += 1
    judged = [p for p in pairs if any(c.verdict != "not testable here" for c in p.claims)]
    against = [p for p in judged if any(c.verdict == "contradicted" for c in p.claims)]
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
        "judged": len(judged),
        "contradicted": len(against),
        "ordinarily": sum(any(c.extent == "ordinary calls" for c in p.claims) for p in against),
    }


def _card(column: Measurement) -> list[str]:
    facts = column.run.environments[column.target].accelerator if column.run else {}
    return [f"{name} {value}" for name, value in facts.items()]


def _most_met(columns: Sequence[Measurement]) -> list[dict[str, Any]]:
    """Of each target's newest column: the silent causes that hit most models."""
    newest = {column.target: place for place, column in enumerate(columns)}.values()
    met = [(place, c) for place in newest for c in columns[place].causes if c.severity == "silent"]
    met.sort(key=lambda item: item[1].rank)
    return [_cause(place, columns[place], cause) for place, cause in met[:_MOST_MET]]


def _cause(place: int, column: Measurement, cause: SharedCause) -> dict[str, Any]:
    first = cause.members[0]
    pair = column.pairs[first.key]
    fix = next(finding.fix for finding in pair.findings if finding.id == first.finding)
    return {
        "column": place,
        "api": first.torch_api,
        "to": first.target_api,
        "id": first.finding,
        "models": cause.models,
        "title": worded(cause.heading or cause.title),
        "cure": fix and fix_snippet(fix, pair),
    }


def _notices(columns: Sequence[Measurement], failures: Mapping[str, str]) -> Iterator[Bilingual]:
    def notice(template: str, **values: str) -> Bilingual:
        return both(lambda t: t(template, **values))

    for name, why in failures.items():
        yield notice("{name} was not run: {why}", name=name, why=why)
    for column in columns:
        if column.run is None:
            continue
        if column.run.trace:
            if status := column.run.trace.status:
                yield notice(SCRIPT_FAILED, status=str(status))
            if any(other.run is not column.run for other in columns):
                yield notice(
                    "{name} is a trace, so it covers only the calls of one script.",
                    name=column.title,
                )
            continue
        used = column.run.baselines.get(column.target)
        if used and not used.exact and len(columns) == len({c.target for c in columns}):
            yield notice("“New” is measured against the nearest baseline, {name}.", name=used.name)
