"""Runs samples on both sides and keeps the verdicts."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from opdiff.catalogue.policy import Policy
from opdiff.errors import CaseError
from opdiff.inputs.choices import NO_ITEMS, Recipe, Sample
from opdiff.inputs.values import USUAL, Call
from opdiff.language.text import Phase
from opdiff.oracle.distribution import MORE_DRAWS
from opdiff.oracle.judge import Judge, is_an_answer
from opdiff.oracle.precise import Precise
from opdiff.oracle.verdict import NO_OUTPUT, Aspect, Verdict
from opdiff.programs.layer_helpers import UNLOADED, WRONG_LAYOUT
from opdiff.programs.layers import STATE
from opdiff.programs.program import Program, preceded, switched_off
from opdiff.programs.side import Side
from opdiff.programs.spellings import Templated
from opdiff.search.reference import Reference
from opdiff.workers.outcomes import Died, Outcome, Raised, Returned
from opdiff.workers.worker import TIME_LIMIT, Worker

_LIMIT_AFTER_A_HANG = 0.1
"""Mapping a hang takes dozens of calls. `confirm` gives the witness its full time."""
_AT_A_REAL_SIZE = 1.0
"""Its effort makes that 11 s for a million by two. A kernel that needs so long is quadratic."""
_FIRST_COMPILATION = 10
"""The process that follows a hang is new, and must warm its compiler up again."""
FIRST_DRAWS = 10
"""Draws are seeded, so a change in their distribution shows in the bits of the first."""
_LARGE = 5
"""Of a program's effort."""
_UNUSABLE = NO_OUTPUT | {Aspect.STRUCTURE, Aspect.FORM, Aspect.SHAPE}
Ahead = dict[tuple[Phase, Sample], Outcome]


