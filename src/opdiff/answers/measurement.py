"""One measured environment of one target: a column of the report."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from opdiff.record.baseline import Baseline, Identity, PairKey
from opdiff.record.causes import shared_causes
from opdiff.record.gate import RAN
from opdiff.record.model import PairResult, Results, SharedCause
from opdiff.record.observed import as_known, observed_in
from opdiff.versions import version_key

FRAMEWORKS = {"mindspore": "MindSpore", "paddle": "Paddle", "torch": "torch"}


@dataclass
class Measurement:
    identity: Identity
    pairs: dict[PairKey, PairResult]
    commit: str = ""
    run: Results | None = None
    """None for a baseline."""
    bare: set[PairKey] = field(default_factory=set)
    """The pairs of which only the baseline's entry is known."""
    number: int = 1
    """Tells apart several runs of one environment."""

    @property
    def target(self) -> str:
        return self.identity.target

    @property
    def id(self) -> str:
        """For links. The usual environment has the shortest."""
        return "-".join([self.target, self.identity.version, *self._particulars])

    @property
    def title(self) -> str:
        name = f"{FRAMEWORKS.get(self.target, self.target)} {self.identity.version}"
        return f"{name} ({', '.join(self._particulars)})" if self._particulars else name

    @property
    def _particulars(self) -> list[str]:
        own = self.identity
        parts = (own.device, own.architecture, own.mode, f"run{self.number}")
        return [part for part in parts if part not in ("cpu", "x86_64", "eager", "run1")]

    @cached_property
    def by_api(self) -> dict[str, list[PairResult]]:
        """The documented counterparts come first."""
        pairs = defaultdict(list)
        for pair in sorted(self.pairs.values(), key=lambda p: (p.undocumented, p.target_api)):
            pairs[pair.torch_api].append(pair)
        return dict(pairs)

    @cached_property
    def causes(self) -> list[SharedCause]:
        return shared_causes(sorted(self.pairs.values(), key=lambda pair: pair.name))

    def is_bare(self, pair: PairResult) -> bool:
        return (pair.torch_api, pair.target_api) in self.bare and pair.status in RAN

    def as_baseline(self) -> Baseline:
        judged = {key: as_known(pair) for key, pair in self.pairs.items() if pair.has_outcome}
        return Baseline(self.identity, judged, commit=self.commit)


def measurements_of(results: Results) -> list[Measurement]:
    return [
        Measurement(
            observed.identity,
            {(p.torch_api, p.target_api): p for p in results.pairs if p.target == target},
            observed.commit,
            results,
        )
        for target, observed in observed_in(results).items()
    ]


def in_order(columns: Iterable[Measurement]) -> list[Measurement]:
    """Each target's oldest first. Runs of one version stay in the order given."""
    ordered = sorted(columns, key=lambda c: (c.target, version_key(c.identity.version)))
    seen = Counter[str]()
    for column in ordered:
        column.number = 1
        seen[column.id] += 1
        column.number = seen[column.id]
    return ordered
