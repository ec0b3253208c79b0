"""Finds the baselines for an environment, among the user's and the shipped ones."""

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
    for place in (folder, SHIPPED):
        for path in sorted(p for suffix in SUFFIXES for p in place.glob(f"{target}-*{suffix}")):
            identity = BaselineFile(path).identity
            if identity.target != target:
                raise OpdiffError(f"baseline {path} is for {identity.target}, not {target}")
            found.setdefault(identity, path)
    return found


def baselines_in(folder: Path) -> list[Path]:
    return sorted(path for suffix in SUFFIXES for path in folder.glob(f"*-torch-*{suffix}"))


def other_versions(identity: Identity, folder: Path) -> list[Path]:
    known = baselines_of(identity.target, folder)
    return [path for other, path in known.items() if other.is_another_version_of(identity)]


def nearest_baselines(identity: Identity, folder: Path) -> list[tuple[Path, Identity]]:
    """That of the same environment first; then by the same device and the closest version."""
    candidates = [(path, other) for other, path in baselines_of(identity.target, folder).items()]
    return sorted(candidates, key=lambda candidate: _distance(candidate[1], identity))


def lenders(nearest: list[tuple[Path, Identity]]) -> dict[str, str]:
    """Each baseline's path by its name, and then the shipped one that it hides: a pair that the
    user's baseline lacks is better judged by the same release than by another."""
    shipped = baselines_of(nearest[0][1].target, SHIPPED)
    files = {}
    for path, identity in nearest:
        files[identity.name] = str(path)
        if (hidden := shipped.get(identity, path)).resolve() != path.resolve():
            files[hidden.name] = str(hidden)
    return files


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
