"""Derives a pair's documented port from its claims and the installed signature."""

from collections.abc import Sequence
from dataclasses import dataclass

from opdiff.catalogue.model import Pair
from opdiff.programs.spellings import Bound, Spelling, Templated, built_name, naming, verbatim

# Tables often say "only the names differ" without giving the names.
SYNONYMS = {
    "dim": ("axis", "axes"),
    "dim0": ("axis0",),
    "dim1": ("axis1",),
    "dim2": ("axis2",),
    "dims": ("axis", "axes"),
    "eps": ("epsilon",),
    "fill": ("fill_value",),
    "index": ("indices",),
    "input": ("x", "input_x"),
    "keepdim": ("keepdims", "keep_dims"),
    "other": ("y",),
    "p": ("prob",),
    "size": ("shape",),
    "target": ("label", "labels"),
}


@dataclass(frozen=True)
class Installed:
    """What a worker found under an API's name."""

    exists: bool
    likely_name: str = ""
    positions: Sequence[str] = ()
    keywords: Sequence[str] = ()
    is_property: bool = False
    hinted: Sequence[str] = ()
    """Where there is no signature: the parameters that the docstring or schema names."""
    signatures: Sequence[str] = ()
    """For readers: one for each overload."""

    @property
    def names(self) -> set[str]:
        return {*self.positions, *self.keywords, *self.hinted}


def candidate_ports(pair: Pair, installed: Installed) -> list[Spelling]:
    """The ways to follow the tables, torch's own spelling first where a table promises it.

    Paddle accepts torch's keywords and argument order through wrappers that its signatures do
    not show, so only a run can tell whether the installed version needs the renames.
    """
    case = pair.case
    if pair.port.call:
        return [Templated(case.signature, naming(pair.port.call, pair.target_api))]
    as_torch = verbatim(case, pair.target_api, pair.target, installed.is_property)
    if case.script or installed.is_property or pair.target == "torch":
        return [as_torch]
    names = [parameter.name for parameter in case.signature.parameters]
    renames = renames_of(pair, installed, names)
    stated = {*pair.port.renames, *(name for claim in pair.claims for name in claim.renames)}
    is_promised = any(claim.promises_drop_in for claim in pair.claims)
    renamed = Bound(
        case.signature,
        pair.target_api,
        renames,
        tuple(installed.positions),
        built=built_name(case),
        guessed=tuple(name for name in renames if is_promised and name not in stated),
    )
    # Who trusts a lookalike's name tries torch's spelling first too.
    drop_in = not pair.claims or any(claim.claim == "same" for claim in pair.claims)
    return [as_torch, renamed] if drop_in and renames else [renamed]


def renames_of(pair: Pair, installed: Installed, names: Sequence[str]) -> dict[str, str]:
    """The target's names for those of torch's parameters that it calls otherwise."""
    known = installed.names
    renames = {}
    for name in names:
        found = [claim.renames[name] for claim in pair.claims if name in claim.renames]
        if known:
            guesses = (*pair.case.synonyms.get(name, ()), *SYNONYMS.get(name, ()))
            # `dim1` may stand for `axis1`, but not where torch has an `axis1` of its own.
            found += [guess for guess in guesses if guess not in names]
            found = [n for n in (name, *found) if n in known]
        if found and found[0] != name:
            renames[name] = found[0]
    return {**renames, **pair.port.renames}
