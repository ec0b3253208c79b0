"""Checks all that a run needs before any pair starts, so that one mistake gives one message."""

from datetime import datetime, timezone
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from opdiff.catalogue.model import Row
from opdiff.catalogue.pairs import add_cases, select_pairs
from opdiff.errors import OpdiffError
from opdiff.inputs.stream import stable_hash
from opdiff.record.baseline import BaselineFile
from opdiff.record.causes import shared_causes
from opdiff.record.library import nearest_baselines, other_versions
from opdiff.record.measurement import Identity
from opdiff.record.model import FORMAT, BaselineUsed, Environment, PairResult, Results
from opdiff.record.store import read_measured
from opdiff.run.environments import find_environments
from opdiff.run.resuming import earlier_run, finished_pairs
from opdiff.run.settings import Settings


class Run(Struct, frozen=True):
    """Settings resolved against this machine. xdist's controller sends it to its workers."""

    settings: Settings
    environments: dict[str, Environment] = {}
    baselines: dict[str, BaselineUsed | None] = {}
    baseline_files: dict[str, dict[str, str]] = {}
    """By target and name, the nearest first. A pair is held against the first that has it."""
    replay_files: dict[str, list[str]] = {}
    """By target: other versions' baselines and earlier runs, whose inputs are replayed."""
    cards: dict[str, int] = {}
    finished: frozenset[str] = frozenset()
    """The pairs that a resumed run has already."""

    def rows(self) -> list[Row]:
        """What is left to run, in order."""
        settings = self.settings
        add_cases(settings.cases)
        rows = select_pairs(settings.targets, settings.apis, settings.shard)
        if settings.budget:
            # Each seed starts elsewhere, so that short nights add up to the whole suite.
            rows.sort(key=lambda row: stable_hash(f"{settings.seed}/{row.group}"))
        return [row for row in rows if row.name not in self.finished]

    def identity(self, target: str) -> Identity:
        return Identity.of(target, self.environments[target], self.environments["reference"])

    def results(self, pairs: list[PairResult], complete: bool) -> Results:
        settings = self.settings
        return Results(
            format=FORMAT,
            opdiff=version("opdiff"),
            created=datetime.now(timezone.utc).isoformat(timespec="seconds"),
            profile=settings.profile,
            seed=settings.seed,
            shard="{}/{}".format(*settings.shard),
            apis=list(settings.apis),
            complete=complete,
            environments=self.environments,
            baselines=self.baselines,
            pairs=pairs,
            causes=shared_causes(pairs),
        )

    def earlier_pairs(self) -> list[PairResult]:
        folder = Path(self.settings.out)
        earlier = earlier_run(folder) if self.settings.resume else None
        return finished_pairs(earlier, self.results([], False), folder) if earlier else []


def preflight(settings: Settings, probe_frameworks: bool = True) -> Run:
    """Without `probe_frameworks`, the run is only good for listing its pairs."""
    add_cases(settings.cases)
    apis = {row.torch_api for row in select_pairs(settings.targets, settings.apis, settings.shard)}
    if not probe_frameworks:
        return Run(settings)
    since = {path: read_measured(Path(path)).keys() for path in settings.since}
    if unrelated := [path for path in since if since[path].isdisjoint(settings.targets)]:
        raise OpdiffError(f"--since: {unrelated[0]} has no {' or '.join(settings.targets)} results")
    environments, cards = find_environments(settings)
    run = Run(settings, environments, dict.fromkeys(settings.targets), cards=cards)
    folder = Path(settings.baselines)
    for target in settings.targets:
        identity = run.identity(target)
        if nearest := nearest_baselines(identity, folder):
            path, found = nearest[0]
            processor = BaselineFile(path).read(apis).processor
            same_processor = processor in ("", environments[target].processor)
            run.baselines[target] = BaselineUsed(found.name, found == identity, same_processor)
            run.baseline_files[target] = {other.name: str(path) for path, other in nearest}
        others = other_versions(identity, folder)
        for other in others:
            BaselineFile(other).read(())
        run.replay_files[target] = [*map(str, others), *(p for p in since if target in since[p])]
    return replace(run, finished=frozenset(pair.name for pair in run.earlier_pairs()))
