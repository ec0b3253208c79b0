"""Runs a pair's inputs in one worker, and names what each gave."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from opdiff.check.corpus import Input
from opdiff.language.text import Phase
from opdiff.oracle.gradients import gradients_in
from opdiff.oracle.verdict import Aspect, Note, Verdict
from opdiff.record.outcomes import AGREES, INCONCLUSIVE, MARGINAL, UNJUDGED
from opdiff.search.backward import OF_VALUES, Backward
from opdiff.search.phases import trials_for
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Outcome
from opdiff.workers.worker import Worker


class Bench:
    def __init__(self, forward: Trials) -> None:
        self.forward = forward
        self._phases: dict[Phase, Trials | None] = {}

    def moved_to(self, worker: Worker) -> "Bench":
        """The same call, in a process that has run nothing."""
        worker.isolate()
        worker.known_hangs |= self.forward.worker.known_hangs
        return Bench(Trials(self.forward.reference, self.forward.side, worker))

    def trials(self, phase: Phase, tensor: str = "") -> Trials | None:
        """With `tensor`, a backward pass is judged for its argument alone."""
        if phase not in self._phases:
            self._phases[phase] = trials_for(phase, self.forward)
        trials = self._phases[phase]
        if tensor and phase == "backward" and isinstance(trials, Backward):
            return Backward(self.forward, trials.argument_of(tensor), like=trials)
        return trials

    def outcomes(self, inputs: Iterable[Input]) -> Iterator[tuple[Input, str]]:
        """In their order, and in batches. Those of a phase that the pair lacks are left out."""
        for phase, group in groupby(inputs, lambda item: item.phase):
            if trials := self.trials(phase):
                items = list(group)
                if phase != "initial":
                    trials.run_ahead(item.sample for item in items)
                yield from ((item, self.outcome(item)) for item in items)

    def verdict(self, item: Input) -> Verdict | None:
        trials = self.trials(item.phase)
        return trials.verdict(item.sample) if trials else None

    def gave(self, item: Input) -> Outcome | None:
        trials = self.trials(item.phase)
        return trials.gave.get(item.sample) if trials else None

    def outcome(self, item: Input) -> str:
        verdict = self.verdict(item)
        if verdict is None or verdict.actual is None:
            return UNJUDGED
        if parts := sorted({name for name, _, _ in self.differences(item)}):
            return " ".join(parts)
        has_no_gradient = item.phase == "backward" and Aspect.VALUE not in verdict.judged
        return INCONCLUSIVE if has_no_gradient or Note.INCONCLUSIVE in verdict.notes else AGREES

    def differences(self, item: Input) -> Iterator[tuple[str, Aspect, Trials]]:
        """Each part of the outcome, with its aspect and the trials that show it."""
        trials = self.trials(item.phase)
        if trials is None:
            return
        verdict, judges = trials.verdict(item.sample), {"": trials}
        if isinstance(trials, Backward) and not OF_VALUES.isdisjoint(verdict.differences):
            # Each argument apart, or one wrong gradient would hide the others.
            tensors = {trials.argument_of(name): name for name in gradients_in(verdict.expected)}
            apart = {f":{n.split()[-1]}": self.trials(item.phase, x) for n, x in tensors.items()}
            judges = {suffix: judge for suffix, judge in apart.items() if judge}
        for suffix, judge in judges.items():
            for aspect, difference in judge.verdict(item.sample).differences.items():
                yield (MARGINAL if difference.marginal else aspect.value) + suffix, aspect, judge
