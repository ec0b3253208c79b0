"""Tells a fault of the device or the compiler from one of the API."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from opdiff.check.bench import Bench
from opdiff.check.corpus import Corpus
from opdiff.check.witnesses import replayed
from opdiff.record.finding import Fault, Finding
from opdiff.record.matching import same_kind
from opdiff.search.trials import Trials
from opdiff.workers.worker import Worker


def assign_faults(
    findings: Iterable[Finding], corpus: Corpus, trials: Trials, on_cpu: Callable[[], Worker]
) -> None:
    """Run each witness without the compiler, and then on the target's CPU."""
    eager = replace(trials.side, compiles=False)
    controls: list[tuple[Fault, Callable[[], Worker]]] = []
    if trials.side.compiles:
        controls.append(("compiler", lambda: trials.worker))
    if trials.worker.device != "cpu":
        controls.append(("device", on_cpu))
    for finding in findings:
        finding.fault = "api" if controls else ""
        for suspect, worker in controls:
            outcome = replayed(finding, corpus, Bench(Trials(trials.reference, eager, worker())))
            if outcome is None or not same_kind(outcome, finding.kind):
                is_mute = outcome in (None, "raises", "crash", "hang")
                finding.fault = "unknown" if is_mute else suspect
                break
