"""Holds each input's outcome against what the baseline allows, and settles every surprise."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from opdiff.catalogue.model import Pair
from opdiff.check.bench import Bench
from opdiff.check.corpus import Input
from opdiff.check.expectations import Expectations
from opdiff.check.fingerprints import fingerprint
from opdiff.language.text import Condition, Text, text
from opdiff.oracle.verdict import Aspect
from opdiff.record.finding import Finding
from opdiff.record.outcomes import ANY, UNJUDGED, Allowed, described, input_key, is_better, is_worse
from opdiff.search import history
from opdiff.search.describe import write_finding
from opdiff.search.divergence import Divergence, severity_of
from opdiff.search.trials import Trials
from opdiff.workers.pool import WorkerPool

_MOST_TRIED = 12
"""Of the inputs that surprise in one way. One that repeats speaks for them all."""


class Check:
    def __init__(self, pair: Pair, bench: Bench, pool: WorkerPool, before: Allowed) -> None:
        self._pair = pair
        self._hanging = {key for key, allowed in before.items() if "hang" in allowed}
        self._pool = pool
        self.bench = bench
        self.seen: dict[Input, str] = {}
        self.allowed: Allowed = {}
        """What a baseline made of this run will allow."""
        self.fingerprints: dict[str, str] = {}
        self.recognised: set[str] = set()
        """The keys of the inputs that gave the very output that was accepted."""
        self.is_quick = False
        """The baseline's verdicts stand, so only the other inputs were set against torch."""
        self.changed: set[Input] = set()
        """Their outcome is another than the baseline's, and fresh processes repeat it."""
        self.evidence: dict[str, Finding] = {}
        self.flukes: list[Text] = []

    def run(self, inputs: Sequence[Input]) -> None:
        due = (item for item in inputs if item not in self.seen)
        for hangs, group in groupby(due, lambda item: item.key in self._hanging):
            items = list(group)
            for item in items if hangs else ():
                if trials := self.bench.trials(item.phase):
                    trials.expect_hangs()
            for item, outcome in self.bench.outcomes(items):
                self.seen[item], self.allowed[item.key] = outcome, {outcome}
                self.fingerprints[item.key] = fingerprint(self.bench.gave(item))

    def has_recognised(self, finding: Finding) -> bool:
        return input_key(finding.phase, finding.witness.call) in self.recognised

    def settle(self, expected: Expectations, inputs: Sequence[Input]) -> None:
        for alike in self.surprises(expected, inputs):
            self._settle(alike, expected)

    def surprises(self, expected: Expectations, inputs: Sequence[Input]) -> list[list[Input]]:
        """Those that went the same way are together. The others keep what they were allowed."""
        surprises: dict[object, list[Input]] = defaultdict(list)
        for item in (i for i in inputs if i in self.seen and expected.vouches_for(i)):
            now, before = self.seen[item], expected.of(item)
            is_stored = item.key in expected.stored and UNJUDGED not in (now, *before)
            if is_stored:
                self.allowed[item.key] |= before
            if is_worse(now, before) and not is_worse(now, {expected.by_processor(item.sample)}):
                self.allowed[item.key] |= before
                self.flukes.append(text("{a}; {b}", a=_told(item, now), b=_BY_PROCESSOR))
            elif is_worse(now, before) or (is_stored and is_better(now, before)):
                surprises[item.phase, frozenset(before), now].append(item)
        return list(surprises.values())

    def alone(self, is_thorough: bool = False) -> Iterator[Bench]:
        """Fresh processes, the first like that of a reproducer."""
        yield self.bench.moved_to(self._pool.main)
        yield from map(self.bench.moved_to, self._pool.others(is_thorough))

    def _settle(self, alike: list[Input], expected: Expectations) -> None:
        before = expected.of(alike[0])
        if any(self._repeats(item, before, expected) for item in alike[:_MOST_TRIED]):
            self.changed.update(alike)
            self.allowed |= {item.key: {self.seen[item]} for item in alike}
            return
        self.flukes.append(_told(alike[0], self.seen[alike[0]]))
        for item in alike:
            self.allowed[item.key] |= before - {ANY}

    def _repeats(self, item: Input, before: set[str], expected: Expectations) -> bool:
        now = self.seen[item]
        departs = is_worse if is_worse(now, before) else is_better
        # What a stray access does is a matter of luck, which must run out before a run fails.
        is_thorough = departs is is_worse and not item.sample.is_ordinary and not self.evidence
        first = None
        for bench in self.alone(is_thorough):
            outcome = _patiently(bench, item) if is_worse("hang", before) else bench.outcome(item)
            if not departs(outcome, before):
                is_steady = first is None and not expected.known.pair.unsteady
                return is_steady and departs is is_worse and self._needs_earlier_call(item, before)
            first = first or bench
            if "hang" in outcome.split():
                break
        if first and departs is is_worse:
            trials, divergence = _worse_part(first, item, before)
            self._keep_evidence(item, trials, divergence)
        return True

    def _needs_earlier_call(self, item: Input, before: set[str]) -> bool:
        if not item.sample.is_ordinary or item.phase == "initial":
            return False
        trials, divergence = _worse_part(self.bench, item, before)
        if not (found := history.after_one_call(trials, divergence)):
            return False
        condition = Condition(phase=item.phase, circumstance="earlier call")
        trials.verdicts[item.sample] = found[1]
        self._keep_evidence(
            item, trials, replace(divergence, condition=condition, earlier=found[0])
        )
        return True

    def _keep_evidence(self, item: Input, trials: Trials, divergence: Divergence) -> None:
        verdict = trials.verdict(item.sample)
        if divergence.aspect is Aspect.REFUSED:
            # A lost kernel is no finding, but a script shows it as it would any error.
            verdict = replace(
                verdict, differences={Aspect.RAISES: verdict.differences[Aspect.REFUSED]}
            )
            divergence = replace(divergence, aspect=Aspect.RAISES, severity="loud")
        self.evidence[item.key] = write_finding(self._pair, trials, divergence, verdict)


_BY_PROCESSOR = Text("it depends on the processor")


def _patiently(bench: Bench, item: Input) -> str:
    """In a pair that has a hang the limit is short, and a slow call would pass for another."""
    worker = bench.forward.worker
    known, worker.known_hangs = worker.known_hangs, set()
    try:
        return bench.outcome(item)
    finally:
        worker.known_hangs |= known


def _worse_part(bench: Bench, item: Input, before: set[str]) -> tuple[Trials, Divergence]:
    parts = list(bench.differences(item))
    _, aspect, trials = next((part for part in parts if is_worse(part[0], before)), parts[0])
    difference = trials.verdict(item.sample).differences[aspect]
    severity = severity_of(aspect, difference, not item.sample.is_ordinary)
    return trials, Divergence(aspect, item.sample, severity, _condition(item))


def _condition(item: Input) -> Condition:
    options = {name: [label] for name, label in item.sample.recipe.choices.items()}
    return Condition([options], phase=item.phase, circumstance="" if options else "plainest")


def _told(item: Input, outcome: str) -> Text:
    return text("{a}: {b}", a=described([outcome]), b=_condition(item))
