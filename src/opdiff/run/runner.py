"""What one pytest process keeps from pair to pair: workers, baselines and torch's answers."""

import traceback
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from opdiff.answers.claims import Evidence, judge_claim
from opdiff.answers.disclosure import is_disclosed
from opdiff.catalogue.fix_library import TOO_OLD, is_written_for, package_of
from opdiff.catalogue.model import Pair, Row
from opdiff.catalogue.tables import usage
from opdiff.check.corpus import Corpus
from opdiff.check.expectations import Known
from opdiff.programs.compiling import obstacle
from opdiff.record.finding import Finding
from opdiff.record.lifetimes import date_findings
from opdiff.record.measurement import Measurement
from opdiff.record.model import PairResult
from opdiff.record.store import open_measured
from opdiff.run.entries import blank_result, unrun_result
from opdiff.run.environments import framework_of
from opdiff.run.pair_run import PairRun
from opdiff.run.pair_setup import PairSetup
from opdiff.run.preflight import Run
from opdiff.search.covering import Depth
from opdiff.search.pair_search import SearchOptions
from opdiff.search.reference import Reference
from opdiff.search.space import Space
from opdiff.workers.pool import WorkerPool
from opdiff.workers.worker import Worker

_IN_USE = 2
"""Recorded models."""


class Runner:
    def __init__(self, run: Run, depth: Depth | None = None, number: int = 0) -> None:
        """Runners that run at once have numbers in a row, and so get different cards."""
        self._run = run
        self._number = number
        self._open = cache(open_measured)
        self._depth = depth
        self._pools: dict[str, WorkerPool] = {}
        self._corpus: Corpus | None = None
        self._reference: Reference | None = None

    def result_of(self, pair: Row) -> PairResult:
        """Never raises for a fault of ours: that is the pair's status, and the run goes on."""
        if not isinstance(pair, Pair):
            return unrun_result(pair)
        if pair.case.nightly_only and self._run.settings.profile != "nightly":
            return unrun_result(pair, f"only the nightly profile runs it: {pair.case.nightly_only}")
        environment = self._run.environments[pair.target]
        pair = pair.of_version(environment.version)
        if package_of(pair.target_api) and not is_written_for(pair.target, environment.version):
            return unrun_result(replace(pair, exclusion=TOO_OLD))
        if environment.mode == "compiled" and (reason := obstacle(pair)):
            return unrun_result(pair, reason)
        try:
            return self._result_of(pair)
        except Exception as error:
            # The next pair must not meet a worker in the middle of a request.
            self.close()
            result = blank_result(pair, "harness-error")
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            result.reason = f"{type(error).__name__}: {error} ({place})"
            return result

    def pool(self, role: str) -> WorkerPool:
        if role not in self._pools:
            python, device = self._run.settings.pythons[role], self._run.environments[role].device
            card = self._number % self._run.cards.get(role, 1)
            self._pools[role] = WorkerPool(framework_of(role), python, device, card)
        return self._pools[role]

    def close(self) -> None:
        while self._pools:
            self._pools.popitem()[1].close()
        self._reference = None

    def _result_of(self, pair: Pair) -> PairResult:
        key, identity = (pair.torch_api, pair.target_api), self._run.identity(pair.target)
        others = [self._read(path, pair) for path in self._run.replay_files.get(pair.target, ())]
        elsewhere = [f for other in others if key in other.pairs for f in other.pairs[key].findings]
        known, lender = self._known(pair)
        pool, options = self.pool(pair.target), self._options(pair)
        setup = PairSetup(pair, *self._shared(pair), pool, options, known)
        result = PairRun(setup).run(elsewhere, self._to_cure(pair))
        pool.end_pair()
        result.borrowed_baseline = lender
        date_findings(result.findings, key, identity, others)
        evidence = Evidence(
            result,
            identity,
            is_converted=bool(pair.port.call),
            namesake="" if pair.target_api else _namesake(pair, pool.main),
        )
        for finding in result.findings:
            is_converted = bool(pair.port.prescribed) and finding.documented
            finding.documented = is_converted or is_disclosed(finding, pair.claims)
        result.claims = [judge_claim(claim, evidence) for claim in pair.claims]
        return result

    def _shared(self, pair: Pair) -> tuple[Corpus, Reference]:
        """An operation's pairs run in a row, and share their inputs and torch's answers."""
        if self._corpus is None or self._corpus.space.case is not pair.case:
            self._corpus = Corpus(Space(pair.case, 0))
        if self._reference is None or self._reference.side.api != pair.torch_api:
            seed = self._run.settings.seed
            space = Space(pair.case, seed) if seed else self._corpus.space
            self._reference = Reference(space, pair.torch_api, self.pool("reference").main)
        return self._corpus, self._reference

    def _options(self, pair: Pair) -> SearchOptions:
        settings = self._run.settings
        compiles, is_nightly = settings.mode == "compiled", settings.profile == "nightly"
        identity, torch = self._run.identity(pair.target), self._run.environments["reference"]
        # An operation's first name and the names that models use get the most care.
        matters = pair.torch_api == pair.case.name or usage().get(pair.torch_api, 0) >= _IN_USE
        depth = Depth.FULL if matters or is_nightly else Depth.LIGHT
        return SearchOptions(
            depth=self._depth or (Depth.SINGLES if compiles else depth),
            setting=f"{identity.reference} {torch.commit} {identity.device} {identity.mode}",
            is_wanted=settings.profile != "ci" or settings.seed != 0,
            explores=is_nightly and not compiles,
            compiles=compiles,
            is_draft=self._depth is Depth.SINGLES,
        )

    def _known(self, pair: Pair) -> tuple[Known | None, str]:
        """Its entry, and the name of the baseline that lends it where the run's own has none."""
        own = self._run.environments[pair.target]
        for place, baseline in enumerate(self._baselines(pair)):
            if entry := baseline.pairs.get((pair.torch_api, pair.target_api)):
                is_same = baseline.identity == self._run.identity(pair.target)
                same_build = is_same and baseline.commit in ("", own.commit)
                known = Known(entry, same_build, baseline.processor in ("", own.processor))
                return known, baseline.identity.name if place else ""
        return None, ""

    def _to_cure(self, pair: Pair) -> list[Finding]:
        """For an entry of the library: the findings of the vendor's own counterparts."""
        for baseline in self._baselines(pair) if package_of(pair.target_api) else ():
            others = baseline.by_api.get(pair.torch_api, [])
            if native := [other for other in others if not other.is_in_library]:
                return [finding for other in native for finding in other.findings]
        return []

    def _baselines(self, pair: Pair) -> Iterator[Measurement]:
        return (self._read(path, pair) for path in self._run.baseline_files.get(pair.target, ()))

    def _read(self, path: str, pair: Pair) -> Measurement:
        return self._open(Path(path), pair.target)([pair.torch_api])


def _namesake(pair: Pair, worker: Worker) -> str:
    name = pair.torch_api.replace("torch", pair.target, 1)
    return name if worker.describe(name).exists else ""
