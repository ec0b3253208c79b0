"""A few of each thing that a run does on a device, timed, so that a night holds no surprise."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import takewhile
from pathlib import Path
from statistics import fmean

from msgspec import Struct

from opdiff.catalogue.model import Pair
from opdiff.catalogue.pairs import select_pairs
from opdiff.check.bench import Bench
from opdiff.check.corpus import Corpus
from opdiff.errors import OpdiffError
from opdiff.language.text import Phase
from opdiff.oracle.refusals import is_refusal
from opdiff.programs.program import Program
from opdiff.record import outcomes
from opdiff.record.baseline import BaselineFile
from opdiff.record.library import nearest_baselines
from opdiff.record.model import Environment
from opdiff.run.preflight import Run
from opdiff.search.ports import possible_ports
from opdiff.search.reference import Reference
from opdiff.search.space import Space
from opdiff.workers.outcomes import Died, Raised
from opdiff.workers.worker import Worker

_CALLS: tuple[tuple[str, str, Phase], ...] = (
    ("a pair", "torch.sin", "forward"),
    ("a pair", "torch.matmul", "forward"),
    ("a gradient", "torch.tanh", "backward"),
    ("a layer", "torch.nn.Linear", "forward"),
)
_SECONDS_A_STEP = 5
"""A step takes no further input after that, so that a card that compiles each one ends in time."""
_SEARCH_PER_CHECK = 4
"""About so many times the inputs."""


class Step(Struct):
    name: str
    seconds: float = 0
    problem: str = ""
    outcomes: dict[str, int] = {}
    """How many inputs gave each."""
    later_inputs: list[float] = []
    """Their seconds. The first also pays for loading what the call needs."""


class Rehearsal(Struct):
    target: str
    environment: Environment
    cards: int
    jobs: int
    variables: dict[str, str]
    """Those that opdiff sets."""
    steps: list[Step]
    check_seconds: float = 0
    search_seconds: float = 0
    """Estimates for this target alone, where torch judges every input. 0 if nothing ran."""

    @property
    def fails(self) -> bool:
        return any(step.problem for step in self.steps)


def rehearse(run: Run, target: str) -> Rehearsal:
    pythons, environment = run.settings.pythons, run.environments[target]
    with (
        closing(Worker("torch", pythons["reference"])) as torch,
        closing(Worker(target, pythons[target], environment.device)) as worker,
    ):
        torch.start()
        steps = [_timed("the start", lambda _: worker.check())]
        for name, api, phase in _CALLS:
            pairs = [p for p in select_pairs([target], [api]) if isinstance(p, Pair)]
            steps.append(_timed(f"{name}, {api}", partial(_compare, pairs, phase, torch, worker)))
        if worker.device != "cpu":
            steps.append(_timed("a fall-back", lambda _: _fall_back(worker)))
        steps.append(_timed("a restart", lambda _: _restart(worker)))
        variables = dict(worker.dialect.devices[worker.device].variables)
    rehearsal = Rehearsal(target, environment, run.cards[target], run.jobs(), variables, steps)
    _estimate(rehearsal, run)
    return rehearsal


def _timed(name: str, act: Callable[[Step], str]) -> Step:
    started, step = time.monotonic(), Step(name)
    try:
        step.problem = act(step)
    except OpdiffError as error:
        step.problem = str(error)
    step.seconds = _since(started)
    return step


def _since(started: float) -> float:
    return round(time.monotonic() - started, 4)


def _compare(pairs: list[Pair], phase: Phase, torch: Worker, worker: Worker, step: Step) -> str:
    """Through the first counterpart whose plainest call agrees. Any later input may differ."""
    corpus = Corpus(Space(pairs[0].case, 0))
    reference = Reference(corpus.space, pairs[0].torch_api, torch)
    plainest, *others = (item for item in corpus.singles if item.phase == phase and not item.risk)
    problem = "the target has none of its counterparts"
    for pair in pairs:
        if not (installed := worker.describe(pair.target_api)).exists:
            continue
        bench = Bench(possible_ports(pair, reference, worker, installed)[-1])
        if (outcome := bench.outcome(plainest)) == outcomes.AGREES:
            seen = [outcome]
            for item in takewhile(lambda _: sum(step.later_inputs) < _SECONDS_A_STEP, others):
                started = time.monotonic()
                seen.append(bench.outcome(item))
                step.later_inputs.append(_since(started))
            step.outcomes = dict(Counter(seen))
            return ""
        gave = bench.gave(plainest)
        why = gave if isinstance(gave, Raised | Died) else outcome
        problem = f"the plainest call of {pair.target_api} gives: {why}"
    return problem


def _fall_back(worker: Worker) -> str:
    dialect = worker.dialect
    setup = f"x = {dialect.tensor.format('np.ones(2, np.float32)')} + 1"
    outcome = worker.run(Program({}, setup, f"result = {dialect.to_host.format('x')}"))
    is_noticed = isinstance(outcome, Raised) and is_refusal(dialect.name, outcome)
    return "" if is_noticed else f"a result on the host was not noticed as one: {outcome}"


def _restart(worker: Worker) -> str:
    worker.run_once(Program({}, "import os", "os._exit(1)"), 5)
    return worker.check()


def _estimate(rehearsal: Rehearsal, run: Run) -> None:
    """From the nearest baseline's inputs, each at the mean time of those that ran."""
    calls = [seconds for step in rehearsal.steps for seconds in step.later_inputs]
    nearest = nearest_baselines(run.identity(rehearsal.target), Path(run.settings.baselines))
    if not calls or not nearest:
        return
    stored = (BaselineFile(path).read().pairs.values() for path, _ in nearest)
    each = next((inputs for pairs in stored if any(inputs := [p.outcomes for p in pairs])), [])
    count = sum(len(outcomes.unpacked(inputs)) for inputs in each)
    deaths = sum(len(inputs.get("crash", "").split()) for inputs in each)
    seconds = (count * fmean(calls) + deaths * rehearsal.steps[-1].seconds) / rehearsal.jobs
    rehearsal.check_seconds = round(seconds)
    rehearsal.search_seconds = round(seconds * _SEARCH_PER_CHECK)
