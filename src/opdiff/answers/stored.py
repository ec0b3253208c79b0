"""The baselines as the answers need them, with the documented pairs that they lack."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from opdiff.answers.claims import Evidence, judge_claim
from opdiff.catalogue.claims import Claim, claimed_pairs, read_claims
from opdiff.catalogue.forms import surface_of
from opdiff.errors import OpdiffError
from opdiff.language.translator import english
from opdiff.record.baseline import SHIPPED, BaselineFile
from opdiff.record.finding import Finding
from opdiff.record.library import baselines_in
from opdiff.record.measurement import Identity, Measurement, in_order
from opdiff.record.migration import bare_pair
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


@cache
def documented(target: str) -> dict[PairKey, list[Claim]]:
    claims = defaultdict(list)
    for claim in read_claims(target):
        claims[claim.torch_api, claim.target_api].append(claim)
    return dict(claims)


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
    identity, pairs = measurement.identity, measurement.pairs
    for key in _lacking(file):
        if apis is None or key[0] in apis:
            pairs[key] = bare_pair(key, identity.target, "untested", False, {})
            pairs[key].reason = "the baseline has no run of it"
    for pair in pairs.values():
        kept = {finding.id for finding in pair.findings}
        cites_the_gone = any(c.findings and kept.isdisjoint(c.findings) for c in pair.claims)
        if cites_the_gone or (pair.bare and not pair.surface):
            _judge(pair, identity)
    return measurement


def _judge(pair: PairResult, identity: Identity) -> None:
    """For an entry of format 1 whose details are lacking, or are from another run."""
    claims = documented(identity.target).get(pair.key, [])
    pair.surface = surface_of(pair.target_api, identity.target)
    pair.undocumented = not claims and identity.target != "torch"
    if pair.status == "missing":
        pair.reason = english(pair.reason_text)
    pair.claims = [judge_claim(claim, Evidence(pair, identity)) for claim in claims]
    for finding in pair.findings:
        finding.call = finding.call or _arguments_text(finding)


def _arguments_text(finding: Finding) -> str:
    # These need numpy, which is slow to import.
    from opdiff.inputs.codec import decode_call
    from opdiff.search.printing import arguments_text

    return arguments_text(decode_call(finding.witness.call))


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
