"""Compares the weights that a new layer starts with."""

from dataclasses import replace

from opdiff.catalogue.policy import POOLED, Policy
from opdiff.inputs.choices import Sample
from opdiff.inputs.values import Call
from opdiff.language.text import Phase
from opdiff.oracle.distribution import compare_draws
from opdiff.oracle.elements import Elements
from opdiff.oracle.verdict import Aspect, Verdict
from opdiff.programs.program import Program
from opdiff.programs.side import Side
from opdiff.search import support
from opdiff.search.divergence import Divergence
from opdiff.search.space import Space
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Returned

_MOST_CONSTRUCTORS = 8


class Initial(Trials):
    phase: Phase = "initial"

    def __init__(self, forward: Trials) -> None:
        super().__init__(forward.reference, forward.side, forward.worker, forward.ahead)
        self._forward = forward

    def divergence(self) -> Divergence | None:
        """One for all the shapes that show it. If the plainest do, it holds for any."""
        samples = self.samples(self.reference.space)[:_MOST_CONSTRUCTORS]
        found = (
            support.as_drawn(Aspect.DISTRIBUTION, sample, "edge", self.phase)
            for sample in samples
            if self.verdict(sample).shows(Aspect.DISTRIBUTION)
        )
        first = next(found, None)
        if first is None or first.witness is samples[0]:
            return first
        return replace(first, variants=[other.condition.requires[0] for other in found])

    def samples(self, space: Space) -> list[Sample]:
        """One for each set of the weights' shapes."""
        assert self.side.layer
        assert self.side.layer.shapes_of
        by_shapes: dict[str, Sample] = {}
        for sample in space.singles.values():
            is_plain = sample.is_ordinary and not sample.extras
            if is_plain and self._forward.verdict(sample).shows(Aspect.STATE) is not None:
                by_shapes.setdefault(repr(self.side.layer.shapes_of(sample.call)), sample)
        return list(by_shapes.values())

    def _policy(self, sample: Sample) -> Policy:
        return POOLED

    def _write(self, side: Side, call: Call, draws: int, seed: int) -> Program:
        return side.initial(call, seed)

    def _run(self, sample: Sample, limit: float, earlier: Sample | None = None) -> Verdict:
        expected, actual = self._expected(sample)[0], self._actual(sample, limit, earlier)
        verdict = Verdict(expected, actual)
        if isinstance(expected, Returned) and isinstance(actual, Returned):
            for name, ours in (expected.output.items or {}).items():
                theirs = actual.output.at([name])
                # A tensor that is absent or of another size is a finding of the forward search.
                if theirs is None or theirs.data is None or ours.data is None:
                    continue
                if ours.data.size and ours.data.shape == theirs.data.shape:
                    elements = Elements((name,), ours.data, theirs.data, (ours.dtype, theirs.dtype))
                    compare_draws(elements, POOLED, verdict)
                if verdict.differences:
                    break
        return verdict
