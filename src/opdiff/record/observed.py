"""Runs and baselines in one form, so that either can be compared with either."""

from collections.abc import Callable, Iterable
from pathlib import Path

from opdiff.errors import OpdiffError
from opdiff.record.baseline import (
    SUFFIXES,
    Baseline,
    BaselineFile,
    Identity,
    KnownPair,
    read_baseline,
)
from opdiff.record.model import PairResult, Results
from opdiff.record.store import read_results

Reader = Callable[[Iterable[str] | None], Baseline]


def read_observed(path: Path) -> dict[str, Baseline]:
    """By target, from a run's folder, its results.json or a baseline file."""
    if path.name.lower().endswith(SUFFIXES):
        baseline = read_baseline(path)
        return {baseline.identity.target: baseline}
    return observed_in(read_results(path))


def open_observed(path: Path, target: str) -> Reader:
    """Gives at least the pairs of the torch APIs asked for. Of a baseline it parses no others."""
    if path.name.lower().endswith(SUFFIXES):
        return BaselineFile(path).read
    whole = read_observed(path)[target]
    return lambda apis: whole


def observed_in(results: Results) -> dict[str, Baseline]:
    """The findings are the run's own objects, with their reproducers."""
    targets = dict.fromkeys([*results.baselines, *(pair.target for pair in results.pairs)])
    if absent := {"reference", *targets} - results.environments.keys():
        raise OpdiffError(f"the run does not say which {' and '.join(sorted(absent))} it used")
    observed = {}
    for target in targets:
        environment = results.environments[target]
        identity = Identity.of(target, environment, results.environments["reference"])
        observed[target] = Baseline(identity, {}, environment.processor, environment.commit)
    for pair in results.pairs:
        if pair.has_outcome:
            observed[pair.target].pairs[pair.torch_api, pair.target_api] = as_known(pair)
    return observed


def as_known(pair: PairResult) -> KnownPair:
    return KnownPair(pair.status, list(pair.findings), pair.has_varied, dict(pair.replayed))
