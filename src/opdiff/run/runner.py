"""What one pytest process keeps from pair to pair: workers, baselines and torch's answers."""

import traceback
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from opdiff.answers.claims import Evidence, judge_claim
from opdiff.catalogue.model import Pair, Row
from opdiff.catalogue.tables import usage
from opdiff.programs.compiling import obstacle
from opdiff.record import gate
from opdiff.record.baseline import Baseline, KnownPair
from opdiff.record.lifetimes import date_findings
from opdiff.record.model import PairResult
from opdiff.record.observed import open_observed
from opdiff.run.entries import blank_result, unrun_result
from opdiff.run.environments import framework_of
from opdiff.run.pair_run import PairRun, SearchOptions
from opdiff.run.preflight import Run
from opdiff.run.siblings import Siblings
from opdiff.search.covering import Depth
from opdiff.search.reference import Reference
from opdiff.search.space import Space
from opdiff.workers.worker import Worker

_IN_USE = 5
"""Model files."""
_HEAP_FILLS = (0, 0xA5, 0, 0x40, 0)
"""One further search for each. A fault that shows under every other parent passes 1 time in 32."""


class Runner:
    def __init__(self, run: Run, depth: Depth | None = None, number: int = 0) -> None:
        """Runners that run at once have numbers in a row, and so get different cards."""
        self._run = run
        self._number = number
        self._open = cache(open_observed)
        self._siblings = cache(partial(Siblings, open_baseline=self._open))
        self._depth = depth
        self._workers: dict[str, Worker] = {}
        self._space: Space | None = None
        self._reference: Reference | None = None

    def examine(self, pair: Row) -> PairResult:
        """Never raises for a fault of ours: that is the pair's status, and the run goes on."""
        if not isinstance(pair, Pair):
            return unrun_result(pair)
        if pair.case.nightly_only and self._run.settings.profile != "nightly":
            return unrun_result(pair, f"only the nightly profile runs it: {pair.case.nightly_only}")
        environment = self._run.environments[pair.target]
        pair = pair.of_version(environment.version)
        if environment.mode == "compiled" and (reason := obstacle(pair)):
            return unrun_result(pair, reason)
        try:
            result = self._examine(pair)
            if gate.fails(result, self._run.baselines.get(pair.target)) and result.baseline_status:
                self._doubt(pair, result)
            return result
        except Exception as error:
            # The next pair must not meet a worker in the middle of a request.
            self.close()
            result = blank_result(pair, "harness-error")
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            result.reason = f"{type(error).__name__}: {error} ({place})"
            return result

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()
        self._reference = None

    def _doubt(self, pair: Pair, result: PairResult) -> None:
        """Stray memory steers a search, so news fails a run only if every search finds the same.

        Executors inherit their parent's addresses, so each search gets a new parent. One is enough
        for a framework that has no unsteady pair.
        """
        paths = self._run.baseline_files[pair.target].values()
        known = (e for path in paths for e in self._read(path, pair.target, None).pairs.values())
        has_strayed = any(entry.unsteady for entry in known)
        try:
            for heap_fill in _HEAP_FILLS if has_strayed else _HEAP_FILLS[:1]:
                self._workers.pop(pair.target).close()
                self._worker(pair.target, heap_fill)
                if _news(self._examine(pair)) != _news(result):
                    for finding in result.findings:
                        finding.erratic |= finding.new
                    return
        finally:
            if worker := self._workers.pop(pair.target, None):
                worker.close()

    def _examine(self, pair: Pair) -> PairResult:
        settings = self._run.settings
        torch, target = self._worker("reference"), self._worker(pair.target)
        if self._space is None or self._space.case is not pair.case:
            self._space = Space(pair.case, settings.seed)
        if self._reference is None or self._reference.side.api != pair.torch_api:
            self._reference = Reference(self._space, pair.torch_api, torch)
        if not self._reference.installed.exists:
            result = blank_result(pair, "untested")
            result.reason = f"the reference has no {pair.torch_api}; is its package installed?"
            return result
        compiles = settings.mode == "compiled"
        key = (pair.torch_api, pair.target_api)
        paths = self._run.replay_files[pair.target]
        others = [self._read(path, pair.target, [pair.torch_api]) for path in paths]
        identity = self._run.identity(pair.target)
        has_baseline = pair.target in self._run.baseline_files
        known, lender = self._known(pair)
        brief = SearchOptions(
            depth=self._depth or (Depth.SINGLES if compiles else _depth_of(pair, settings.profile)),
            explores=settings.profile == "nightly" and not compiles,
            compiles=compiles,
            is_draft=self._depth is Depth.SINGLES,
            known=known,
            elsewhere=[other.pairs[key] for other in others if key in other.pairs],
            siblings=self._siblings(identity).findings(pair) if has_baseline else (),
        )
        on_cpu = partial(self._worker, pair.target, on_cpu=True)
        result = PairRun(pair, self._reference, target, brief).run(on_cpu)
        result.borrowed_baseline = lender
        date_findings(result.findings, key, identity, others)
        evidence = Evidence(
            result,
            measured=" and ".join(map(self._version, ("reference", pair.target))),
            is_converted=bool(pair.port.call),
            namesake="" if pair.target_api else _namesake(pair, target),
            version=self._run.environments[pair.target].version,
            is_compiled=compiles,
        )
        result.claims = [judge_claim(claim, evidence) for claim in pair.claims]
        return result

    def _version(self, role: str) -> str:
        environment = self._run.environments[role]
        return f"{framework_of(role)} {environment.version} on {environment.device}"

    def _worker(self, role: str, heap_fill: int = 0, on_cpu: bool = False) -> Worker:
        name = f"{role} on the CPU" if on_cpu else role
        if name not in self._workers:
            python = self._run.settings.pythons[role]
            device = "cpu" if on_cpu else self._run.environments[role].device
            card = self._number % self._run.cards[role]
            self._workers[name] = Worker(framework_of(role), python, device, heap_fill, card)
        return self._workers[name]

    def _known(self, pair: Pair) -> tuple[KnownPair | None, str]:
        """Its entry, and the name of the baseline that lends it where the run's own has none."""
        key = (pair.torch_api, pair.target_api)
        for place, (name, path) in enumerate(self._run.baseline_files.get(pair.target, {}).items()):
            if known := self._read(path, pair.target, [pair.torch_api]).pairs.get(key):
                return known, name if place else ""
        return None, ""

    def _read(self, path: str, target: str, apis: Iterable[str] | None) -> Baseline:
        return self._open(Path(path), target)(apis)


def _news(result: PairResult) -> set[str]:
    return {f.id for f in result.findings if f.new and not f.erratic}


def _namesake(pair: Pair, worker: Worker) -> str:
    name = pair.torch_api.replace("torch", pair.target, 1)
    return name if worker.describe(name).exists else ""


def _depth_of(pair: Pair, profile: str) -> Depth:
    """An operation's first name and the names that models use get the most care."""
    matters = pair.torch_api == pair.case.name or usage().get(pair.torch_api, 0) >= _IN_USE
    return Depth.FULL if matters or profile == "nightly" else Depth.LIGHT
