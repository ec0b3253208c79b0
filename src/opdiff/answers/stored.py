"""The baselines as the answers need them, with the documented pairs that they lack."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from opdiff.catalogue.claims import claimed_pairs
from opdiff.errors import OpdiffError
from opdiff.record.baseline import SHIPPED, BaselineFile
from opdiff.record.library import baselines_in
from opdiff.record.measurement import Identity, Measurement, in_order
from opdiff.record.model import PairKey, PairResult
from opdiff.versions import version_key

VENDORS = ("mindspore", "paddle")


def stored_files(
    folder: Path, targets: Collection[str] = (), version: str = ""
) -> list[BaselineFile]:
    """Each target's oldest first. The user's baseline of an environment hides the shipped one."""
    paths = {
        path.name.removesuffix(".gz"): path for p in (SHIPPED, folder) for path in baselines_in(p)
    }
    wanted = tuple(f"{target}-" for target in targets or VENDORS)
    files = [BaselineFile(path) for name, path in paths.items() if name.startswith(wanted)]
    files.sort(key=lambda file: _rank(file.identity))
    chosen = [file for file in files if version in ("", file.identity.version)]
    if not chosen:
        known = dict.fromkeys(f"{f.identity.target} {f.identity.version}" for f in files)
        raise OpdiffError(f"no baseline is for version {version}; there are {', '.join(known)}")
    return chosen


def newest(files: Sequence[BaselineFile], apis: Collection[str] = ()) -> list[BaselineFile]:
    """For each target, the newest of those that have most of the APIs: one may hold only a few."""
    wanted = set(apis)
    by_cover = sorted(files, key=lambda file: len(wanted & file.apis) if wanted else 0)
    chosen = {file.identity.target: file for file in by_cover}
    return [chosen[target] for target in sorted(chosen)]


def newest_for_each(files: Sequence[BaselineFile], apis: Collection[str]) -> dict[str, Measurement]:
    """Of one target's baselines, by API: the newest that has it, or else the newest of all."""
    wanted: dict[BaselineFile, set[str]] = defaultdict(set)
    left = set(apis)
    for file in reversed(files):
        if left and (own := left & file.apis):
            wanted[file], left = own, left - own
    if left:
        wanted[files[-1]] |= left
    columns = {file: _measurement(file, own) for file, own in wanted.items()}
    return {api: columns[file] for file, own in wanted.items() for api in own}


def _rank(identity: Identity) -> tuple[object, ...]:
    # Of one version the last is the default: eager, and on the user's card if they measured one.
    kind = (identity.mode == "eager", identity.device != "cpu", version_key(identity.reference))
    return identity.target, version_key(identity.version), *kind


def _lacking(file: BaselineFile) -> list[PairKey]:
    return sorted(claimed_pairs(file.identity.target) - file.keys)


def known_pairs(files: Sequence[BaselineFile]) -> set[PairKey]:
    return {key for file in files for key in (*file.keys, *_lacking(file))}


def stored_measurements(
    files: Sequence[BaselineFile], apis: Collection[str] | None = None
) -> list[Measurement]:
    columns = [_measurement(file, apis) for file in files]
    _share_cases(columns)
    return in_order(columns)


def _measurement(file: BaselineFile, apis: Collection[str] | None) -> Measurement:
    measurement = file.read(apis)
    lacking = [key for key in _lacking(file) if apis is None or key[0] in apis]
    stale = list(filter(_is_stale, measurement.pairs.values()))
    if lacking or stale:
        # Its imports take longer than all the rest of `explain`.
        from opdiff.answers.bare import fill_in

        fill_in(measurement, lacking, stale)
    return measurement


def _is_stale(pair: PairResult) -> bool:
    kept = {finding.id for finding in pair.findings}
    cites_the_gone = any(c.findings and kept.isdisjoint(c.findings) for c in pair.claims)
    return cites_the_gone or (pair.bare and not pair.surface)


def _share_cases(columns: Sequence[Measurement]) -> None:
    """What belongs to the case is the same in every release."""
    cases = {p.torch_api: p for c in columns for p in c.pairs.values() if p.family}
    reasons = {
        k: p.reason
        for c in columns
        for k, p in c.pairs.items()
        if p.status == "excluded" and p.reason
    }
    for column in columns:
        for key, pair in column.pairs.items():
            if not pair.bare:
                continue
            if pair.status == "excluded":
                pair.reason = reasons.get(key, "")
            elif case := cases.get(pair.torch_api):
                pair.family, pair.operation = case.family, case.operation
