"""Finds every distinct way in which one port differs from torch."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from opdiff.catalogue.manners import CONTAINER
from opdiff.inputs.choices import Sample
from opdiff.language.text import Phase
from opdiff.oracle.verdict import NO_OUTPUT, Aspect, Verdict
from opdiff.search.cause import Cause
from opdiff.search.covering import Coverage, Depth, cover, with_extras
from opdiff.search.reduction import Reducer
from opdiff.search.region import Region
from opdiff.search.space import Space
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Returned

_HIDES_VALUES = NO_OUTPUT | {
    Aspect.STRUCTURE,
    Aspect.SHAPE,
    Aspect.VALUE,
    Aspect.NONFINITE,
    Aspect.DISTRIBUTION,
}
MOST_CAUSES = 12
"""For one aspect. A pair that reaches this is reported as cut short."""
_NIGHTLY_EXAMPLES = 300
_NIGHTLY_RANDOM_EXAMPLES = 30


class Lead(NamedTuple):
    """An input of the corpus, and the aspects in which it differs."""

    phase: Phase
    sample: Sample
    aspects: frozenset[Aspect]


class Search:
    def __init__(
        self,
        space: Space,
        trials: Trials,
        aspects: Set[Aspect] | None = None,
        given: Sequence[Cause] = (),
    ) -> None:
        """What the `given` causes explain is no news."""
        self._given = given
        self._aspects = frozenset(Aspect) if aspects is None else aspects
        self.space = space
        self.trials = trials
        self.causes: list[Cause] = []
        self.cut_short: set[Aspect] = set()
        self._absorbed = 0
        self._coverage = {hiding: Coverage() for hiding in (NO_OUTPUT, _HIDES_VALUES)}
        self._explored = False

    def run_plan(self, depth: Depth) -> None:
        """Each option alone, then all pairs of options around what was found."""
        plainest = self.trials.verdict(self.space.plainest)
        singles = [*self.space.singles.values(), *with_extras(self.space)]
        self.trials.run_ahead(singles)
        for sample in singles:
            self.trials.verdict(sample)
        if not self.has_kernel():
            return
        self._absorb()
        if depth is Depth.SINGLES:
            return
        # First around what gives no output, so that a wrong value cannot hide a crash; then
        # around wrong outputs too, so that one wrong value cannot hide another.
        for hiding, coverage in self._coverage.items():
            barren = {
                item
                for item, sample in self.space.singles.items()
                if sample is not self.space.plainest
                and _tells(plainest, hiding)
                and not _tells(self.trials.verdict(sample), hiding)
            }
            avoid = partial(self._regions, hiding)
            for sample in cover(self.space, coverage, avoid, barren, depth):
                self.trials.verdict(sample)
                self._absorb()
            if not any(cause.aspect in _HIDES_VALUES - NO_OUTPUT for cause in self.causes):
                break
        self._respell()

    def _respell(self) -> None:
        """Where one spelling raises and another works, what raised runs in the other."""
        verdicts = self.trials.verdicts
        raising = [s for s, v in verdicts.items() if v.shows(Aspect.RAISES) and s.is_ordinary]
        for cause in [cause for cause in self.causes if cause.aspect is Aspect.RAISES]:
            for name in (f"{argument}{CONTAINER}" for argument in cause.region.requires):
                if choice := cause.witness.offered.get(name):
                    alike = (
                        cause.witness,
                        *(s for s in raising if cause.explains(cause.aspect, s)),
                    )
                    others = (
                        self.space.sample(s.recipe.choosing(name, choice.labels[-1])) for s in alike
                    )
                    if _tells(self.trials.verdict(next(others)), NO_OUTPUT):
                        self.run_samples(list(others))

    def run_samples(self, samples: Sequence[Sample]) -> None:
        """Samples that another search has planned."""
        if self.trials.verdict(self.space.plainest).shows(Aspect.REFUSED):
            return
        self.trials.run_ahead(samples)
        for sample in samples:
            self.trials.verdict(sample)
        self._absorb()

    def follow(self, leads: Iterable[Lead]) -> None:
        """Explain those that nothing does yet. A witness is drawn again at its usual sizes."""
        for _, sample, aspects in leads:
            wanted = (aspect for aspect in aspects & self._aspects if aspect not in self.cut_short)
            if sample.offered and not all(self._is_explained(a, sample) for a in wanted):
                self.explain(self.space.sample(sample.recipe))

    def _is_explained(self, aspect: Aspect, sample: Sample) -> bool:
        return any(cause.explains(aspect, sample) for cause in (*self._given, *self.causes))

    def explore(self) -> None:
        """The `nightly` profile's addition. Hypothesis stops at a failure, so it is restarted."""
        # Hypothesis takes a fifth of a second to import, and only this profile needs it.
        from opdiff.search.exploring import explore

        self._explored = True
        examples = (
            _NIGHTLY_RANDOM_EXAMPLES if self.space.case.policy.is_random else _NIGHTLY_EXAMPLES
        )
        for attempt in range(MOST_CAUSES):
            found = explore(self.space, lambda s: bool(self._unexplained(s)), examples, attempt)
            if found is None:
                return
            self.explain(found)

    def has_kernel(self) -> bool:
        """False where the plainest call is refused and no ordinary one gives a result."""
        verdicts = self.trials.verdicts
        return not verdicts[self.space.plainest].shows(Aspect.REFUSED) or any(
            sample.is_ordinary and _tells(verdict, NO_OUTPUT)
            for sample, verdict in verdicts.items()
        )

    def _absorb(self) -> None:
        """Take in every verdict not yet seen, with those that reducing them gives rise to."""
        verdicts = self.trials.verdicts
        while self._absorbed < len(verdicts):
            for sample, verdict in list(islice(verdicts.items(), self._absorbed, None)):
                self._absorbed += 1
                for hiding, coverage in self._coverage.items():
                    if _tells(verdict, hiding):
                        coverage.add(sample)
                self.explain(sample)

    def explain(self, sample: Sample) -> None:
        for aspect in self._unexplained(sample):
            if sum(cause.aspect is aspect for cause in self.causes) == MOST_CAUSES:
                self.cut_short.add(aspect)
                continue
            known = [*self._given, *self.causes]
            cause = Reducer(self.space, self.trials, aspect, known).cause_of(sample)
            self.causes.append(replace(cause, explored=self._explored))

    def _unexplained(self, sample: Sample) -> list[Aspect]:
        return [
            aspect
            for aspect in self.trials.verdict(sample).differences
            if aspect in self._aspects
            and aspect not in self.cut_short
            and not self._is_explained(aspect, sample)
        ]

    def _regions(self, aspects: Set[Aspect]) -> list[Region]:
        return [cause.region for cause in self.causes if cause.aspect in aspects]


def _tells(verdict: Verdict, hiding: Set[Aspect]) -> bool:
    """Whether both sides gave a result, with nothing in it that could hide another difference."""
    return (
        isinstance(verdict.expected, Returned)
        and isinstance(verdict.actual, Returned)
        and hiding.isdisjoint(verdict.differences)
    )
