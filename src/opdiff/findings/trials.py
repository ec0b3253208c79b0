"""Runs samples on both sides and keeps the verdicts."""

from opdiff.catalogue.forms import is_in_place
from opdiff.catalogue.model import Case
from opdiff.inputs.choices import Sample
from opdiff.inputs.values import Call
from opdiff.oracle.distribution import MORE_DRAWS
from opdiff.oracle.judge import Judge, is_an_answer
from opdiff.oracle.precise import Precise
from opdiff.oracle.verdict import Aspect, Verdict
from opdiff.programs.dialects import TORCH
from opdiff.programs.program import Program, Side, in_float64, preceded
from opdiff.programs.spellings import verbatim
from opdiff.workers.outcomes import Died, Outcome
from opdiff.workers.worker import TIME_LIMIT, Worker

_LIMIT_AFTER_A_HANG = 0.1
"""Mapping a hang takes dozens of calls. `confirm` gives the witness the full limit again."""


class Reference:
    """torch's answers for one API, computed once for all its pairs."""

    def __init__(self, case: Case, api: str, worker: Worker) -> None:
        self.case = case
        self.installed = worker.describe(api)
        spelling = verbatim(case, api, "torch", self.installed.is_property)
        self.side = Side(TORCH, api, spelling, is_in_place(api), case.view)
        self._worker = worker
        self._answers: dict[tuple[Sample, int], tuple[Outcome, Precise]] = {}

    def program(self, sample: Sample, draws: int) -> Program:
        return self.side.program(sample.call, draws, _seed(sample, draws))

    def answer(self, sample: Sample, draws: int) -> tuple[Outcome, Precise]:
        if (sample, draws) not in self._answers:
            outcome = self._worker.run(self.program(sample, draws))
            self._answers[sample, draws] = outcome, Precise(sample.call, self._in_float64)
        return self._answers[sample, draws]

    def _in_float64(self, call: Call) -> Outcome:
        return self._worker.run(in_float64(self.side.program(call)))


class Trials:
    """One way to call a target, tried against torch."""

    def __init__(self, reference: Reference, side: Side, worker: Worker) -> None:
        self.reference = reference
        self.side = side
        self.worker = worker
        self.verdicts: dict[Sample, Verdict] = {}
        """In the order in which the samples ran."""
        policy = reference.case.policy
        has_view = bool(side.view) and not policy.draws
        self._judge = Judge(side.dialect.name, policy, side.tensors_as_arrays, has_view)
        self._draws: dict[Sample, int] = {}
        self._limit = TIME_LIMIT

    def verdict(self, sample: Sample) -> Verdict:
        if sample not in self.verdicts:
            verdict = self._run(sample, self._limit)
            if verdict.needs_more_draws:
                self._draws[sample] = MORE_DRAWS * self.reference.case.policy.draws
                verdict = self._run(sample, self._limit)
            self.verdicts[sample] = verdict
        return self.verdicts[sample]

    def confirm(self, sample: Sample, earlier: Sample | None = None) -> Verdict:
        """Run the sample again in a process that has run nothing else, as a reproducer does."""
        self.worker.restart()
        return self._run(sample, TIME_LIMIT, earlier)

    def programs(self, sample: Sample, earlier: Sample | None) -> tuple[Program, Program]:
        """torch's program and the target's, as they ran."""
        reference = self.reference.program(sample, self._draws_of(sample))
        return reference, self._program(sample, earlier)

    def _draws_of(self, sample: Sample) -> int:
        return self._draws.get(sample, self.reference.case.policy.draws)

    def _program(self, sample: Sample, earlier: Sample | None) -> Program:
        draws = self._draws_of(sample)
        # Another seed than torch's, or torch against itself would test nothing.
        program = self.side.program(sample.call, draws, _seed(sample, draws) + 1)
        return preceded(program, self.side.program(earlier.call)) if earlier else program

    def _run(self, sample: Sample, limit: float, earlier: Sample | None = None) -> Verdict:
        expected, precise = self.reference.answer(sample, self._draws_of(sample))
        # An in-place call returns its input, so it has no view to look for.
        if not is_an_answer(expected) or (self.side.in_place and sample.call.overwritten):
            return Verdict(expected, None)
        actual = self.worker.run(self._program(sample, earlier), limit)
        if isinstance(actual, Died) and actual.hung and self.worker.device == "cpu":
            self._limit = _LIMIT_AFTER_A_HANG
        verdict = self._judge(expected, actual, precise)
        if sample.is_invalid and Aspect.RAISES in verdict.differences:
            # torch let wrong input through, as it may for an empty tensor. Rejecting it is right.
            return Verdict(expected, None)
        return verdict


def _seed(sample: Sample, draws: int) -> int:
    """Never 0, which MindSpore reads as "no seed"."""
    return (2 * sample.recipe.seed + draws) % 2**30 + 1
