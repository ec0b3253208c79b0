"""Tells a fault of the device or the compiler from one of the API."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from opdiff.record.matching import same_kind
from opdiff.record.model import Fault, Finding
from opdiff.run.replay import outcome_of
from opdiff.search.trials import Trials
from opdiff.workers.worker import Worker


def assign_faults(
    findings: Iterable[Finding], trials: Trials, on_cpu: Callable[[], Worker]
) -> None:
    """Run each witness without the compiler, and then on the target's CPU."""
    eager = replace(trials.side, compiles=False)
    controls: list[tuple[Fault, Callable[[], Worker]]] = []
    if trials.side.compiles:
        controls.append(("compiler", lambda: trials.worker))
    if trials.worker.device != "cpu":
        controls.append(("device", on_cpu))
    for finding in findings:
        for suspect, worker in controls:
            outcome = outcome_of(finding, Trials(trials.reference, eager, worker()))
            if outcome is None or not same_kind(outcome, finding.kind):
                finding.fault = (
                    "unknown" if outcome in (None, "raises", "crash", "hang") else suspect
                )
                break
            finding.fault = "api"
