"""Plans samples until every reachable pair of options has been tried together."""

import enum
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from itertools import combinations

from opdiff.inputs.choices import Choice, Item, Recipe, Sample, Source, label_of, unmarked
from opdiff.inputs.shapes import REAL_SIZES
from opdiff.inputs.stream import stable_hash
from opdiff.language.options import BY_KEYWORD, BY_POSITION
from opdiff.search.region import Region
from opdiff.search.space import Space

_MOST_EXITS = 4
_RESPELT = {BY_POSITION: 4, BY_KEYWORD: 2}
"""So many options of each argument meet each spelling."""
_SMALL_SPACE = 64
"""Up to this many options, every pair of them costs too little to leave any out."""


class Depth(enum.Enum):
    SINGLES = "each option alone"
    LIGHT = "each argument with every option, and the essential pairs of the others"
    FULL = "every pair of options"


class Coverage:
    """The pairs of options that have met in a sample which told us something."""

    def __init__(self) -> None:
        # Sets of options are bit masks, since every sample adds all its pairs.
        self._bits: dict[Item, int] = defaultdict(lambda: 1 << len(self._bits))
        self._met: dict[Item, int] = defaultdict(int)

    def add(self, sample: Sample) -> None:
        mask = self.mask(sample.choices.items())
        for item in sample.choices.items():
            self._met[item] |= mask

    def mask(self, items: Set[Item]) -> int:
        return sum(map(self._bits.__getitem__, items))

    def have_met(self, first: Item, second: Item) -> bool:
        return bool(self._met[first] & self._bits[second])

    def strangers(self, item: Item, mask: int) -> int:
        """How many of these options it has not met."""
        return (mask & ~self._met[item]).bit_count()


def cover(
    space: Space,
    coverage: Coverage,
    avoid: Callable[[], Sequence[Region]],
    barren: Collection[Item],
    depth: Depth,
) -> Iterator[Sample]:
    """Samples for the pairs that `coverage` lacks, outside the regions to avoid.

    The caller runs each sample and updates `coverage` and the regions before taking the next.
    `barren` options yielded nothing alone, so they are not used as filling.
    """
    options = [item for item in space.singles if item[1] not in space.choice(item).alone]
    options = [item for item in options if space.choice(item).has_rivals]
    # Long menus first: their pairs set the least number of samples, and the rest ride along.
    options.sort(key=lambda item: -len(space.choice(item).labels))
    roles = {item: space.choice(item).role for item in options}
    light = depth is Depth.LIGHT and len(options) > _SMALL_SPACE
    for first, second in combinations(options, 2):
        both = (roles[first], roles[second])
        if "argument" not in both and both != ("dtype", "dtype"):
            # Another argument or dtype may make a dtype usable, but no shape or value does.
            if any(roles[item] == "dtype" and item in barren for item in (first, second)):
                continue
            if light and not _is_essential(space, first, second):
                continue
        # One argument often voids another (`fill` means nothing under `padding_mode="edge"`), so
        # two arguments also meet with every other one left as it is.
        alone = both == ("argument", "argument")
        if first[0] == second[0] or (coverage.have_met(first, second) and not alone):
            continue
        wanted = dict((first, second))
        if any(region.contains(wanted) and not region.unless for region in avoid()):
            continue
        if not (plain := together(space, first, second)):
            continue
        attempts = [plain]
        if not alone and first not in barren and second not in barren:
            forced = Recipe(space.seed, {**plain.recipe.choices, **wanted})
            attempts.insert(0, space.generate(_Filling(forced, coverage, barren)))
        # If the crowded sample is rejected or diverges, the plain one still tests the pair.
        for attempt in attempts:
            sample = _leave(space, attempt, wanted, avoid())
            if sample and (alone or not coverage.have_met(first, second)):
                yield sample


def together(space: Space, first: Item, second: Item) -> Sample | None:
    """The plainest sample that takes both options, unless one rules the other out."""
    wanted = dict((first, second))
    context = {**space.singles[first].recipe.choices, **space.singles[second].recipe.choices}
    plain = space.sample(Recipe(space.seed, {**context, **wanted}))
    return plain if _takes(plain, wanted) else None


def crowded(space: Space, barren: Collection[Item]) -> Iterator[Sample]:
    """Ordinary samples without end, of which each takes the options that have met least."""
    coverage = Coverage()
    coverage.add(space.plainest)
    while True:
        yield (sample := space.generate(_Filling(Recipe(space.seed), coverage, barren)))
        coverage.add(sample)


def with_extras(space: Space) -> Iterator[Sample]:
    """Each argument in each spelling, and a real size along its own axis."""
    for item, sample in space.singles.items():
        choice = space.choice(item)
        is_given = choice.role == "argument" and sample.is_ordinary and not sample.extras
        for name, count in _RESPELT.items() if is_given else ():
            if name in sample.offered and item[1] in choice.labels[:count]:
                yield space.sample(sample.recipe.choosing(name, sample.offered[name].labels[-1]))
        if item[1] in REAL_SIZES and "dim" in sample.offered:
            axis = 0 if unmarked(REAL_SIZES[item[1]])[0] > 2 else -1
            yield space.sample(sample.recipe.choosing("dim", label_of(axis)))


def _is_essential(space: Space, first: Item, second: Item) -> bool:
    """Two shapes, or two ordinary options of one tensor."""
    ours, theirs = space.choice(first), space.choice(second)
    same_tensor = ours.name.partition(".")[0] == theirs.name.partition(".")[0]
    ordinary = first[1] not in ours.edges and second[1] not in theirs.edges
    return ours.role == theirs.role == "shape" or (same_tensor and ordinary)


class _Filling(Source):
    """Takes the recipe's options, and elsewhere whichever covers the most new pairs.

    It never adds an edge option: in a result full of NaN, no other pair is really tested.
    """

    def __init__(self, recipe: Recipe, coverage: Coverage, barren: Collection[Item]) -> None:
        super().__init__(recipe)
        self._coverage = coverage
        self._barren = barren
        self._salt = stable_hash(repr((recipe.seed, sorted(recipe.choices.items()))))

    def choose(self, choice: Choice, made: Mapping[str, str]) -> str:
        if (forced := self.recipe.choices.get(choice.name)) in choice.labels:
            return str(forced)
        others = self._coverage.mask({*made.items(), *self.recipe.choices.items()})
        labels = [
            label
            for label in choice.labels
            if label not in choice.edges
            and label not in choice.alone
            and (choice.name, label) not in self._barren
        ] or [choice.labels[0]]
        turn = (self._salt >> len(made)) % len(labels)
        return max(
            labels[turn:] + labels[:turn],
            key=lambda label: self._coverage.strangers((choice.name, label), others),
        )


def _leave(
    space: Space, sample: Sample, wanted: Mapping[str, str], regions: Sequence[Region]
) -> Sample | None:
    """The nearest sample outside the regions that still takes the wanted options."""
    for _ in range(_MOST_EXITS):
        if not _takes(sample, wanted):
            return None
        region = next((region for region in regions if region.contains(sample.choices)), None)
        if region is None:
            return sample
        for name, label in region.exits:
            if (
                name not in wanted
                and name in sample.offered
                and label in sample.offered[name].labels
            ):
                sample = space.sample(sample.recipe.choosing(name, label))
                break
        else:
            return None
    return None


def _takes(sample: Sample, wanted: Mapping[str, str]) -> bool:
    return all(sample.choices.get(name) == label for name, label in wanted.items())
