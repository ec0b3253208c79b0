"""Whether a name exists in a release, from the lists that ci/list_names.py wrote."""

import difflib
from functools import cache

from opdiff.files import read_shipped
from opdiff.record.baseline import SHIPPED
from opdiff.record.measurement import Identity

_ROOTS = ("mindspore", "paddle", "torch", "torchvision")


def exists(name: str, framework: str, version: str) -> bool | None:
    """None where the lists cannot tell: another package, or a class's attribute."""
    members = _members(framework, version)
    path, *parts = name.split(".")
    if path not in _ROOTS and difflib.get_close_matches(path, _ROOTS, cutoff=0.88):
        return False
    for part in parts:
        if path not in members:
            return None
        if part not in members[path]:
            return False
        path = f"{path}.{part}"
    return True


def namesake_in(release: Identity, api: str) -> str:
    """torch's path under the target's root, if that is known to exist."""
    name = f"{release.target}.{api.removeprefix('torch.')}"
    return name if exists(name, release.target, release.version) else ""


def tensor_members() -> set[str]:
    """The public names of torch.Tensor, in any release that has a list."""
    versions = (
        p.name.removeprefix("torch-").removesuffix(".names.gz")
        for p in SHIPPED.glob("torch-*.names.gz")
    )
    return {
        name for v in versions for name in _members("torch", v)["torch.Tensor"] if name[0] != "_"
    }


@cache
def _members(framework: str, version: str) -> dict[str, set[str]]:
    path = SHIPPED / f"{framework}-{version}.names.gz"
    lines = map(str.split, read_shipped(path).splitlines()) if path.exists() else ()
    return {namespace: set(names) for namespace, *names in lines}