class Trials:
    """One way to call a target, tried against torch. Subclasses try other phases of the call."""

    phase: Phase = "forward"

    def __init__(
        self, reference: Reference, side: Side, worker: Worker, ahead: Ahead | None = None
    ) -> None:
        self.reference = reference
        self.side = side
        self.worker = worker
        self.verdicts: dict[Sample, Verdict] = {}
        """In the order in which the samples ran."""
        self.gave: dict[Sample, Outcome] = {}
        """What the target first gave for `program(sample)`."""
        self.ahead = {} if ahead is None else ahead
        """What the target gave before its verdict was asked for. A port's phases share it."""
        self._has_died = False
        compiles_itself = reference.case.is_optimizer and not side.compiles
        self._switch = side.dialect.compiler_switch if compiles_itself else ""
        self._draws: dict[Sample, int] = {}
        self._apis = reference.side.api, side.api
        self._limit = TIME_LIMIT
        self._long_limit = worker.hang_limit
        self._cut_short: set[Sample] = set()
        """Stopped before the long limit, so perhaps only slow."""

    def verdict(self, sample: Sample) -> Verdict:
        if sample not in self.verdicts:
            verdict = self._uncompiled(sample) or self._run(sample, self._limit)
            if verdict.needs_more_draws:
                self._draws[sample] = MORE_DRAWS * self._policy(sample).draws
                verdict = self._run(sample, self._limit)
            self.verdicts[sample] = verdict
        return self.verdicts[sample]

    def run_ahead(self, samples: Iterable[Sample]) -> None:
        """Runs in batches what `verdict` will be asked for next."""
        due = [s for s in dict.fromkeys(samples) if s not in self.verdicts and not s.has_real_size]
        # A model's outputs are too large to keep many, and its calls too slow to gain.
        if len(due) < 2 or self._switch or self.is_large:
            return
        due = self._for_torch(due)
        self.reference.ask_ahead(
            {self._key(s): partial(self._torch_program, s, s.call) for s in due}
        )
        if not self._has_died and self._apis not in self.worker.known_hangs:
            due = [s for s in due if (self.phase, s) not in self.ahead]
            due = [s for s in due if self._is_for_target(s, self.expected(s))]
            outcomes = self.worker.run_ahead([self.program(sample) for sample in due])
            self.ahead |= {(self.phase, s): gave for s, gave in zip(due, outcomes, strict=False)}
            self._has_died = len(outcomes) < len(due)

    def keep(self, sample: Sample, outcome: Outcome) -> None:
        """What its glimpse gave. If that was all of it, a verdict need not run it again."""
        if not (self._switch or self._draws_of(sample) or isinstance(outcome, Died)):
            self.ahead[self.phase, sample] = outcome

    def confirm(self, sample: Sample, earlier: Sample | None = None) -> Verdict:
        """Run the sample again in a process that has run nothing else, as a reproducer does."""
        self.worker.isolate()
        self.ahead.pop((self.phase, sample), None)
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

    def glimpse(self, sample: Sample) -> Program:
        """The same at less cost: only its first draws, and without an optimizer's compiler."""
        draws = min(self._draws_of(sample), FIRST_DRAWS)
        program = self._write(self.side, sample.call, draws, self._seed(sample, 1))
        return switched_off(program, self._switch) if self._switch else program

    def expected(self, sample: Sample) -> Outcome:
        return self._expected(sample)[0]

    def programs(self, sample: Sample, earlier: Sample | None) -> tuple[Program, Program]:
        """torch's program and the target's, as they ran."""
        return self._torch_program(sample, sample.call), self._program(sample, earlier)

    def after(self, sample: Sample, variable: str) -> list[Outcome]:
        """An input as torch's call and the target's leave it."""
        ours, theirs = (
            replace(program, body=f"{program.body}\nresult = {variable}", draws=0)
            for program in self.programs(sample, None)
        )
        return [self.reference.ask(ours), self.worker.run(theirs)]

    def leaves_the_same(self, sample: Sample) -> bool:
        """Then a receiver lacks an in-place call's result only because that result is wrong."""
        difference = self.verdict(sample).differences[Aspect.MUTATION]
        left = self.after(sample, difference.variable) if difference.variable else []
        data = [
            x.output.data for x in left if isinstance(x, Returned) and x.output.data is not None
        ]
        return len(data) == 2 and np.array_equal(data[0], data[1], equal_nan=True)

    def _uncompiled(self, sample: Sample) -> Verdict | None:
        """An optimizer's mixtures are compiled only where they differ in a way not yet seen."""
        if not self._switch or len(sample.recipe.choices) < 2:
            return None
        self.ahead[self.phase, sample] = self.worker.run(self.glimpse(sample))
        verdict = self._run(sample, self._limit)
        self.ahead.pop((self.phase, sample), None)
        seen = {aspect for other in self.verdicts.values() for aspect in other.differences}
        if verdict.differences.keys() <= seen - NO_OUTPUT:
            return verdict
        del self.gave[sample]
        return None

    @cached_property
    def is_large(self) -> bool:
        """Such as a whole network."""
        return self.program(self.reference.space.plainest).effort >= _LARGE

    def _for_torch(self, samples: list[Sample]) -> list[Sample]:
        return samples

    def _is_for_target(self, sample: Sample, expected: Outcome) -> bool:
        if sample.extras or sample.models:
            return isinstance(expected, Returned) and self._is_telling(sample)
        # An in-place call returns its input, so it has no view to look for.
        return is_an_answer(expected) and not (self.side.in_place and sample.call.overwritten)

    def _is_telling(self, sample: Sample) -> bool:
        """Another manner must be one that torch documents, of a call that works as it is."""
        if not self.reference.has_order_of(sample.call):
            return False
        manners = [name for name in sample.extras if sample.offered[name].role == "manner"]
        if sample.call.manner == USUAL or not manners:
            # Where the call is code of ours, so is its way with an argument of another type.
            is_retyped = bool(manners) or NO_ITEMS in sample.choices.values()
            return not (is_retyped and isinstance(self.side.spelling, Templated))
        usual = self.verdict(self.reference.space.sample(sample.recipe.without(manners[-1])))
        return usual.actual is not None and _UNUSABLE.isdisjoint(usual.differences)

    def _is_due_to_defaults(self, sample: Sample, verdict: Verdict, limit: float) -> bool:
        """To pass a late argument by position, the earlier ones are given torch's defaults."""
        call = sample.call.map(lambda value: value)
        parameters = self.reference.case.signature.parameters
        added = [p for p in parameters if p.name in {*call.manner.by_position} - {*call.arguments}]
        if not (added and verdict.differences):
            return False
        call.arguments |= {p.name: ast.literal_eval(str(p.default)) for p in added}
        call.manner = USUAL
        named = self._run(Sample(call, Recipe(sample.recipe.seed)), limit)
        return verdict.differences.keys() <= named.differences.keys()

    def _key(self, sample: Sample) -> object:
        return self.phase, sample, self._draws_of(sample)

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
        program_of = partial(self._torch_program, sample)
        return self.reference.answer(self._key(sample), sample.call, program_of)

    def _actual(self, sample: Sample, limit: float, earlier: Sample | None) -> Outcome:
        if self._apis not in self.worker.known_hangs:
            # Or a slow call on a slow machine would be reported as a hang.
            limit = self._long_limit
        if sample.has_real_size:
            limit = min(limit, _AT_A_REAL_SIZE)
        ahead = self.ahead.pop((self.phase, sample), None)
        # On a card each second try of a death would cost another import.
        run = (
            self.worker.run_once
            if self._has_died and self.worker.device != "cpu"
            else self.worker.run
        )
        actual = ahead or run(self._program(sample, earlier), limit)
        self._has_died |= isinstance(actual, Died)
        if not earlier:
            self.gave.setdefault(sample, actual)
        if isinstance(actual, Died) and actual.hung:
            if limit < self._long_limit:
                self._cut_short.add(sample)
            self.expect_hangs()
        return actual

    def _run(self, sample: Sample, limit: float, earlier: Sample | None = None) -> Verdict:
        expected, precise = self._expected(sample)
        if not self._is_for_target(sample, expected):
            return Verdict(expected, None)
        actual = self._actual(sample, limit, earlier)
        if self.side.layer and isinstance(expected, Returned):
            self._check_weights(actual)
        verdict = self._judge(sample)(expected, actual, precise)
        if sample.is_invalid and Aspect.RAISES in verdict.differences:
            # torch let wrong input through, as it may for an empty tensor. Rejecting it is right.
            return Verdict(expected, None)
        if self._is_due_to_defaults(sample, verdict, limit):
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
