"""The search of a pair's gradients, on the samples of its forward search."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from opdiff.inputs import dtypes
from opdiff.inputs.choices import Sample
from opdiff.inputs.values import WEIGHTS, Call, DType, Tensor
from opdiff.language.text import Phase
from opdiff.oracle.gradients import GradientJudge, gradients_in
from opdiff.oracle.verdict import NUMERIC, Aspect, Verdict
from opdiff.programs.program import Program, repeated
from opdiff.programs.side import Side
from opdiff.search import support
from opdiff.search.covering import Depth
from opdiff.search.divergence import Divergence
from opdiff.search.search import Lead, Search
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Outcome, Returned

_MIXTURES = {Depth.SINGLES: 0, Depth.LIGHT: 30, Depth.FULL: 120}
"""How many samples with several unusual options are differentiated, beyond each option alone."""
OF_VALUES = NUMERIC | {Aspect.SHAPE}
_SUSPECTS = 25
_REPEATS = 40


class Backward(Trials):
    """Judges the gradient for one argument, or for all."""

    phase: Phase = "backward"

    def __init__(self, forward: Trials, argument: str = "", like: "Backward | None" = None) -> None:
        super().__init__(forward.reference, forward.side, forward.worker, forward.ahead)
        self._forward = forward
        self._argument = argument
        self._outcomes: dict[Sample, Outcome] = like._outcomes if like else {}
        self.before_deaths: list[Sample] = []
        """What ran shortly before a death that the dying call did not repeat alone."""

    def confirm(self, sample: Sample, earlier: Sample | None = None) -> Verdict:
        self._outcomes.pop(sample, None)
        return super().confirm(sample, earlier)

    def argument_of(self, name: str) -> str:
        """`tensors0` belongs to `tensors`."""
        if name not in self.reference.differentiable:
            return WEIGHTS
        return name if name in self.side.spelling.signature.names else name.rstrip("0123456789")

    def _for_torch(self, samples: list[Sample]) -> list[Sample]:
        due = [sample for sample in samples if sample not in self._outcomes]
        self._forward.run_ahead(due)
        return list(filter(self._is_differentiable, due))

    def _is_differentiable(self, sample: Sample) -> bool:
        is_special = sample.is_invalid or sample.call.overwritten or self._policy(sample).is_random
        if is_special or not has_own_gradient(sample):
            return False
        return _returned_alike(self._forward.verdict(sample))

    def _is_for_target(self, sample: Sample, expected: Outcome) -> bool:
        return bool(gradients_in(expected))

    def _write(self, side: Side, call: Call, draws: int, seed: int) -> Program:
        return side.backward(call, self.reference.differentiable)

    def _actual(self, sample: Sample, limit: float, earlier: Sample | None) -> Outcome:
        if sample not in self._outcomes or earlier:
            deaths = len(self.worker.unrepeated_deaths)
            outcome = super()._actual(sample, limit, earlier)
            if len(self.worker.unrepeated_deaths) > deaths:
                self.before_deaths += [sample, *list(self._outcomes)[:-_SUSPECTS:-1]]
            if earlier:
                return outcome
            self._outcomes[sample] = outcome
        return self._outcomes[sample]

    def _run(self, sample: Sample, limit: float, earlier: Sample | None = None) -> Verdict:
        ahead = self._forward.verdict(sample)
        if not self._is_differentiable(sample):
            return Verdict(ahead.expected, None)
        expected, precise = self._expected(sample)
        if not self._is_for_target(sample, expected):
            return Verdict(expected, None)
        actual = self._actual(sample, limit, earlier)
        if not isinstance(actual, Returned):
            return self._judge(sample)(expected, actual, precise)
        verdict = Verdict(expected, actual)
        verdict.judged |= {Aspect.CRASH, Aspect.HANG, Aspect.RAISES, Aspect.REFUSED}
        # The gradient of another function is not news.
        if ahead.differences.keys().isdisjoint((Aspect.VALUE, Aspect.NONFINITE)):
            arrays = self.reference.side.variables(sample.call)
            inputs = {n: data for n, data in arrays.items() if n in self.reference.differentiable}
            moved = partial(self.reference.moved_gradients, sample.call)
            judge = GradientJudge(inputs, _coarsest(sample.call, ahead), precise, moved)
            judge.judge(verdict, lambda name: self._argument in ("", self.argument_of(name)))
        if ahead.shows(Aspect.ACCURACY):
            verdict.differences.pop(Aspect.ACCURACY, None)
            verdict.judged.discard(Aspect.ACCURACY)
        return verdict


class Repeated(Backward):
    """Each sample many times in a process of its own, so that a corrupted heap is its doing."""

    phase: Phase = "repeated backward"

    def run_ahead(self, samples: Iterable[Sample]) -> None:
        """None may share a process."""

    def _program(self, sample: Sample, earlier: Sample | None) -> Program:
        return repeated(super()._program(sample, None), _REPEATS)

    def _actual(self, sample: Sample, limit: float, earlier: Sample | None) -> Outcome:
        self.worker.isolate()
        return self.worker.run(self._program(sample, None), limit)


class BackwardSearch:
    def __init__(
        self, forward: Trials, depth: Depth, every_sample: bool, leads: Sequence[Lead]
    ) -> None:
        self._forward = forward
        self._leads = leads
        self.trials = Backward(forward)
        self._samples = gradient_samples(forward, depth, every_sample)
        self.search = self._searched(self.trials, self._samples)

    def divergences(self) -> Iterator[tuple[Trials, Divergence]]:
        found = support.divergences(self.search)
        names = (name for v in self.trials.verdicts.values() for name in gradients_in(v.expected))
        arguments = list(dict.fromkeys(map(self.trials.argument_of, names)))
        # Each argument apart, or one wrong gradient would hide the others.
        apart = len(arguments) > 1 and any(d.aspect in OF_VALUES for d in found)
        yield from ((self.trials, d) for d in found if not (apart and d.aspect in OF_VALUES))
        for argument in arguments * apart:
            trials = Backward(self._forward, argument, like=self.trials)
            found = support.divergences(self._searched(trials, self._samples, OF_VALUES))
            yield from ((trials, divergence) for divergence in found)
        yield from self._corruptions()

    def _corruptions(self) -> Iterator[tuple[Trials, Divergence]]:
        trials = Repeated(self._forward)
        for sample in dict.fromkeys(self.trials.before_deaths):
            if trials.verdict(sample).shows(Aspect.CRASH) and not self.trials.verdict(sample).shows(
                Aspect.CRASH
            ):
                yield trials, support.as_drawn(Aspect.CRASH, sample, "loud", trials.phase)
                return

    def _searched(
        self, trials: Backward, samples: list[Sample], aspects: frozenset[Aspect] | None = None
    ) -> Search:
        search = Search(self._forward.reference.space, trials, aspects)
        search.run_samples(samples)
        search.follow(self._leads)
        return search


def is_differentiable(forward: Trials) -> bool:
    case = forward.reference.case
    if case.no_gradient or case.policy.is_random or not case.policy.values:
        return False
    if forward.side.tensors_as_arrays:
        return False
    return case.has_weights or bool(forward.reference.differentiable)


def has_own_gradient(sample: Sample) -> bool:
    """Another spelling has that of the usual one, and a real size's would take seconds to judge."""
    if not sample.extras:
        return True
    manner = sample.call.manner
    is_respelt = any(sample.offered[name].role == "manner" for name in sample.extras)
    if is_respelt and not (manner.is_of_gradients or manner.writes):
        return False
    return not sample.has_real_size


