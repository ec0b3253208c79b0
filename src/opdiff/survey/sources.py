"""The columns of `opdiff report`, from the paths that the user gave."""

from collections.abc import Sequence
from pathlib import Path

from opdiff.baselines.library import baselines_in
from opdiff.baselines.model import SUFFIXES, BaselineFile
from opdiff.errors import OpdiffError
from opdiff.results.merging import merge
from opdiff.results.model import Results
from opdiff.results.sameness import first_difference
from opdiff.results.store import RESULTS_FILE, read_results
from opdiff.survey.column import Column, columns_of, in_order
from opdiff.survey.stored import stored_columns


def read_columns(paths: Sequence[Path]) -> list[Column]:
    files = list(dict.fromkeys(file for path in paths for file in _files_at(path)))
    baselines = [file for file in files if file.name.lower().endswith(SUFFIXES)]
    runs = _joined({str(file): read_results(file) for file in files if file not in baselines})
    stored = stored_columns([BaselineFile(file) for file in baselines])
    return in_order([*stored, *(column for run in runs for column in columns_of(run))])


def _files_at(path: Path) -> list[Path]:
    """A file, a run's folder, a folder of runs such as `matrix` writes, or one of baselines."""
    if not path.is_dir():
        return [path]
    if (path / RESULTS_FILE).exists():
        return [path / RESULTS_FILE]
    if found := [*sorted(path.glob(f"*/{RESULTS_FILE}")), *baselines_in(path)]:
        return found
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
