"""Runs samples on both sides and keeps the verdicts."""

from functools import partial

from opdiff.catalogue.policy import Policy
from opdiff.errors import CaseError
from opdiff.inputs.choices import Sample
from opdiff.inputs.values import Call
from opdiff.language.text import Phase
from opdiff.oracle.distribution import MORE_DRAWS
from opdiff.oracle.judge import Judge, is_an_answer
from opdiff.oracle.precise import Precise
from opdiff.oracle.verdict import Aspect, Verdict
from opdiff.programs.layer_helpers import UNLOADED, WRONG_LAYOUT
from opdiff.programs.layers import STATE
from opdiff.programs.program import Program, preceded
from opdiff.programs.side import Side
from opdiff.search.reference import Reference
from opdiff.workers.outcomes import Died, Outcome, Raised, Returned
from opdiff.workers.worker import HANG_LIMIT, TIME_LIMIT, Worker

_LIMIT_AFTER_A_HANG = 0.1
"""Mapping a hang takes dozens of calls. `confirm` gives the witness its full time."""
_FIRST_COMPILATION = 10
"""The process that follows a hang is new, and must warm its compiler up again."""


class Trials:
    """One way to call a target, tried against torch. Subclasses try other phases of the call."""

    phase: Phase = "forward"

    def __init__(self, reference: Reference, side: Side, worker: Worker) -> None:
        self.reference = reference
        self.side = side
        self.worker = worker
        self.verdicts: dict[Sample, Verdict] = {}
        """In the order in which the samples ran."""
        self.gave: dict[Sample, Outcome] = {}
        """What the target first gave for `program(sample)`."""
        self._draws: dict[Sample, int] = {}
        self._apis = reference.side.api, side.api
        self._limit = TIME_LIMIT
        self._long_limit = max(TIME_LIMIT, HANG_LIMIT / worker.patience)
        self._cut_short: set[Sample] = set()
        """Stopped before the long limit, so perhaps only slow."""

    def verdict(self, sample: Sample) -> Verdict:
        if sample not in self.verdicts:
            verdict = self._run(sample, self._limit)
            if verdict.needs_more_draws:
                self._draws[sample] = MORE_DRAWS * self._policy(sample).draws
                verdict = self._run(sample, self._limit)
            self.verdicts[sample] = verdict
        return self.verdicts[sample]

    def confirm(self, sample: Sample, earlier: Sample | None = None) -> Verdict:
        """Run the sample again in a process that has run nothing else, as a reproducer does."""
        self.worker.restart()
        limit = self._long_limit if sample in self._cut_short else TIME_LIMIT
        return self._run(sample, limit, earlier)

    def expect_hangs(self) -> None:
        self.worker.known_hangs.add(self._apis)
        self._limit = self.limit_after_a_hang

    @property
    def limit_after_a_hang(self) -> float:
        is_quick = self.worker.device == "cpu" and not self.side.compiles
        return _LIMIT_AFTER_A_HANG * (1 if is_quick else _FIRST_COMPILATION)

    def program(self, sample: Sample) -> Program:
        """The target's."""
        return self._program(sample, None)

    def expected(self, sample: Sample) -> Outcome:
        return self._expected(sample)[0]

    def programs(self, sample: Sample, earlier: Sample | None) -> tuple[Program, Program]:
        """torch's program and the target's, as they ran."""
        return self._torch_program(sample, sample.call), self._program(sample, earlier)

    def _write(self, side: Side, call: Call, draws: int, seed: int) -> Program:
        return side.program(call, draws, seed)

    def _policy(self, sample: Sample) -> Policy:
        return self.reference.case.policy_of(sample.call)

    def _judge(self, sample: Sample) -> Judge:
        side, policy = self.side, self._policy(sample)
        has_view, has_state = bool(side.view) and not policy.draws, self.reference.case.has_weights
        return Judge(side.dialect.name, policy, side.tensors_as_arrays, has_view, has_state)

    def _seed(self, sample: Sample, offset: int) -> int:
        """Never 0 for a random call: MindSpore reads that as "no seed"."""
        seed = (2 * sample.recipe.seed + self._draws_of(sample)) % 2**30 + 1 + offset
        return seed * self._policy(sample).is_random

    def _draws_of(self, sample: Sample) -> int:
        return self._draws.get(sample, self._policy(sample).draws)

    def _torch_program(self, sample: Sample, call: Call) -> Program:
        draws = self._draws_of(sample)
        return self._write(self.reference.side, call, draws, self._seed(sample, 0))

    def _program(self, sample: Sample, earlier: Sample | None) -> Program:
        draws = self._draws_of(sample)
        # Another seed than torch's, or torch against itself would test nothing.
        program = self._write(self.side, sample.call, draws, self._seed(sample, 1))
        return preceded(program, self._write(self.side, earlier.call, 0, 0)) if earlier else program

    def _expected(self, sample: Sample) -> tuple[Outcome, Precise]:
        key = (self.phase, sample, self._draws_of(sample))
        return self.reference.answer(key, sample.call, partial(self._torch_program, sample))

    def _actual(self, sample: Sample, limit: float, earlier: Sample | None) -> Outcome:
        if self._apis not in self.worker.known_hangs:
            # Or a slow call on a slow machine would be reported as a hang.
            limit = self._long_limit
        actual = self.worker.run(self._program(sample, earlier), limit)
        if not earlier:
            self.gave.setdefault(sample, actual)
        if isinstance(actual, Died) and actual.hung:
            if limit < self._long_limit:
                self._cut_short.add(sample)
            self.expect_hangs()
        return actual

    def _run(self, sample: Sample, limit: float, earlier: Sample | None = None) -> Verdict:
        expected, precise = self._expected(sample)
        # An in-place call returns its input, so it has no view to look for.
        if not is_an_answer(expected) or (self.side.in_place and sample.call.overwritten):
            return Verdict(expected, None)
        actual = self._actual(sample, limit, earlier)
        if self.side.layer and isinstance(expected, Returned):
            self._check_weights(actual)
        verdict = self._judge(sample)(expected, actual, precise)
        if sample.is_invalid and Aspect.RAISES in verdict.differences:
            # torch let wrong input through, as it may for an empty tensor. Rejecting it is right.
            return Verdict(expected, None)
        return verdict

    def _check_weights(self, actual: Outcome) -> None:
        """A weight that we failed to load would pass for the vendor's wrong result."""
        assert self.side.layer
        if isinstance(actual, Raised) and actual.message.startswith(WRONG_LAYOUT):
            raise CaseError(actual.message)
        unloaded = actual.output.at([STATE, UNLOADED]) if isinstance(actual, Returned) else None
        for name in unloaded.text.split() if unloaded else ():
            if not self.side.layer.weights.accounts_for(name, self.reference.weight_names):
                raise CaseError(f"the port's weights do not map the target's {name}")