def gradient_samples(forward: Trials, depth: Depth, every_sample: bool = False) -> list[Sample]:
    """Each option alone, and an even selection of the ordinary samples that agreed."""
    singles = dict.fromkeys(forward.reference.space.singles.values())
    others = [
        sample
        for sample, verdict in forward.verdicts.items()
        if sample not in singles
        and sample.offered
        and _returned_alike(verdict)
        and NUMERIC.isdisjoint(verdict.differences)
        and isinstance(verdict.expected, Returned)
        and verdict.expected.output.coarsest
        and sample.is_ordinary
    ]
    count = len(others) if every_sample else min(_MIXTURES[depth], len(others))
    return [*singles, *(others[at * len(others) // count] for at in range(count))]


def _returned_alike(verdict: Verdict) -> bool:
    return (
        isinstance(verdict.expected, Returned)
        and isinstance(verdict.actual, Returned)
        and verdict.differences.keys().isdisjoint((Aspect.STRUCTURE, Aspect.SHAPE))
    )


def _coarsest(call: Call, ahead: Verdict) -> str:
    found = [leaf.dtype for leaf in call.leaves() if isinstance(leaf, Tensor)]
    found += [leaf.name for leaf in call.leaves() if isinstance(leaf, DType)]
    for outcome in (ahead.expected, ahead.actual):
        assert isinstance(outcome, Returned)
        found.append(outcome.output.coarsest)
    return max(filter(dtypes.is_inexact, found), key=dtypes.epsilon, default="float32")
