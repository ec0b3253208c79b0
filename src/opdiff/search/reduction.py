"""Reduces a diverging sample to its condition and its smallest input."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from opdiff.inputs.choices import Choice, Item, Recipe, Sample
from opdiff.language.translator import english
from opdiff.oracle.verdict import Aspect
from opdiff.search.cause import Cause
from opdiff.search.region import Region
from opdiff.search.space import Space
from opdiff.search.trials import Trials

_SEEN_ON_INVALID_INPUT = (Aspect.ACCEPTS, Aspect.CRASH, Aspect.HANG)
_PARTICULARS = re.compile(r"b?float|u?int|bool|complex|double|[^a-z]")
"""What varies between two reports of one error: dtypes, sizes and values."""


@dataclass(frozen=True)
class Reducer:
    """Follows one aspect. It stays out of the known causes, so that it cannot slide into one."""

    space: Space
    trials: Trials
    aspect: Aspect
    known: Sequence[Cause]

    def cause_of(self, sample: Sample) -> Cause:
        witness = self._plainest(sample)
        region = self._region_around(witness)
        # Start again from the plainest option that diverges, so that neither the condition nor
        # the witness depends on which sample happened to show it first.
        recipe = witness.recipe
        for name, labels in region.requires.items():
            edges = witness.offered[name].edges
            recipe = recipe.choosing(name, min(labels, key=edges.__contains__))
        plainer = self.space.sample(recipe)
        if plainer is not witness and self._diverges(plainer):
            witness = self._plainest(plainer)
            region = self._region_around(witness)
        return Cause(self.aspect, region, witness)

    def _shows(self, sample: Sample) -> bool | None:
        verdict = self.trials.verdict(sample)

        def is_known(aspect: Aspect) -> bool:
            return any(cause.explains(aspect, sample) for cause in self.known)

        if self.aspect is Aspect.VALUE and verdict.shows(Aspect.ACCURACY):
            # The same fault on milder input, unless a known slight error accounts for it.
            slight = [cause for cause in self.known if cause.aspect is Aspect.ACCURACY]
            if any(cause.explains(Aspect.ACCURACY, sample) for cause in slight):
                return False
            return None if is_known(Aspect.ACCURACY) else True
        if self.aspect is Aspect.ACCURACY and verdict.shows(Aspect.VALUE):
            return None
        shown = verdict.shows(self.aspect)
        return None if shown and is_known(self.aspect) else shown

    def _diverges(self, sample: Sample) -> bool:
        return bool(self._shows(sample) and self.trials.verdict(sample).shows(self.aspect))

    def _plainest(self, sample: Sample) -> Sample:
        """Reset whatever can be reset while the aspect still differs."""
        while True:
            recipe = sample.recipe
            simpler = [
                *(recipe.without(name) for name in reversed(list(recipe.choices))),
                replace(recipe, elements={}),
                replace(recipe, sizes={}),
                replace(recipe, seed=self.space.seed),
            ]
            for candidate in map(self.space.sample, simpler):
                if candidate is not sample and self._diverges(candidate):
                    sample = candidate
                    break
            else:
                return sample

    def _region_around(self, witness: Sample) -> Region:
        """Try every other option of every choice, one at a time."""
        requires, unless = {}, {}
        exits: list[Item] = []
        around = {
            name: {label: self._neighbour(witness, choice, label) for label in choice.labels}
            for name, choice in witness.offered.items()
        }
        self.trials.run_ahead(s for samples in around.values() for s in samples.values() if s)
        for name, choice in witness.offered.items():
            shown = {label: self._shows(s) if s else None for label, s in around[name].items()}
            shown[witness.choices[name]] = True
            diverging = tuple(label for label in shown if shown[label])
            agreeing = tuple(label for label in shown if shown[label] is False)
            ordinary = [label for label in agreeing if label not in choice.edges]
            if shown[choice.labels[0]]:
                required = len(ordinary) > len(diverging)
            else:
                # Where only the plainest option cannot be judged, the choice is incidental.
                others = [label for label in choice.labels[1:] if label not in choice.edges]
                incidental = len(others) > 1 and all(shown[label] for label in others)
                # But an error for every value of an argument is that argument's doing.
                incidental &= choice.role != "argument" or self.aspect is not Aspect.RAISES
                required = not incidental or shown[choice.labels[0]] is False
            if required or name in witness.extras:
                requires[name] = diverging
            elif agreeing:
                unless[name] = agreeing
            exits += [(name, label) for label in ordinary]
        exits.sort(key=lambda item: item[0] not in requires)
        return Region(requires, unless, tuple(exits))

    def _neighbour(self, witness: Sample, choice: Choice, label: str) -> Sample | None:
        """The witness with another option. None if that could tell nothing."""
        telling = label in choice.invalid and self.aspect in _SEEN_ON_INVALID_INPUT
        telling |= choice.name in witness.extras and label in choice.extra
        if label == witness.choices[choice.name] or (label in choice.alone and not telling):
            return None
        if witness.extras and choice.name not in witness.recipe.choices:
            return None
        recipe = witness.recipe.choosing(choice.name, label)
        sample = self.space.sample(recipe)
        # An integer tensor cannot hold NaN: where one option removes another, nothing is learnt.
        intact = all(sample.choices.get(name) == taken for name, taken in recipe.choices.items())
        return sample if intact else None


def smallest_witness(space: Space, trials: Trials, cause: Cause) -> Sample:
    """The witness with the fewest elements, among the shapes and sizes that show the same."""
    wanted = symptom(trials, cause.aspect, cause.witness)
    best = cause.witness
    if cause.aspect is Aspect.HANG or best.extras:
        # With fewer elements a near-endless loop may just finish, and a real size is none.
        return best

    def needs(sample: Sample, name: str) -> bool:
        return not trials.verdict(space.sample(sample.recipe.without(name))).shows(cause.aspect)

    # A smaller input may diverge for another reason, such as having one element. Then the
    # options that the witness needed would no longer matter.
    essential = [
        name
        for name in cause.witness.recipe.choices
        if cause.witness.offered[name].role != "shape" and needs(cause.witness, name)
    ]

    def improves(recipe: Recipe) -> bool:
        nonlocal best
        sample = space.sample(recipe)
        better = (
            _element_count(sample) < _element_count(best)
            and cause.region.contains(sample.choices)
            and symptom(trials, cause.aspect, sample) == wanted
            and all(needs(sample, name) for name in essential)
        )
        best = sample if better else best
        return better

    for name, choice in cause.witness.offered.items():
        if choice.role == "shape":
            for label in choice.labels:
                if label not in choice.edges:
                    improves(best.recipe.choosing(name, label))
    for name in list(best.sizes):
        least, size = best.sizes.get(name, (0, 0))
        for smaller in (n for n in (1, 2, 3, 4, 6, 8, 16, 32, 64) if least <= n < size):
            if improves(replace(best.recipe, sizes={**best.recipe.sizes, name: smaller})):
                break
    return best


def _element_count(sample: Sample) -> int:
    return sum(array.size for array in sample.call.arrays()) or sum(
        size for _, size in sample.sizes.values()
    )


def symptom(trials: Trials, aspect: Aspect, sample: Sample) -> str | None:
    """What must stay the same while a witness shrinks: for an error, its words."""
    difference = trials.verdict(sample).differences.get(aspect)
    if difference is None:
        return None
    has_message = aspect in (Aspect.RAISES, Aspect.ACCEPTS, Aspect.CRASH)
    return _PARTICULARS.sub("", english(difference.summary).lower()) if has_message else ""
