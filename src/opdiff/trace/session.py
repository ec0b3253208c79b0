"""`opdiff trace`, from the script to the report."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.progress import track

from opdiff.catalogue.model import Case, Pair
from opdiff.catalogue.pairs import all_pairs
from opdiff.errors import OpdiffError
from opdiff.findings.reference import Reference
from opdiff.findings.trials import Trials
from opdiff.inputs.choices import Recipe, Sample
from opdiff.plan.space import Space
from opdiff.results.model import Results, Trace
from opdiff.results.store import RESULTS_FILE, read_results
from opdiff.run.environments import find_environments, framework_of
from opdiff.run.output import locked, write_run
from opdiff.run.preflight import Run, check_writable
from opdiff.run.settings import Settings
from opdiff.trace.inputs import remove_unused, store_inputs
from opdiff.trace.ledger import Ledger, shown
from opdiff.trace.rebuilding import NotReplayed, check_repeats, rebuilt
from opdiff.trace.recording import Limits, Record, read_records, record, values_of
from opdiff.trace.replaying import Replay, Replayer
from opdiff.workers.process import Disturbed
from opdiff.workers.worker import Worker


def run_trace(command: Sequence[str], settings: Settings, limits: Limits) -> tuple[Results, str]:
    """The results, and what keeps them from being whole, if anything does."""
    out = Path(settings.out)
    check_writable(out)
    if (out / RESULTS_FILE).exists() and read_results(out).trace is None:
        raise OpdiffError(f"{out} holds a run of the suite; choose another --out")
    run = Run(settings, find_environments(settings)[0], dict.fromkeys(settings.targets))
    with ExitStack() as stack:
        stack.callback(os.close, locked(out))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="opdiff-trace-")))
        cases = {pair.torch_api: pair.case for pair in all_pairs()}
        status = record(command, settings.pythons["reference"], cases, limits, folder)
        failure = f"the script ended with status {status}" * bool(status)
        records, lines = read_records(folder)
        if not records and not lines:
            raise OpdiffError(failure or "the script made no torch call in its main thread")
        workers = {
            role: stack.enter_context(
                closing(Worker(framework_of(role), settings.pythons[role], environment.device))
            )
            for role, environment in run.environments.items()
        }
        ledger = Ledger(lines)
        _Replays(run, workers, folder, ledger).run(records, cases)
        results = run.results([ledger.pairs[name] for name in sorted(ledger.pairs)], not status)
        in_order = sorted(ledger.lines.values(), key=lambda line: (line.file, line.line))
        results.trace = Trace(shown(command[0]), in_order)
        write_run(results, out)
        remove_unused(out, (f.reproducer for pair in results.pairs for f in pair.findings))
    if broken := [pair for pair in results.pairs if pair.status == "harness-error"]:
        failure = failure or f"opdiff itself failed on {broken[0].name}: {broken[0].reason}"
    return results, failure


class _Replays:
    def __init__(self, run: Run, workers: dict[str, Worker], folder: Path, ledger: Ledger) -> None:
        self._workers = workers
        self._folder = folder
        self._ledger = ledger
        self._targets = run.settings.targets
        self._store = partial(store_inputs, Path(run.settings.out))
        self._pairs: dict[tuple[str, str], list[Pair]] = defaultdict(list)
        for pair in all_pairs():
            if pair.target in self._targets and (pair.target_api or pair.port.call):
                version = run.environments[pair.target].version
                self._pairs[pair.torch_api, pair.target].append(pair.of_version(version))

    def run(self, records: list[Record], cases: Mapping[str, Case]) -> None:
        ordered = sorted(records, key=lambda record: record.api)
        shown = track(ordered, "Replaying calls", console=Console(stderr=True), transient=True)
        for api, own in groupby(shown, key=lambda record: record.api):
            reference = Reference(Space(cases[api], 0), api, self._workers["reference"])
            for each in own:
                try:
                    self._replay(each, reference)
                except NotReplayed as reason:
                    self._ledger.skip(each, str(reason))
                reference.forget()

    def _counterparts(self, api: str, target: str) -> list[list[Pair]]:
        """The documented ones, and those of the same name in case none of these runs."""
        pairs = self._pairs[api, target]
        return [[pair for pair in pairs if bool(pair.claims) is wanted] for wanted in (True, False)]

    def _weight_name(self, target: str, api: str, name: str) -> str:
        names = (pair.port.weights.name_of(name) for pair in self._pairs[api, target])
        return next((other.split()[0].removesuffix(".T") for other in names if other != name), name)

    def _replay(self, record: Record, reference: Reference) -> None:
        values = values_of(record, self._folder)
        sample, change = None, ""
        for target in self._targets:
            if sample is None or record.origins:
                call, change = rebuilt(
                    record, *values, reference.space, partial(self._weight_name, target)
                )
                sample = Sample(call, Recipe(0))
                self._check(record, reference, sample, is_changed=bool(change))
            if not self._pairs[record.api, target]:
                self._ledger.skip(record, f"no counterpart in {target} is known")
            for pairs in self._counterparts(record.api, target):
                statuses = [self._through(pair, record, reference, sample) for pair in pairs]
                if not set(statuses) <= {"missing", "unsupported"}:
                    break
        self._ledger.count(record, change)

    def _check(
        self, record: Record, reference: Reference, sample: Sample, is_changed: bool
    ) -> None:
        case = reference.case
        expected = Trials(reference, reference.side, self._workers["reference"]).expected(sample)
        check_repeats(
            None if case.policy.is_random else record.result,
            expected,
            case.policy.values and not is_changed,
        )
        if case.has_weights and reference.shapes_of(sample.call) != {
            n: x.shape for n, x in sample.call.state.items()
        }:
            raise NotReplayed("the layer's weights are not those that it was built with")

    def _through(self, pair: Pair, record: Record, reference: Reference, sample: Sample) -> str:
        worker, line = self._workers[pair.target], self._ledger.line(record)
        replayer = Replayer(pair, reference, worker, self._ledger.pair(pair), self._store)
        try:
            replay = replayer.replay(sample, f"{line.file}:{line.line}", record.trains)
        except Disturbed as error:
            replay = Replay("harness-error", str(error))
        except OpdiffError:
            raise
        except Exception as error:
            replay = Replay("harness-error", f"{type(error).__name__}: {error}")
        self._ledger.add(record, pair, replay)
        return replay.status
