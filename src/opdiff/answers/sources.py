"""The columns of `opdiff report`, from the paths that the user gave."""

from collections.abc import Sequence
from pathlib import Path

from opdiff.answers.stored import stored_measurements
from opdiff.errors import OpdiffError
from opdiff.record.baseline import BaselineFile
from opdiff.record.library import baselines_in
from opdiff.record.masking import mask_trace
from opdiff.record.measurement import Measurement, in_order, measurements_of
from opdiff.record.merging import merge
from opdiff.record.model import Results
from opdiff.record.sameness import first_difference
from opdiff.record.store import RESULTS_FILE, is_baseline, read_results


def read_measurements(paths: Sequence[Path]) -> list[Measurement]:
    baselines: list[Path] = []
    runs: dict[str, Results] = {}
    for path in paths:
        its_baselines, its_runs = _found_at(path)
        baselines += its_baselines
        runs |= its_runs
    stored = stored_measurements([BaselineFile(file) for file in dict.fromkeys(baselines)])
    return in_order(
        [*stored, *(column for run in _joined(runs) for column in measurements_of(run))]
    )


def _found_at(path: Path) -> tuple[list[Path], dict[str, Results]]:
    """A file, a run's folder, a folder of runs such as `matrix` writes, or one of baselines."""
    if is_baseline(path):
        return [path], {}
    file = path / RESULTS_FILE if path.is_dir() else path
    if file.exists() or not path.is_dir():
        run = read_results(file)
        mask_trace(run)
        return [], {str(file): run}
    runs = {str(file): read_results(file) for file in sorted(path.glob(f"*/{RESULTS_FILE}"))}
    # A trace tells of its owner's model, so it is in a report only when it is named itself.
    public = {name: run for name, run in runs.items() if not run.trace}
    if (baselines := baselines_in(path)) or public:
        return baselines, public
    if runs:
        raise OpdiffError(f"{path} holds only traces; name a trace's own folder to report on it")
    raise OpdiffError(f"{path} holds no {RESULTS_FILE} and no baseline")


def _joined(runs: dict[str, Results]) -> list[Results]:
    """The shards of one run make one column."""
    groups: list[dict[str, Results]] = []
    for name, run in runs.items():
        home = next((g for g in groups if all(_are_siblings(run, r) for r in g.values())), None)
        if home is None:
            groups.append({name: run})
        else:
            home[name] = run
    return [merge(group)[0] if len(group) > 1 else next(iter(group.values())) for group in groups]


def _are_siblings(one: Results, other: Results) -> bool:
    same_count = one.shard.partition("/")[2] == other.shard.partition("/")[2]
    return same_count and one.shard != other.shard and not first_difference(one, other)
