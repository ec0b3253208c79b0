"""Finds the baselines for an environment, among the user's and the shipped ones."""

from collections.abc import Iterator
from pathlib import Path

from opdiff.errors import OpdiffError
from opdiff.record.baseline import SHIPPED, SUFFIXES, BaselineFile
from opdiff.record.measurement import Identity
from opdiff.versions import release_of

DEFAULT_FOLDER = Path("reports/baselines")


def path_in(folder: Path, identity: Identity) -> Path:
    return folder / f"{identity.name}.jsonl"


def baselines_of(target: str, folder: Path) -> dict[Identity, Path]:
    """The user's baseline of an environment hides the shipped one."""
    found: dict[Identity, Path] = {}
    for path, identity in _all_of(target, folder):
        found.setdefault(identity, path)
    return found


def baselines_in(folder: Path) -> list[Path]:
    return sorted(path for suffix in SUFFIXES for path in folder.glob(f"*-torch-*{suffix}"))


def other_versions(identity: Identity, folder: Path) -> list[Path]:
    known = baselines_of(identity.target, folder)
    return [path for other, path in known.items() if other.is_another_version_of(identity)]


def nearest_baselines(identity: Identity, folder: Path) -> list[tuple[Path, Identity]]:
    """Those of the same environment first; then by the same device and the closest version.

    The shipped one follows the user's of its environment, and judges the pairs which that lacks.
    """
    return sorted(_all_of(identity.target, folder), key=lambda each: _distance(each[1], identity))


def _all_of(target: str, folder: Path) -> Iterator[tuple[Path, Identity]]:
    for place in (folder,) if folder.resolve() == SHIPPED.resolve() else (folder, SHIPPED):
        for path in sorted(p for suffix in SUFFIXES for p in place.glob(f"{target}-*{suffix}")):
            identity = BaselineFile(path).identity
            if identity.target != target:
                raise OpdiffError(f"baseline {path} is for {identity.target}, not {target}")
            yield path, identity


def _distance(one: Identity, other: Identity) -> tuple[int, ...]:
    return (
        one != other,
        one.device != other.device,
        one.mode != other.mode,
        abs(_rank(one.version) - _rank(other.version)),
        one.architecture != other.architecture,
        abs(_rank(one.reference) - _rank(other.reference)),
    )


def _rank(version: str) -> int:
    major, minor, patch = release_of(version)
    return (major * 1000 + minor) * 1000 + patch
