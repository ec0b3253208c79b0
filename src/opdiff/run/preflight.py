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
from opdiff.record.cures import note_cures
from opdiff.record.library import nearest_baselines, other_versions
from opdiff.record.measurement import Identity
from opdiff.record.model import FORMAT, BaselineUsed, Environment, PairResult, Results
from opdiff.record.store import read_measured
from opdiff.run.capacity import automatic_jobs, jobs_on_cards
from opdiff.run.environments import find_environments
from opdiff.run.resuming import earlier_run, finished_pairs
from opdiff.run.settings import Settings


class Run(Struct, frozen=True):
    """Settings resolved against this machine. xdist's controller sends it to its workers."""

    settings: Settings
    environments: dict[str, Environment] = {}
    baselines: dict[str, BaselineUsed | None] = {}
    baseline_files: dict[str, list[str]] = {}
    """By target, the nearest first. A pair is held against the first that has it."""
    replay_files: dict[str, list[str]] = {}
    """By target: other versions' baselines and earlier runs, whose inputs are replayed."""
    cards: dict[str, int] = {}
    finished: frozenset[str] = frozenset()
    """The pairs that a resumed run has already."""
    overdue: frozenset[str] = frozenset()
    """Those that the runs of `--since` did not get to. Under a budget they go first."""

    def rows(self) -> list[Row]:
        """What is left to run, in order."""
        settings = self.settings
        add_cases(settings.cases)
        rows = select_pairs(settings.targets, settings.apis, settings.shard)
        if settings.budget:
            # Each night starts elsewhere, so that short ones add up to the whole suite.
            night = stable_hash(repr((settings.seed, sorted(self.overdue))))
            rows.sort(key=lambda row: stable_hash(f"{night}/{row.group}"))
            rows.sort(key=lambda row: row.name not in self.overdue)
        return [row for row in rows if row.name not in self.finished]

    def with_budget(self, seconds: float) -> "Run":
        return replace(self, settings=replace(self.settings, budget=seconds))

    def jobs(self) -> int:
        """As many as the cores, the memory and the cards allow."""
        on_cards = {role: e for role, e in self.environments.items() if e.device != "cpu"}
        limits = (
            jobs_on_cards(self.cards[r], e.card_gb, len(on_cards)) for r, e in on_cards.items()
        )
        return min([automatic_jobs(), *limits])

    def identity(self, target: str) -> Identity:
        return Identity.of(target, self.environments[target], self.environments["reference"])

    def results(self, pairs: list[PairResult], complete: bool) -> Results:
        settings = self.settings
        note_cures(pairs)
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
    rows = select_pairs(settings.targets, settings.apis, settings.shard)
    apis = {row.torch_api for row in rows}
    if not probe_frameworks:
        return Run(settings)
    earlier = {path: read_measured(Path(path)) for path in settings.since}
    since = {path: measured.keys() for path, measured in earlier.items()}
    pairs = (
        p for measured in earlier.values() for m in measured.values() for p in m.pairs.values()
    )
    overdue = frozenset(row.name for row in rows if earlier) - {
        p.name for p in pairs if p.has_outcome
    }
    if unrelated := [path for path in since if since[path].isdisjoint(settings.targets)]:
        raise OpdiffError(f"--since: {unrelated[0]} has no {' or '.join(settings.targets)} results")
    environments, cards = find_environments(settings)
    run = Run(settings, environments, dict.fromkeys(settings.targets), cards=cards, overdue=overdue)
    folder = Path(settings.baselines)
    for target in settings.targets:
        identity = run.identity(target)
        if nearest := nearest_baselines(identity, folder):
            path, found = nearest[0]
            processor = BaselineFile(path).read(apis).processor
            same_processor = processor in ("", environments[target].processor)
            run.baselines[target] = BaselineUsed(found.name, found == identity, same_processor)
            run.baseline_files[target] = [str(path) for path, _ in nearest]
        others = other_versions(identity, folder)
        for other in others:
            BaselineFile(other).read(())
        run.replay_files[target] = [*map(str, others), *(p for p in since if target in since[p])]
    return replace(run, finished=frozenset(pair.name for pair in run.earlier_pairs()))
