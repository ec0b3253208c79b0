"""Joins claims, lookalikes, the fix library, cases and ports into the pairs of a run."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache

from opdiff.catalogue.claims import Claim, read_claims
from opdiff.catalogue.fix_library import OLDEST, entries, mirrored
from opdiff.catalogue.forms import derived_names
from opdiff.catalogue.loading import load_own, load_shipped
from opdiff.catalogue.model import Case, Pair, Port, Row
from opdiff.catalogue.registry import CASES, EARLIER_PORTS, EXCLUSIONS, PORTS, Key
from opdiff.catalogue.tables import read_lookalikes, usage
from opdiff.errors import CaseError, OpdiffError
from opdiff.inputs.stream import stable_hash


@cache
def all_rows() -> tuple[Row, ...]:
    """Every pair, with a case or not. Those of one case are adjacent, to share torch's answers."""
    load_shipped()
    return join()


@cache
def add_cases(sources: tuple[str, ...]) -> None:
    """A team's own, for the rest of this process."""
    for source in sources:
        load_own(source)
        all_rows.cache_clear()
        try:
            all_rows()
        except CaseError as error:
            raise OpdiffError(f"--cases {source}: {error}") from error


def all_pairs() -> tuple[Pair, ...]:
    """The pairs that can run."""
    return tuple(row for row in all_rows() if isinstance(row, Pair))


def join() -> tuple[Row, ...]:
    """The rows that follow from the declarations made so far."""
    claims: dict[Key, list[Claim]] = defaultdict(list)
    for claim in read_claims():
        claims[claim.torch_api, claim.target, claim.target_api].append(claim)
    lookalikes = {(api, other.partition(".")[0], other) for api, other in read_lookalikes()}
    named = {key for key in PORTS if "*" not in key[2]}
    cases = _with_derived_forms({key[0] for key in (*claims, *lookalikes, *named)} | usage().keys())
    if orphans := {api for api, _, _ in PORTS} - cases.keys():
        raise CaseError(f"ports without a case: {sorted(orphans)}")

    ours = {(mirrored(name), target, name) for target in OLDEST for name in entries(target)}
    keys = {*claims, *named, *(key for key in lookalikes | ours if key[0] in cases)}
    keys |= {(api, "torch", api) for api in cases}
    ports = _ports(keys, cases)
    rows: list[Row] = []
    for key in keys:
        exclusion, case = _exclusion(key, claims[key]), cases.get(key[0])
        if case and not exclusion:
            rows.append(Pair(*key, tuple(claims[key]), case=case, port=ports.get(key, Port())))
        elif claims[key] or key[1] != "torch":
            rows.append(Row(*key, tuple(claims[key]), exclusion))
    return tuple(sorted(rows, key=lambda row: (row.group, row.torch_api, row.name)))


def _with_derived_forms(known: Collection[str]) -> dict[str, Case]:
    """A name that is declared outright keeps its own case."""
    derived = {
        name: case
        for api, case in CASES.items()
        if case.has_forms
        for name in derived_names(api)
        if name in known
    }
    return derived | CASES


def _ports(keys: Collection[Key], cases: Mapping[str, Case]) -> dict[Key, Port]:
    """A port with `*` in its target serves every matching pair of its case."""
    of_case: dict[Case | None, list[Key]] = defaultdict(list)
    for key in keys:
        of_case[cases.get(key[0])].append(key)
    ports: dict[Key, Port] = {}
    # The longer pattern is the more particular, and a plain name the most.
    for (api, _, pattern), port in sorted(PORTS.items(), key=lambda item: len(item[0][2])):
        if "*" in pattern:
            matches = [key for key in of_case[cases[api]] if fnmatchcase(key[2], pattern)]
            if not matches:
                raise CaseError(f"{api} has no pair that matches {pattern}")
            ports |= dict.fromkeys(matches, port)
    ports |= PORTS
    for own, earlier in EARLIER_PORTS.items():
        api, _, pattern = own
        alike = of_case[cases.get(api)] if "*" in pattern else [own] * (own in keys)
        if not (matches := [key for key in alike if fnmatchcase(key[2], pattern)]):
            raise CaseError(f"{api} has a port for earlier releases, but no pair with {pattern}")
        for key in matches:
            port = ports.get(key, Port())
            ports[key] = replace(port, earlier={**port.earlier, **earlier})
    return ports


def _exclusion(key: Key, claims: Sequence[Claim]) -> str:
    api, _, target_api = key
    for name in (api, *_namespaces(api, claims)):
        for pattern, reason in EXCLUSIONS.get(name, ()):
            if fnmatchcase(target_api, pattern):
                return reason
    return ""


def _namespaces(api: str, claims: Sequence[Claim]) -> list[str]:
    """Only `platform` rows may be excluded by the namespace."""
    parts = api.split(".") if any(claim.area == "platform" for claim in claims) else []
    return [f"{'.'.join(parts[:count])}.*" for count in range(len(parts), 0, -1)]


def select_pairs(
    targets: Sequence[str], globs: Sequence[str] = (), shard: tuple[int, int] = (1, 1)
) -> list[Row]:
    rows = [row for row in all_rows() if row.target in targets]
    for glob in globs:
        if not any(fnmatchcase(row.torch_api, glob) for row in rows):
            raise OpdiffError(_no_match(glob, targets))
    index, count = shard
    return [
        row
        for row in rows
        if (not globs or any(fnmatchcase(row.torch_api, glob) for glob in globs))
        and stable_hash(row.group) % count == index - 1
    ]


def _no_match(glob: str, targets: Sequence[str]) -> str:
    apis = sorted({row.torch_api for row in all_rows()}, key=lambda api: (len(api), api))
    if any(fnmatchcase(api, glob) for api in apis):
        return f"{glob!r} has no counterpart in {' or '.join(targets)} that opdiff knows of"
    near = [api for api in apis if api.endswith(f".{glob}")]
    near = near or difflib.get_close_matches(glob, apis, n=3, cutoff=0.8)
    hint = f"did you mean {' or '.join(near)}?" if near else "give a name such as torch.argmin"
    return f"no torch API matches {glob!r}; {hint}"
