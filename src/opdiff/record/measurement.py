"""The pairs of one target in one environment, whether from a run or from a baseline."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from opdiff.errors import OpdiffError
from opdiff.language.text import Text, text
from opdiff.record.causes import shared_causes
from opdiff.record.model import Environment, Mode, PairKey, PairResult, Results, SharedCause
from opdiff.versions import version_key

FRAMEWORKS = {"mindspore": "MindSpore", "paddle": "Paddle", "torch": "torch"}


class Identity(Struct, frozen=True, omit_defaults=True):
    """What findings depend on. Python's and numpy's versions are not part of it."""

    target: str
    version: str
    device: str
    architecture: str
    reference: str
    """torch's version."""
    mode: Mode = "eager"

    @staticmethod
    def of(target: str, environment: Environment, reference: Environment) -> "Identity":
        # A build tag such as +cu130 does not make another release.
        version, torch = (e.version.partition("+")[0] for e in (environment, reference))
        device, architecture = environment.device, environment.architecture
        return Identity(target, version, device, architecture, torch, environment.mode)

    def is_another_version_of(self, other: "Identity") -> bool:
        alike = replace(self, version=other.version, reference=other.reference)
        return alike == other and self.version != other.version

    @property
    def name(self) -> str:
        parts = [self.target, self.version, self.device, self.architecture, "torch", self.reference]
        if self.mode != "eager":
            parts.append(self.mode)
        return "-".join("".join(c if c.isalnum() or c == "." else "_" for c in p) for p in parts)

    @property
    def versions(self) -> Text:
        own = {"target": self.target, "version": self.version, "device": self.device}
        template = "torch {torch} on cpu and {target} {version} on {device}"
        return text(template, torch=self.reference, **own)


@dataclass
class Measurement:
    identity: Identity
    pairs: dict[PairKey, PairResult]
    processor: str = ""
    commit: str = ""
    run: Results | None = None
    """None for a baseline."""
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


def measurements_of(results: Results) -> list[Measurement]:
    targets = dict.fromkeys([*results.baselines, *(pair.target for pair in results.pairs)])
    if absent := {"reference", *targets} - results.environments.keys():
        raise OpdiffError(f"the run does not say which {' and '.join(sorted(absent))} it used")
    found = []
    for target in targets:
        own = results.environments[target]
        identity = Identity.of(target, own, results.environments["reference"])
        pairs = {pair.key: pair for pair in results.pairs if pair.target == target}
        found.append(Measurement(identity, pairs, own.processor, own.commit, results))
    return found


def in_order(measurements: Iterable[Measurement]) -> list[Measurement]:
    """Each target's oldest first. Runs of one version stay in the order given."""
    ordered = sorted(measurements, key=lambda m: (m.target, version_key(m.identity.version)))
    seen = Counter[str]()
    for measurement in ordered:
        measurement.number = 1
        seen[measurement.id] += 1
        measurement.number = seen[measurement.id]
    return ordered
