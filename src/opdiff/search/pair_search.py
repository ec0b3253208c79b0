"""The search of one pair: its plan, then what the corpus shows beyond that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from opdiff.inputs.choices import Recipe, Sample
from opdiff.language.text import Condition, Phase
from opdiff.language.translator import english
from opdiff.oracle.verdict import Aspect
from opdiff.record.matching import same_kind
from opdiff.record.model import Example, PairResult
from opdiff.search import support
from opdiff.search.cause import Cause
from opdiff.search.covering import Depth
from opdiff.search.divergence import KINDS, Divergence, kind_of, severity_of
from opdiff.search.phases import LaterPhases, trials_for
from opdiff.search.search import Lead, Search
from opdiff.search.trials import Trials

Found = tuple[Trials, Divergence]


@dataclass(frozen=True)
class SearchOptions:
    depth: Depth
    setting: str = ""
    """torch's build and the target's device, on which verdicts depend."""
    is_wanted: bool = False
    """Even for a pair that the check settles."""
    explores: bool = False
    compiles: bool = False
    is_draft: bool = False
    """For whoever writes a case: findings are not confirmed."""


class PairSearch:
    def __init__(self, forward: Trials, options: SearchOptions, result: PairResult) -> None:
        """It fills in what `result` says of samples and kernels."""
        self._forward = forward
        self._options = options
        self._result = result
        self._found: list[Found] = []

    def run(self, leads: Sequence[Lead]) -> Iterator[Found]:
        """`leads` are the corpus's inputs that differ. Each divergence comes as it is found."""
        steps = self._planned(leads), self._examples(), self._later(leads), self._stored(leads)
        return self._noted(*steps)

    def extend(
        self, leads: Sequence[Lead], given: Mapping[Phase, list[Cause]], novel: Sequence[Lead]
    ) -> Iterator[Found]:
        """Only reduces the leads that the given causes do not explain.

        The `novel` ones show a kind of difference that the baseline lacks.
        """
        self._search = Search(self._forward.reference.space, self._forward)
        return self._noted(self._reduced(leads, given), self._stored(novel))

    def _noted(self, *steps: Iterator[Found]) -> Iterator[Found]:
        for found in chain(*steps):
            self._found.append(found)
            yield found

    def _reduced(
        self, leads: Sequence[Lead], given: Mapping[Phase, list[Cause]]
    ) -> Iterator[Found]:
        for phase in dict.fromkeys(lead.phase for lead in leads):
            if trials := trials_for(phase, self._forward):
                search = Search(trials.reference.space, trials, given=given.get(phase, []))
                search.follow(lead for lead in leads if lead.phase == phase)
                yield from ((trials, found) for found in support.divergences(search))

    def _planned(self, leads: Sequence[Lead]) -> Iterator[Found]:
        forward, result = self._forward, self._result
        search = self._search = Search(forward.reference.space, forward)
        search.run_plan(self._options.depth)
        search.follow(lead for lead in leads if lead.phase == "forward")
        if self._options.explores and not forward.reference.case.nightly_only:
            search.explore()
        found = support.divergences(search)
        result.compared = support.compared(search)
        result.dtypes = support.dtype_table(search)
        result.gaps = support.other_gaps(search)
        result.notes = support.note_counts(search)
        result.computed_on = support.places(search)
        return ((forward, divergence) for divergence in found)

    def _examples(self) -> Iterator[Found]:
        self._result.examples = []
        for title, call in self._forward.reference.case.examples.items():
            sample = Sample(call, Recipe(self._forward.reference.space.seed))
            texts = [d.summary for d in self._forward.verdict(sample).differences.values()]
            self._result.examples.append(Example(title, [english(t) for t in texts], texts))
            yield from self._unreported(sample, Condition(circumstance="example", detail=title))

    def _later(self, leads: Sequence[Lead]) -> Iterator[Found]:
        backward = [lead for lead in leads if lead.phase == "backward"]
        later = LaterPhases(self._forward, self._options.depth, self._options.explores, backward)
        yield from list(later.divergences())
        self._result.gradients_compared = later.gradients_compared
        self._result.gaps += later.gaps

    def _stored(self, leads: Sequence[Lead]) -> Iterator[Found]:
        """A witness may need its very sizes or values, which no condition can name."""
        space = self._forward.reference.space
        for lead in leads:
            if lead.sample.offered and space.sample(lead.sample.recipe) is not lead.sample:
                kinds = (kind_of(aspect, lead.sample, lead.phase) for aspect in lead.aspects)
                if not all(self._has(kind, lead.phase) for kind in kinds):
                    condition = Condition(phase=lead.phase, circumstance="stored input")
                    yield from self._unreported(lead.sample, condition)

    def _unreported(self, sample: Sample, condition: Condition) -> Iterator[Found]:
        """Its differences of a kind that no finding has."""
        trials = trials_for(condition.phase, self._forward)
        if trials is None or support.is_refused(self._search, sample, trials.verdict(sample)):
            return
        for aspect, difference in trials.verdict(sample).differences.items():
            if aspect in KINDS.keys() - {Aspect.KINK} and not self._has(
                kind_of(aspect, sample, trials.phase), trials.phase
            ):
                severity = severity_of(aspect, difference, not sample.is_ordinary)
                yield trials, Divergence(aspect, sample, severity, condition)

    def _has(self, kind: str, phase: str) -> bool:
        return any(same_kind(d.kind, kind) and d.phase == phase for _, d in self._found)
