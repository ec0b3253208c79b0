"""Derives a pair's documented port from its claims and the installed signature."""

from collections.abc import Sequence
from dataclasses import dataclass

from opdiff.catalogue.model import Pair
from opdiff.programs.spellings import Bound, Spelling, Templated, verbatim

# Tables often say "only the names differ" without giving the names.
_SYNONYMS = {
    "dim": ("axis",),
    "dim0": ("axis0",),
    "dim1": ("axis1",),
    "fill": ("fill_value",),
    "index": ("indices",),
    "input": ("x", "input_x"),
    "keepdim": ("keepdims",),
    "other": ("y",),
    "p": ("prob",),
    "size": ("shape",),
}


@dataclass(frozen=True)
class Installed:
    """What a worker found under an API's name."""

    exists: bool
    likely_name: str = ""
    positions: Sequence[str] = ()
    keywords: Sequence[str] = ()
    is_property: bool = False


def candidate_ports(pair: Pair, installed: Installed) -> list[Spelling]:
    """The ways to follow the tables, torch's own spelling first where a table promises it.

    Paddle accepts torch's keywords and argument order through wrappers that its signatures do
    not show, so only a run can tell whether the installed version needs the renames.
    """
    case = pair.case
    if pair.port.call:
        return [Templated(case.signature, pair.port.call)]
    as_torch = verbatim(case, pair.target_api, pair.target, installed.is_property)
    if case.script or installed.is_property or pair.target == "torch":
        return [as_torch]
    renames = _renames(pair, installed)
    renamed = Bound(case.signature, pair.target_api, renames, tuple(installed.positions))
    drop_in = any(claim.claim == "same" for claim in pair.claims)
    return [as_torch, renamed] if drop_in and renames else [renamed]


def _renames(pair: Pair, installed: Installed) -> dict[str, str]:
    known = {*installed.positions, *installed.keywords}
    renames = {}
    for parameter in pair.case.signature.parameters:
        name = parameter.name
        documented = [claim.renames[name] for claim in pair.claims if name in claim.renames]
        if known:
            found = [n for n in (name, *documented, *_SYNONYMS.get(name, ())) if n in known]
        else:
            found = documented
        if found and found[0] != name:
            renames[name] = found[0]
    return {**renames, **pair.port.renames}
