"""The quick way through a pair: the target alone, in batches, for as long as nothing surprises."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, groupby, islice

from opdiff.check.checking import Check
from opdiff.check.corpus import Input
from opdiff.check.expectations import Expectations
from opdiff.check.fingerprints import NOT_RUN, fingerprint
from opdiff.record.outcomes import ANY
from opdiff.workers.outcomes import Died, Outcome
from opdiff.workers.worker import TIME_LIMIT

_DEATHS = frozenset({"crash", "hang"})
_IN_FULL = 2
"""Inputs on which an optimizer compiles itself as it does for users, beside the plainest."""


class Recognition:
    def __init__(self, check: Check, expected: Expectations, accepted: Mapping[str, str]) -> None:
        """`accepted` are the baseline's fingerprints."""
        self._check = check
        self._expected = expected
        self._accepted = accepted

    def holds(self, inputs: Sequence[Input]) -> bool:
        """Whether no input surprises. The first is set against torch, whatever it gives."""
        check, stored = self._check, self._expected.stored
        if not self._is_as_expected(inputs[:1]):
            return False
        known = [item for item in inputs[1:] if item.key in stored]
        for item in known:
            if ANY in stored[item.key]:
                # It can fail nothing, and might corrupt the heap for the others.
                check.allowed[item.key] = {ANY}
            elif self._accepted.get(item.key) == NOT_RUN:
                self._recognise(item)
        for item, outcome in self._outcomes([i for i in known if i.key not in check.allowed]):
            if trials := check.bench.trials(item.phase):
                trials.keep(item.sample, outcome)
            if fingerprint(outcome) == self._accepted.get(item.key):
                self._recognise(item)
            elif isinstance(outcome, Died) and not _DEATHS & stored[item.key]:
                return False
        if check.fingerprints[inputs[0].key] == self._accepted.get(inputs[0].key):
            check.recognised.add(inputs[0].key)
        check.is_quick = True
        return self._is_as_expected([item for item in inputs if item.key not in check.allowed])

    def _recognise(self, item: Input) -> None:
        check, allowed = self._check, self._expected.stored[item.key]
        check.recognised.add(item.key)
        check.allowed[item.key], check.seen[item] = set(allowed), min(allowed)
        check.fingerprints[item.key] = self._accepted[item.key]

    def _is_as_expected(self, inputs: Iterable[Input]) -> bool:
        for item in inputs:
            self._check.run([item])
            if self._check.surprises(self._expected, [item]):
                return False
        return True

    def _outcomes(self, inputs: Sequence[Input]) -> Iterator[tuple[Input, Outcome]]:
        bench = self._check.bench
        worker, stored = bench.forward.worker, self._expected.stored
        for deaths, items in groupby(inputs, lambda item: _DEATHS & stored[item.key]):
            programs = {
                item: (trials.program if item in inputs[:_IN_FULL] else trials.glimpse)(item.sample)
                for item in items
                if (trials := bench.trials(item.phase))
            }
            gave: Iterator[Outcome]
            if deaths:
                limit = bench.forward.limit_after_a_hang if "hang" in deaths else TIME_LIMIT
                gave = map(partial(worker.run_once, limit=limit), programs.values())
            else:
                ahead = worker.run_ahead(list(programs.values()))
                gave = chain(ahead, map(worker.run, islice(programs.values(), len(ahead), None)))
            yield from zip(programs, gave, strict=True)
