"""Makes a run the baseline of its environments."""

from dataclasses import dataclass
from pathlib import Path

from opdiff.errors import OpdiffError
from opdiff.record.baseline import BaselineFile, write_baseline
from opdiff.record.library import baselines_of, other_versions, path_in
from opdiff.record.lifetimes import date_pairs
from opdiff.record.measurement import Identity, Measurement, measurements_of
from opdiff.record.model import PairKey, PairResult, Results


@dataclass(frozen=True)
class Accepted:
    path: Path
    pairs: int
    added: int
    removed: int


def accept(results: Results, folder: Path) -> list[Accepted]:
    """Pairs that the run did not cover, or on which opdiff itself failed, keep their entries."""
    if results.trace:
        raise OpdiffError("a trace covers only its script's calls, so it cannot be a baseline")
    runs = sorted((m for m in measurements_of(results) if m.pairs), key=lambda run: run.target)
    if not runs:
        raise OpdiffError("the run holds no pair")

    # Read all before writing any, so that a broken file leaves every baseline as it was.
    changed: dict[Path, Measurement] = {}
    accepted = []
    for run in runs:
        path, baseline = _current(run.identity, folder)
        before = _ids(baseline)
        own = {key: pair for key, pair in run.pairs.items() if pair.has_outcome}
        for key, pair in own.items():
            baseline.pairs[key] = _updated(baseline.pairs.get(key), pair)
        # What depends on the processor becomes a finding only in a search.
        searched = sum(pair.searched for pair in own.values())
        if 2 * searched > len(baseline.pairs) or not baseline.processor:
            baseline.processor = run.processor
        baseline.commit = run.commit
        changed |= {path: baseline, **_redated(baseline, set(own), folder)}
        after = _ids(baseline)
        accepted.append(Accepted(path, len(own), len(after - before), len(before - after)))
    for path, baseline in changed.items():
        write_baseline(baseline, path)
    return accepted


def _current(identity: Identity, folder: Path) -> tuple[Path, Measurement]:
    known = baselines_of(identity.target, folder).get(identity)
    path = known if known and known.parent == folder else path_in(folder, identity)
    if path != known and path.exists():
        raise OpdiffError(f"{path} holds another environment than its name says; rename it")
    return path, BaselineFile(known).read() if known else Measurement(identity, {})


def _updated(old: PairResult | None, pair: PairResult) -> PairResult:
    known = pair.as_accepted()
    # Only the nightly profile can find these again, so they go only once their input says so.
    settled = {g.id for g in pair.gone if g.agrees or g.now} | {f.id for f in known.findings}
    known.findings += [
        f for f in (old.findings if old else []) if f.explored and f.id not in settled
    ]
    return known


def _redated(baseline: Measurement, keys: set[PairKey], folder: Path) -> dict[Path, Measurement]:
    """Date these pairs' findings in each version anew. Gives the folder's others that changed."""
    apis = {api for api, _ in keys}
    others = {
        path: BaselineFile(path).read(None if path.parent == folder else apis)
        for path in other_versions(baseline.identity, folder)
    }
    series = [*others.values(), baseline]
    before = {path: _dates(other) for path, other in others.items()}
    for member in series:
        date_pairs(member, keys, series)
    return {
        p: other for p, other in others.items() if p.parent == folder and _dates(other) != before[p]
    }


def _dates(baseline: Measurement) -> list[tuple[list[str], str]]:
    return [(f.versions, f.fixed_in) for pair in baseline.pairs.values() for f in pair.findings]


def _ids(baseline: Measurement) -> set[str]:
    return {finding.id for pair in baseline.pairs.values() for finding in pair.findings}
