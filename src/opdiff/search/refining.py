"""Tests a condition as a prediction on other values, and drops what only luck had put there."""

from collections.abc import Callable, Iterator, Mapping

from msgspec.structs import replace

from opdiff.inputs.choices import Recipe, Sample
from opdiff.inputs.shapes import LONG
from opdiff.inputs.values import Tensor
from opdiff.language.text import Condition, Options
from opdiff.search.space import Space

_SEEDS = (1, 2)
_OF_DATA = ("shape", "data")

Shows = Callable[[Sample], bool | None]
"""None where the sample cannot tell, or another finding accounts for it."""


def refined(condition: Condition, witness: Sample, space: Space, shows: Shows) -> Condition:
    """For a wrong value, which may be right on a few elements by chance."""
    first, *mirrors = condition.requires
    drawn = space.sample(Recipe(witness.recipe.seed, witness.recipe.choices))
    roles = {name: choice.role for name, choice in drawn.offered.items()}

    def shows_with(name: str, label: str, requires: Options) -> bool:
        return any(map(shows, _fresh(space, drawn, {name: label}, requires)))

    requires = dict(first)
    for name in (name for name in first if roles.get(name) in _OF_DATA):
        choice = drawn.offered[name]
        others = [n for n in choice.labels if n not in {*first[name], *choice.edges, *choice.alone}]
        # Where nothing ordinary shows it, the clause is no matter of luck.
        if not choice.edges.issuperset(first[name]):
            added = [label for label in others if shows_with(name, label, {})]
            # The witness's own menu may lack an option that another dtype's has.
            labels = dict.fromkeys((*choice.labels, *first[name]))
            requires[name] = [n for n in labels if n in (*first[name], *added)]
            if added == others and added:
                del requires[name]
    unless = {
        name: kept
        for name, labels in condition.unless.items()
        if (kept := [n for n in labels if not shows_with(name, n, requires)])
    }
    circumstance = condition.circumstance
    if circumstance in ("", "mostly"):
        circumstance = "mostly" if unless and not requires else ""
    alternatives = [requires, *mirrors] if requires.keys() == first.keys() else [requires]
    return replace(condition, requires=alternatives, unless=unless, circumstance=circumstance)


def without_false_lengths(condition: Condition, witness: Sample, space: Space) -> Condition:
    """A long axis is not the cause if the witness, once shrunk, has none."""
    drawn = space.sample(Recipe(witness.recipe.seed, witness.recipe.choices))
    shrunk = _with_long_axes(drawn) - _with_long_axes(witness)
    first = condition.requires[0]
    kept = {
        name: labels
        for name, labels in first.items()
        if len(labels) > 1 or name not in (f"{argument}.shape" for argument in shrunk)
    }
    if kept == first:
        return condition
    return replace(condition, requires=[kept], circumstance="some sizes")


def _with_long_axes(sample: Sample) -> set[str]:
    tensors = ((n, x) for n, x in sample.call.arguments.items() if isinstance(x, Tensor))
    return {name for name, x in tensors if max(x.shape, default=0) >= LONG}


def _fresh(
    space: Space, witness: Sample, change: Mapping[str, str], requires: Options
) -> Iterator[Sample]:
    """The witness with that change: under other seeds, and with the other required values."""
    own = {**witness.recipe.choices, **change}
    values = [
        {name: label}
        for name, labels in requires.items()
        if name in witness.offered and witness.offered[name].role == "data"
        for label in labels[:3]
    ]
    for seed, more in (*((seed, {}) for seed in _SEEDS), *((_SEEDS[0], v) for v in values)):
        sample = space.sample(Recipe(witness.recipe.seed + seed, {**own, **more}))
        if {**own, **more}.items() <= sample.choices.items():
            yield sample
