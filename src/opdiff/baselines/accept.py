"""Makes a run the baseline of its environments."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from opdiff.baselines.library import nearest_baseline, path_in
from opdiff.baselines.model import Baseline, Identity, KnownPair, read_baseline, write_baseline
from opdiff.errors import OpdiffError
from opdiff.results.model import KnownFinding, PairResult, Results


@dataclass(frozen=True)
class Accepted:
    path: Path
    pairs: int
    added: int
    removed: int


def accept(results: Results, folder: Path) -> list[Accepted]:
    """Pairs that the run did not cover keep their entries."""
    if broken := [pair for pair in results.pairs if pair.status == "harness-error"]:
        raise OpdiffError(
            f"the run has {len(broken)} harness error(s), the first in {broken[0].torch_api}; "
            "mend that and run again"
        )
    targets = sorted({pair.target for pair in results.pairs})
    if not targets:
        raise OpdiffError("the run holds no pair")
    if absent := {"reference", *targets} - results.environments.keys():
        raise OpdiffError(f"the run does not say which {' and '.join(sorted(absent))} it used")

    # Read all before writing any, so that a broken file leaves every baseline as it was.
    reference = results.environments["reference"]
    found = [_current(Identity.of(t, results.environments[t], reference), folder) for t in targets]
    accepted = []
    for path, baseline in found:
        before = _ids(baseline)
        pairs = [
            pair
            for pair in results.pairs
            if pair.target == baseline.identity.target and pair.status != "untested"
        ]
        for pair in pairs:
            key = (pair.torch_api, pair.target_api)
            baseline.pairs[key] = _updated(baseline.pairs.get(key), pair)
        baseline.processor = results.environments[baseline.identity.target].processor
        write_baseline(baseline, path)
        after = _ids(baseline)
        accepted.append(Accepted(path, len(pairs), len(after - before), len(before - after)))
    return accepted


def _current(identity: Identity, folder: Path) -> tuple[Path, Baseline]:
    nearest = nearest_baseline(identity, folder)
    if nearest is None or nearest[1] != identity:
        return path_in(folder, identity), Baseline(identity, {})
    path = nearest[0] if nearest[0].parent == folder else path_in(folder, identity)
    return path, read_baseline(nearest[0])


def _updated(old: KnownPair | None, pair: PairResult) -> KnownPair:
    findings = [msgspec.convert(msgspec.to_builtins(f), KnownFinding) for f in pair.findings]
    # Only the nightly profile can find these again, so they go only once they have agreed.
    settled = {gone.id for gone in pair.gone if gone.agrees} | {f.id for f in findings}
    kept = [f for f in (old.findings if old else []) if f.explored and f.id not in settled]
    unsteady = pair.unsteady or bool(pair.intermittent) or any(f.erratic for f in findings)
    return KnownPair(pair.status, findings + kept, unsteady)


def _ids(baseline: Baseline) -> set[str]:
    return {finding.id for pair in baseline.pairs.values() for finding in pair.findings}
