"""Decides whether a finding is one that a baseline already holds."""

from collections.abc import Mapping, Sequence

from opdiff.results.model import KnownFinding

Condition = Mapping[str, Sequence[str]]

_DATA_FACETS = (".values", ".sign", ".shape", ".layout")


def accounts_for(known: KnownFinding, found: KnownFinding) -> bool:
    """The same finding, or one that has narrowed. A condition that has widened is news."""
    if known.id == found.id:
        return known.slight <= found.slight
    return (
        known.kind == found.kind
        and known.slight <= found.slight
        # "For some sizes or values" says too little to vouch for what the `ci` plan finds.
        and known.explored <= found.explored
        and bool(found.conditions)
        and all(
            any(_within(narrow, wide, found.slight) for wide in known.conditions)
            for narrow in found.conditions
        )
    )


def _within(narrow: Condition, wide: Condition, slight: bool) -> bool:
    # Which data tips a slight error over the envelope varies with the instruction set.
    names = [name for name in wide if not (slight and name.endswith(_DATA_FACETS))]
    return all(name in narrow and set(narrow[name]) <= set(wide[name]) for name in names)
