"""Columns from baselines. The baseline says what was found; its details only add to that."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from opdiff.answers.claims import Evidence, judge_claim
from opdiff.answers.measurement import Measurement, in_order
from opdiff.catalogue.claims import Claim, read_claims
from opdiff.catalogue.forms import surface_of
from opdiff.errors import OpdiffError
from opdiff.inputs.codec import decode_call
from opdiff.record.baseline import BaselineFile, Identity, KnownPair, PairKey
from opdiff.record.details import read_details
from opdiff.record.library import SHIPPED, baselines_in
from opdiff.record.matching import input_id
from opdiff.record.model import Finding, KnownFinding, PairResult
from opdiff.search import wording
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
    by_cover = sorted(files, key=lambda file: len(wanted & file.apis))
    chosen = {file.identity.target: file for file in by_cover}
    return [chosen[target] for target in sorted(chosen)]


def newest_for_each(files: Sequence[BaselineFile], apis: Collection[str]) -> dict[str, Measurement]:
    """Of one target's baselines, by API: the newest that has it, or else the newest of all."""
    wanted: dict[BaselineFile, set[str]] = defaultdict(set)
    for api in apis:
        wanted[next((file for file in reversed(files) if api in file.apis), files[-1])].add(api)
    columns = {file: _column(file, own) for file, own in wanted.items()}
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


def known_pairs(files: Sequence[BaselineFile]) -> set[PairKey]:
    return {key for file in files for key in (*file.keys, *documented(file.identity.target))}


def stored_measurements(
    files: Sequence[BaselineFile], apis: Collection[str] | None = None
) -> list[Measurement]:
    columns = [_column(file, apis) for file in files]
    _share_cases(columns)
    return in_order(columns)


def _column(file: BaselineFile, apis: Collection[str] | None) -> Measurement:
    baseline, details = file.read(apis), read_details(file.path, apis)
    column = Measurement(baseline.identity, {}, baseline.commit)
    rows = [key for key in documented(column.target) if apis is None or key[0] in apis]
    for key, known in (dict.fromkeys(rows, KnownPair("untested")) | baseline.pairs).items():
        pair = details.get(key)
        if pair is None or not _describes(pair, known):
            pair = _bare_pair(key, known, column.identity)
            column.bare.add(key)
        else:
            full = {(finding.id, input_id(finding)): finding for finding in pair.findings}
            pair.findings = [_joined(f, full.get((f.id, input_id(f)))) for f in known.findings]
            kept = {finding.id for finding in known.findings}
            if any(claim.findings and kept.isdisjoint(claim.findings) for claim in pair.claims):
                pair.claims = _bare_pair(key, known, column.identity).claims
        pair.gone, pair.baseline_status = [], None
        pair.unsteady, pair.replayed = known.unsteady, known.replayed
        column.pairs[key] = pair
    return column


def _describes(pair: PairResult, known: KnownPair) -> bool:
    """Where a kernel reads stray memory, two runs of it differ in some findings, or in all."""
    found, kept = ({finding.id for finding in side.findings} for side in (pair, known))
    return pair.status == known.status and (known.unsteady or found == kept or bool(found & kept))


def _joined(known: KnownFinding, full: Finding | None) -> Finding:
    fields: dict[str, Any] = msgspec.structs.asdict(known) | {"new": False}
    if full:
        return msgspec.structs.replace(full, **fields)
    return Finding(
        **fields,
        also=[wording.when([variant]) or "almost always" for variant in known.variants],
        unless="",
        call=wording.arguments_text(decode_call(known.witness.call)),
        expected="",
        actual="",
        reproducer="",
        fix=None,
    )


def _bare_pair(key: PairKey, known: KnownPair, identity: Identity) -> PairResult:
    claims = documented(identity.target).get(key, [])
    reasons = {"missing": f"{key[1]} does not exist", "untested": "the baseline has no run of it"}
    pair = PairResult(
        torch_api=key[0],
        target=identity.target,
        target_api=key[1],
        status=known.status,
        reason=reasons.get(known.status, ""),
        findings=[_joined(finding, None) for finding in known.findings],
        surface=surface_of(key[1], identity.target),
        undocumented=not claims and identity.target != "torch",
    )
    evidence = Evidence(
        pair,
        measured_with(identity),
        version=identity.version,
        is_compiled=identity.mode == "compiled",
        is_bare=True,
    )
    pair.claims = [judge_claim(claim, evidence) for claim in claims]
    return pair


def measured_with(identity: Identity) -> str:
    target = f"{identity.target} {identity.version} on {identity.device}"
    return f"torch {identity.reference} on cpu and {target}"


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
        for key in column.bare:
            pair = column.pairs[key]
            if pair.status == "excluded":
                pair.reason = reasons.get(key, "")
            elif case := cases.get(pair.torch_api):
                pair.family, pair.operation = case.family, case.operation
