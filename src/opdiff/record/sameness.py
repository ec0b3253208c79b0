"""Whether results made apart may stand in one report: shards, remote workers, a resumed run."""

from collections.abc import Mapping
from typing import Any

import msgspec

from opdiff.record.model import Environment, Results


def first_difference(one: Results, other: Results) -> str:
    """In words, or "" if the two differ only in their shard, processor and pairs."""
    return environment_difference(one.environments, other.environments) or _first(
        _facts(one), _facts(other)
    )


def environment_difference(one: Mapping[str, Environment], other: Mapping[str, Environment]) -> str:
    return _first(_described(one), _described(other))


def _facts(results: Results) -> dict[str, Any]:
    return {
        "opdiff's version": results.opdiff,
        "the profile": results.profile,
        "the seed": results.seed,
        "--api": " ".join(sorted(set(results.apis))),
        **{f"{t}'s baseline": used and used.name for t, used in results.baselines.items()},
    }


def _described(environments: Mapping[str, Environment]) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "the target": " and ".join(sorted(environments.keys() - {"reference"}))
    }
    for role, environment in environments.items():
        fields = msgspec.structs.asdict(environment)
        fields |= fields.pop("accelerator")
        del fields["processor"]
        # Runner images move from one patch release of Python to the next without notice.
        fields["python"] = ".".join(environment.python.split(".")[:2])
        facts |= {f"{role}'s {name}": value for name, value in fields.items()}
    return facts


def _first(one: Mapping[str, Any], other: Mapping[str, Any]) -> str:
    for name in {**one, **other}:
        if one.get(name) != other.get(name):
            values = (side.get(name) for side in (one, other))
            ours, theirs = ("not given" if value in (None, "") else value for value in values)
            return f"{name} is {ours} in one and {theirs} in the other"
    return ""
