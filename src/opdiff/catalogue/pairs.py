"""Joins claims, cases and ports into the pairs of a run."""

import difflib
import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from opdiff.catalogue.claims import Claim, read_claims
from opdiff.catalogue.model import Pair, Port
from opdiff.catalogue.registry import CASES, PORTS
from opdiff.errors import CaseError, OpdiffError
from opdiff.inputs.stream import stable_hash


@cache
def all_pairs() -> tuple[Pair, ...]:
    """Every pair that has a case. Pairs of one case are adjacent, so they share torch's answers."""
    package = importlib.import_module("opdiff_cases")
    for module in pkgutil.walk_packages(package.__path__, "opdiff_cases."):
        importlib.import_module(module.name)
    if orphans := {api for api, _, _ in PORTS} - CASES.keys():
        raise CaseError(f"ports without a case: {sorted(orphans)}")

    claims: dict[tuple[str, str, str], list[Claim]] = defaultdict(list)
    for claim in read_claims():
        if claim.torch_api in CASES:
            claims[claim.torch_api, claim.target, claim.target_api].append(claim)
    keys = {*claims, *PORTS, *((api, "torch", api) for api in CASES)}
    return tuple(
        Pair(*key, CASES[key[0]], tuple(claims[key]), PORTS.get(key, Port()))
        for key in sorted(keys, key=lambda key: (CASES[key[0]].name, key))
    )


def select_pairs(
    targets: Sequence[str], globs: Sequence[str] = (), shard: tuple[int, int] = (1, 1)
) -> list[Pair]:
    pairs = [pair for pair in all_pairs() if pair.target in targets]
    for glob in globs:
        if not any(fnmatchcase(pair.torch_api, glob) for pair in pairs):
            raise OpdiffError(_no_match(glob, targets))
    index, count = shard
    return [
        pair
        for pair in pairs
        if (not globs or any(fnmatchcase(pair.torch_api, glob) for glob in globs))
        and stable_hash(pair.case.name) % count == index - 1
    ]


def _no_match(glob: str, targets: Sequence[str]) -> str:
    if any(fnmatchcase(api, glob) for api in CASES):
        return f"{glob!r} has no documented counterpart in {' or '.join(targets)}"
    if any(fnmatchcase(claim.torch_api, glob) for claim in read_claims()):
        return f"{glob!r} is in the vendors' tables, but opdiff has no case for it yet"
    near = [api for api in CASES if api.endswith(f".{glob}")]
    near = near or difflib.get_close_matches(glob, CASES, n=3, cutoff=0.8)
    hint = f"did you mean {' or '.join(near)}?" if near else "give a name such as torch.argmin"
    return f"no torch API matches {glob!r}; {hint}"
