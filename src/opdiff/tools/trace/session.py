"""`opdiff trace`, from the script to the report."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.progress import track

from opdiff.catalogue.fix_library import package_of
from opdiff.catalogue.model import Case, Pair
from opdiff.catalogue.pairs import all_pairs
from opdiff.errors import OpdiffError
from opdiff.inputs.choices import Recipe, Sample
from opdiff.record.inputs import INPUTS_FOLDER, make_private, move_inputs
from opdiff.record.masking import masked
from opdiff.record.model import Results, Trace
from opdiff.report.traced import OutcomeKey
from opdiff.run.environments import find_environments, framework_of
from opdiff.run.folder import RunFolder, displacement_lines
from opdiff.run.preflight import Run
from opdiff.run.settings import Settings
from opdiff.search.reference import Reference
from opdiff.search.space import Space
from opdiff.search.trials import Trials
from opdiff.tools.trace.answering import note_calls_to_write
from opdiff.tools.trace.counterparts import as_prescribed, counterparts
from opdiff.tools.trace.guard import guarded
from opdiff.tools.trace.ledger import Ledger, shown
from opdiff.tools.trace.privacy import PrivateFiles
from opdiff.tools.trace.rebuilding import NotReplayed, check_repeats, rebuilt
from opdiff.tools.trace.recording import Limits, Record, read_records, record, values_of
from opdiff.tools.trace.replaying import Replay, Replayer
from opdiff.tools.trace.source import Source, manner_of
from opdiff.workers.process import Disturbed
from opdiff.workers.worker import Worker

_RECORDING = ".opdiff-recording"


@dataclass(frozen=True)
class Traced:
    results: Results
    sources: Mapping[tuple[str, int], str]
    """By file and line, with the literals that the results leave out."""
    calls: Mapping[OutcomeKey, str]
    """Likewise each call to write."""
    notices: list[str]
    failure: str
    """What keeps the results from being whole, if anything does."""


def run_trace(command: Sequence[str], settings: Settings, limits: Limits) -> Traced:
    with ExitStack() as stack:
        out = stack.enter_context(closing(RunFolder(Path(settings.out))))
        if out.displaced and not out.displaced.is_trace:
            raise OpdiffError(f"{out.path} holds a run of the suite; choose another --out")
        make_private(out.path / INPUTS_FOLDER)
        run = Run(settings, find_environments(settings)[0], dict.fromkeys(settings.targets))
        recording = out.path / INPUTS_FOLDER / _RECORDING
        watch = stack.enter_context(guarded(recording))
        cases = {pair.torch_api: pair.case for pair in all_pairs()}
        status = record(command, settings.pythons["reference"], cases, limits, recording, watch)
        records, lines = read_records(recording)
        if not records and not lines:
            why = _ending(status) or "the script made no torch call in its main thread"
            raise OpdiffError(f"nothing was checked: {why}")
        workers = {
            role: stack.enter_context(
                closing(Worker(framework_of(role), settings.pythons[role], environment.device))
            )
            for role, environment in run.environments.items()
        }
        ledger, files = Ledger(lines), PrivateFiles(recording)
        source = Source(((each.file, each.line, each.api) for each in records), cases.keys())
        _Replays(run, workers, files, ledger, records, source).run(cases)
        results = run.results([ledger.pairs[name] for name in sorted(ledger.pairs)], not status)
        in_order = sorted(ledger.lines.values(), key=lambda line: (line.file, line.line))
        calls = note_calls_to_write(ledger, source, run)
        results.trace = Trace(shown(command[0]), in_order, holds_values=False, status=status)
        out.make_room()
        needed = files.names_for([f for pair in results.pairs for f in pair.findings])
        move_inputs(recording, out.path / INPUTS_FOLDER, needed)
        out.write(results)
    return Traced(
        results, ledger.sources, calls, displacement_lines(out), _failure(results, status)
    )


def _ending(status: int) -> str:
    return f"the script ended with status {status}" if status else ""


def _failure(results: Results, status: int) -> str:
    if status:
        return _ending(status)
    if broken := [pair for pair in results.pairs if pair.status == "harness-error"]:
        return f"opdiff itself failed on {broken[0].name}: {broken[0].reason}"
    if unchecked := [
        target
        for target in results.baselines
        if not any(pair.compared for pair in results.pairs if pair.target == target)
    ]:
        return f"nothing was checked on {' or '.join(unchecked)}: no call could be replayed there"
    return ""


class _Replays:
    def __init__(
        self,
        run: Run,
        workers: dict[str, Worker],
        files: PrivateFiles,
        ledger: Ledger,
        records: list[Record],
        source: Source,
    ) -> None:
        self._workers = workers
        self._files = files
        self._ledger = ledger
        self._records = records
        self._source = source
        apis = {record.api for record in records}
        self._pairs = {target: counterparts(run, target, apis) for target in run.settings.targets}

    def run(self, cases: Mapping[str, Case]) -> None:
        ordered = sorted(self._records, key=lambda record: record.api)
        shown = track(ordered, "Replaying calls", console=Console(stderr=True), transient=True)
        for api, own in groupby(shown, key=lambda record: record.api):
            reference = Reference(Space(cases[api], 0), api, self._workers["reference"])
            for each in own:
                try:
                    self._replay(each, reference)
                except NotReplayed as reason:
                    self._ledger.skip(each, str(reason))
                reference.forget()

    def _weight_name(self, target: str, api: str, name: str) -> str:
        names = (pair.port.weights.name_of(name) for pair in self._pairs[target][api])
        return next((other.split()[0].removesuffix(".T") for other in names if other != name), name)

    def _replay(self, record: Record, reference: Reference) -> None:
        values = values_of(record, self._files.folder)
        sample, change = None, ""
        for target, pairs in self._pairs.items():
            if sample is None or record.origins:
                call, change = rebuilt(
                    record, *values, reference.space, partial(self._weight_name, target)
                )
                uses = self._source.uses(record.file, record.line, record.api)
                call.manner = manner_of(call, reference.case, uses)
                sample = Sample(call, Recipe(0))
                self._check(record, reference, sample, is_changed=bool(change))
            if not pairs[record.api]:
                self._ledger.skip(record, f"no counterpart in {target} is known")
            for pair in pairs[record.api]:
                if self._through(pair, record, reference, sample) not in ("missing", "unsupported"):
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
            record.under_autocast,
        )
        if case.has_weights and reference.shapes_of(sample.call) != {
            n: x.shape for n, x in sample.call.state.items()
        }:
            raise NotReplayed("the layer's weights are not those that it was built with")

    def _through(self, pair: Pair, record: Record, reference: Reference, sample: Sample) -> str:
        worker, line = self._workers[pair.target], self._ledger.line(record)
        pairs = self._pairs[pair.target][record.api]
        entry = next((other for other in pairs if package_of(other.target_api)), None)
        if entry:
            self._ledger.entries[pair.target, record.api] = entry.target_api
        replayer = Replayer(pair, reference, worker, self._ledger.pair(pair), self._files, entry)
        try:
            place = f"{line.file}:{line.line}"
            replay = replayer.replay(as_prescribed(sample, pair), place, record)
        except Disturbed as error:
            replay = Replay("harness-error", str(error))
        except OpdiffError:
            raise
        except Exception as error:
            replay = Replay("harness-error", masked(f"{type(error).__name__}: {error}"))
        self._ledger.add(record, pair, replay, sum(other is not entry for other in pairs))
        return replay.status
