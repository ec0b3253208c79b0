"""Takes up an interrupted run."""

from pathlib import Path
from typing import Any

from opdiff.errors import OpdiffError
from opdiff.record.model import PairResult, Results
from opdiff.record.sameness import first_difference
from opdiff.record.store import RESULTS_FILE, read_results


class AnotherRun(OpdiffError):
    """The folder's run had other options, or another build."""


def earlier_run(folder: Path) -> Results | None:
    run = read_results(folder) if (folder / RESULTS_FILE).exists() else None
    if run and run.trace:
        raise OpdiffError(f"{folder} holds a trace, which cannot be resumed")
    return run


def options_of(results: Results) -> dict[str, Any]:
    """Those that a resumed run need not be given again."""
    targets = {role: e for role, e in results.environments.items() if role != "reference"}
    devices = {environment.device for environment in targets.values()}
    return {
        "target": list(targets),
        "api": results.apis,
        "profile": results.profile,
        "seed": str(results.seed),
        "shard": results.shard,
        "device": devices.pop() if len(devices) == 1 else None,
        "mode": next((environment.mode for environment in targets.values()), None),
    }


def finished_pairs(earlier: Results, now: Results, folder: Path) -> list[PairResult]:
    """A pair that did not run, or hit a fault of ours, gets another try."""
    difference = first_difference(earlier, now)
    if earlier.shard != now.shard:
        difference = f"the shard is {earlier.shard} in one and {now.shard} in the other"
    if difference:
        raise AnotherRun(
            f"the run in {folder} is not this one: {difference}. "
            "Give the options that it had, or leave out --resume to start again"
        )
    return [pair for pair in earlier.pairs if pair.has_outcome]
