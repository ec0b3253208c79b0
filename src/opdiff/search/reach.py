"""Whether ordinary model code could meet a difference. docs/verdicts.md gives the rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice, product

import numpy as np

from opdiff.catalogue.tables import read_table
from opdiff.inputs import fills
from opdiff.inputs.choices import Recipe, Sample
from opdiff.inputs.values import Array, Call, DType, Tensor
from opdiff.language.text import Options
from opdiff.oracle.verdict import Aspect, Difference
from opdiff.programs.gradients import GRADIENTS
from opdiff.search.space import Space

_DTYPES = frozenset({"float32", "int64", "bool", "float16", "bfloat16"})
_HALVES = ("float16", "bfloat16")
_MODERATE = (0.05, 8.0)
"""The largest magnitude of a tensor in half precision."""
_EXACT_VALUES = (fills.TIES, fills.HALVES)
"""In floats, which seldom hit a value exactly."""
_MOST_TRIED = 60


@cache
def _rare_options(family: str) -> list[tuple[str, list[str]]]:
    """Patterns of choices, with the options of theirs that valid code seldom takes."""
    rows = (row for row in read_table("rare-options.csv") if fnmatchcase(family, row["family"]))
    return [(row["choice"], row["options"].split(" | ")) for row in rows]


def _is_rare(space: Space, choices: Mapping[str, str]) -> bool:
    return any(
        label in options and fnmatchcase(name, pattern)
        for name, label in choices.items()
        for pattern, options in _rare_options(space.case.family)
    )


def is_ordinary_call(sample: Sample, space: Space) -> bool:
    if sample.models:
        return True
    call = sample.call
    if not sample.is_ordinary or call.probes_for_view or _is_rare(space, sample.recipe.choices):
        return False
    # An inverse FFT, say, takes nothing but complex numbers.
    usual = _DTYPES | _dtypes(space.plainest.call)
    if space.case.name.startswith("torchvision."):
        usual |= {"uint8"}
    exact = [n.partition(".")[0] for n, label in sample.choices.items() if label in _EXACT_VALUES]
    has_ties = any("float" in getattr(call.arguments.get(name), "dtype", "") for name in exact)
    floats = [x.data for x in call.leaves() if isinstance(x, Tensor) and "float" in x.dtype]
    has_ties |= any(np.signbit(data[data == 0]).any() for data in floats)
    halves = [x.data for x in call.leaves() if isinstance(x, Tensor) and x.dtype in _HALVES]
    sizes = (float(abs(data[np.isfinite(data)]).max(initial=0)) for data in halves)
    is_moderate = all(_MODERATE[0] <= size <= _MODERATE[1] for size in sizes if size)
    return _dtypes(call) <= usual and is_moderate and not has_ties


def is_met(sample: Sample, space: Space, aspect: Aspect, difference: Difference) -> bool:
    is_answer = aspect is not Aspect.ACCEPTS and difference.in_domain
    if difference.path[:1] == (GRADIENTS,):
        # A gradient that is wrong only at zero is wrong at a kink.
        has_zeros = fills.ZEROS in sample.recipe.choices.values()
        is_answer &= not (has_zeros or _is_rare(space, {"the gradient": str(difference.path[-1])}))
    return is_answer and is_ordinary_call(sample, space)


def unshrunk(witness: Sample, condition: Options) -> Sample:
    """Without the small shapes that its condition does not ask for."""
    if not witness.offered:
        return witness
    choices = {
        name: label
        for name, label in witness.recipe.choices.items()
        if name in condition or witness.offered[name].role != "shape"
    }
    return replace(witness, recipe=replace(witness.recipe, choices=choices))


def ordinary_calls(
    space: Space, witness: Recipe, conditions: Sequence[Options]
) -> Iterator[Sample]:
    """The ordinary samples under these conditions that are otherwise like the witness."""
    seen: set[Sample] = set()
    for condition in conditions:
        kept = witness.choices if condition is conditions[0] else {}
        for labels in islice(product(*condition.values()), _MOST_TRIED):
            wanted = dict(zip(condition, labels, strict=True))
            for choices in (wanted, {**kept, **wanted}):
                sample = space.sample(Recipe(witness.seed, choices))
                fits = sample not in seen and wanted.items() <= sample.choices.items()
                seen.add(sample)
                if fits and is_ordinary_call(sample, space):
                    yield sample


def _dtypes(call: Call) -> set[str]:
    """numpy's default, float64, is ordinary in an array."""
    leaves = list(call.leaves())
    arrays = {x.data.dtype.name for x in leaves if isinstance(x, Array)} - {"float64", "uint8"}
    tensors = {x.dtype for x in leaves if isinstance(x, Tensor)}
    return arrays | tensors | {x.name for x in leaves if isinstance(x, DType)}
