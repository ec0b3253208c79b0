"""Makes a run the baseline of its environments."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from opdiff.errors import OpdiffError
from opdiff.record.baseline import (
    Baseline,
    Identity,
    KnownPair,
    PairKey,
    read_baseline,
    write_baseline,
)
from opdiff.record.details import details_beside, read_details, write_details
from opdiff.record.library import baselines_of, other_versions, path_in
from opdiff.record.lifetimes import date_baseline
from opdiff.record.model import KnownFinding, PairResult, Results
from opdiff.record.observed import as_known, observed_in


@dataclass(frozen=True)
class Accepted:
    path: Path
    pairs: int
    added: int
    removed: int


def accept(results: Results, folder: Path, with_details: bool = False) -> list[Accepted]:
    """Pairs that the run did not cover keep their entries. Existing details are kept current."""
    if results.trace:
        raise OpdiffError("a trace covers only its script's calls, so it cannot be a baseline")
    if broken := [pair for pair in results.pairs if pair.status == "harness-error"]:
        raise OpdiffError(
            f"the run has {len(broken)} harness error(s), the first in {broken[0].torch_api}; "
            "mend that and run again"
        )
    targets = sorted({pair.target for pair in results.pairs})
    if not targets:
        raise OpdiffError("the run holds no pair")
    observed = observed_in(results)

    # Read all before writing any, so that a broken file leaves every baseline as it was.
    changed: dict[Path, Baseline] = {}
    details: dict[Path, dict[PairKey, PairResult]] = {}
    accepted = []
    for target in targets:
        run = observed[target]
        path, baseline = _current(run.identity, folder)
        before = _ids(baseline)
        own = {(p.torch_api, p.target_api): p for p in results.pairs if p.target == target}
        own = {key: pair for key, pair in own.items() if key in run.pairs}
        for key, pair in own.items():
            baseline.pairs[key] = _updated(baseline.pairs.get(key), pair)
        if with_details or details_beside(path).exists():
            details[details_beside(path)] = read_details(path) | own
        # The gate is strict on the processor that most of the pairs were measured on.
        if 2 * len(own) > len(baseline.pairs) or not baseline.processor:
            baseline.processor = run.processor
        baseline.commit = run.commit
        changed |= {path: baseline, **_redated(baseline, folder)}
        after = _ids(baseline)
        accepted.append(Accepted(path, len(run.pairs), len(after - before), len(before - after)))
    for path, baseline in changed.items():
        write_baseline(baseline, path)
    for path, pairs in details.items():
        write_details(pairs.values(), path)
    return accepted


def _current(identity: Identity, folder: Path) -> tuple[Path, Baseline]:
    known = baselines_of(identity.target, folder).get(identity)
    path = known if known and known.parent == folder else path_in(folder, identity)
    if path != known and path.exists():
        raise OpdiffError(f"{path} holds another environment than its name says; rename it")
    return path, read_baseline(known) if known else Baseline(identity, {})


def _updated(old: KnownPair | None, pair: PairResult) -> KnownPair:
    known = as_known(pair)
    known.findings = [msgspec.convert(msgspec.to_builtins(f), KnownFinding) for f in pair.findings]
    # Only the nightly profile can find these again, so they go only once their input says so.
    settled = {g.id for g in pair.gone if g.agrees or g.now} | {f.id for f in known.findings}
    known.findings += [
        f for f in (old.findings if old else []) if f.explored and f.id not in settled
    ]
    return known


def _redated(baseline: Baseline, folder: Path) -> dict[Path, Baseline]:
    """Date the findings of every version anew. Gives those of the folder's others that changed."""
    others = {path: read_baseline(path) for path in other_versions(baseline.identity, folder)}
    series = [*others.values(), baseline]
    before = {path: _dates(other) for path, other in others.items()}
    for member in series:
        date_baseline(member, series)
    return {
        p: other for p, other in others.items() if p.parent == folder and _dates(other) != before[p]
    }


def _dates(baseline: Baseline) -> list[tuple[list[str], str]]:
    return [(f.versions, f.fixed_in) for pair in baseline.pairs.values() for f in pair.findings]


def _ids(baseline: Baseline) -> set[str]:
    return {finding.id for pair in baseline.pairs.values() for finding in pair.findings}
