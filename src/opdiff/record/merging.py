"""Joins the shards of one run."""

import re
from collections.abc import Mapping

import msgspec

from opdiff.errors import OpdiffError
from opdiff.record.causes import shared_causes
from opdiff.record.model import Results
from opdiff.record.sameness import first_difference

_MIXED = "mixed"
_MOST_SHARDS = 10_000


def merge(shards: Mapping[str, Results]) -> tuple[Results, list[str]]:
    """The whole run, and what it lacks in words. `shards` are by the names of their folders."""
    (first_name, first), *_ = shards.items()
    count = _place(first_name, first)[1]
    folders: dict[int, str] = {}
    for name, shard in shards.items():
        if shard.trace:
            raise OpdiffError(f"{name} is a trace, and no shard of a run")
        if difference := first_difference(first, shard):
            raise OpdiffError(f"{first_name} and {name} are not of one run: {difference}")
        index, its_count = _place(name, shard)
        if its_count != count:
            raise OpdiffError(f"{first_name} is shard {first.shard}, but {name} is {shard.shard}")
        if folders.setdefault(index, name) != name:
            raise OpdiffError(f"{folders[index]} and {name} are both shard {shard.shard}")

    missing = [f"{index}/{count}" for index in range(1, count + 1) if index not in folders]
    wording = "shards {} are missing" if len(missing) > 1 else "shard {} is missing"
    lacks = [wording.format(", ".join(missing))] * bool(missing)
    lacks += [
        f"shard {s.shard} in {name} is incomplete" for name, s in shards.items() if not s.complete
    ]
    pairs = sorted(
        (pair for shard in shards.values() for pair in shard.pairs), key=lambda p: p.name
    )
    whole = msgspec.structs.replace(
        first,
        created=max(shard.created for shard in shards.values()),
        shard="1/1",
        complete=not lacks,
        pairs=pairs,
        causes=shared_causes(pairs),
    )
    # Hosted runners come with whichever processor is free, so that is no reason to refuse.
    for role, environment in whole.environments.items():
        if len({shard.environments[role].processor for shard in shards.values()}) > 1:
            environment.processor = _MIXED
            if baseline := whole.baselines.get(role):
                baseline.same_processor = False
    return whole, lacks


def _place(name: str, shard: Results) -> tuple[int, int]:
    parts = re.fullmatch(r"([0-9]{1,5})/([0-9]{1,5})", shard.shard)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]) <= _MOST_SHARDS:
        raise OpdiffError(f"{name}: {shard.shard!r} is not a shard")
    return int(parts[1]), int(parts[2])
