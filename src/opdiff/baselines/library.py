"""Finds the baseline for an environment, among the user's and the shipped ones."""

import re
from importlib import import_module
from pathlib import Path

from opdiff.baselines.model import Identity, read_identity
from opdiff.errors import OpdiffError

SHIPPED = Path(str(import_module("opdiff_baselines").__file__)).parent
DEFAULT_FOLDER = Path("reports/baselines")


def path_in(folder: Path, identity: Identity) -> Path:
    return folder / f"{identity.name}.jsonl"


def nearest_baseline(identity: Identity, folder: Path) -> tuple[Path, Identity] | None:
    """The same environment if there is one; else the same device, then the closest version."""
    candidates = []
    for place in (folder, SHIPPED):
        for path in sorted(place.glob(f"{identity.target}-*.jsonl")):
            found = read_identity(path)
            if found.target != identity.target:
                raise OpdiffError(f"baseline {path} is for {found.target}, not {identity.target}")
            candidates.append((path, found))
    return min(candidates, key=lambda candidate: _distance(candidate[1], identity), default=None)


def _distance(one: Identity, other: Identity) -> tuple[bool, bool, int, bool, int]:
    return (
        one != other,
        one.device != other.device,
        abs(_rank(one.version) - _rank(other.version)),
        one.architecture != other.architecture,
        abs(_rank(one.reference) - _rank(other.reference)),
    )


def _rank(version: str) -> int:
    major, minor, patch = [*map(int, re.findall(r"\d+", version)), 0, 0, 0][:3]
    return (major * 1000 + minor) * 1000 + patch
