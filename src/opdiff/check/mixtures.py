"""Samples that take several unusual options at once, and how many of them the corpus holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, islice, product

from opdiff.inputs.choices import Item, Sample
from opdiff.inputs.stream import stable_hash
from opdiff.language.text import Phase
from opdiff.search.covering import crowded, together
from opdiff.search.space import Space
from opdiff.search.support import main_dtype_choice

KEPT: dict[tuple[Phase, str], int] = {
    ("forward", "two arguments"): 32,
    ("forward", "crowded"): 7,
    ("forward", "crowded, in any dtype"): 5,
    ("backward", "crowded"): 2,
}
"""The first so many of each series. ci/mutation/distil.py measures what they catch."""
_HALVES = ("is float16", "is bfloat16")


def distilled(space: Space) -> Iterator[tuple[Phase, Sample]]:
    for name, samples in series(space).items():
        counts = {phase: count for (phase, its), count in KEPT.items() if its == name}
        first = list(islice(samples, max(counts.values(), default=0)))
        yield from ((phase, s) for phase, count in counts.items() for s in first[:count])


def in_half_precision(space: Space) -> Iterator[Sample]:
    """Each ordinary argument and shape, with the main operand in float16 and in bfloat16."""
    by_role, main = _ordinary_options(space), main_dtype_choice(space)
    halves = [item for item in by_role["dtype"] if item[0] == main and item[1] in _HALVES]
    return _paired(space, product(halves, by_role["argument"] + by_role["shape"]))


def series(space: Space) -> dict[str, Iterator[Sample]]:
    by_role = _ordinary_options(space)
    arguments, data = by_role["argument"], by_role["shape"] + by_role["data"]
    return {
        "two arguments": _paired(space, combinations(arguments, 2)),
        "an argument with data": _paired(space, product(arguments, data)),
        # A target is likeliest to have a kernel for the plainest dtype.
        "crowded": crowded(space, by_role["dtype"]),
        "crowded, in any dtype": crowded(space, ()),
    }


def _ordinary_options(space: Space) -> dict[str, list[Item]]:
    by_role: dict[str, list[Item]] = defaultdict(list)
    for item, sample in space.singles.items():
        choice = space.choice(item)
        if sample.is_ordinary and item[1] != choice.labels[0] and item[1] not in choice.alone:
            by_role[choice.role].append(item)
    return by_role


def _paired(space: Space, pairs: Iterable[tuple[Item, Item]]) -> Iterator[Sample]:
    distinct = [(first, second) for first, second in pairs if first[0] != second[0]]
    distinct.sort(key=lambda pair: stable_hash(repr(pair)))
    yield from filter(None, (together(space, *pair) for pair in distinct))
