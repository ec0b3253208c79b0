"""What the user asked for. The CLI's flags and pytest's `--opdiff-` options both end here."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from opdiff.baselines.library import DEFAULT_FOLDER
from opdiff.errors import OpdiffError
from opdiff.programs.dialects import DEVICES, DIALECTS

DEFAULT_TARGETS = ("mindspore", "paddle")
DEFAULT_OUT = Path("reports/latest")


class Settings(Struct, frozen=True):
    targets: tuple[str, ...]
    apis: tuple[str, ...]
    profile: Literal["ci", "nightly"]
    device: str | None
    pythons: dict[str, str]
    """The interpreter of each target, and of `reference`."""
    seed: int
    shard: tuple[int, int]
    out: str
    baselines: str


def make_settings(
    *,
    target: Sequence[str] = (),
    api: Sequence[str] = (),
    profile: str | None = None,
    device: str | None = None,
    python: Sequence[str] = (),
    seed: str | None = None,
    shard: str | None = None,
    out: str | None = None,
    baselines: str | None = None,
) -> Settings:
    for name in target:
        _check_one_of("target", name, list(DIALECTS))
    _check_one_of("profile", profile or "ci", ("ci", "nightly"))
    if device is not None:
        _check_one_of("device", device, DEVICES)
    if not re.fullmatch(r"[0-9]{1,18}", seed or "0"):
        raise OpdiffError(f"--seed takes a whole number from 0 up, not {seed!r}")
    if baselines and not Path(baselines).is_dir():
        raise OpdiffError(f"--baselines: there is no folder {baselines}")
    return Settings(
        targets=tuple(dict.fromkeys(target)) or DEFAULT_TARGETS,
        apis=tuple(api),
        profile="nightly" if profile == "nightly" else "ci",
        device=device,
        pythons=interpreters(python),
        seed=int(seed or 0),
        shard=_shard(shard or "1/1"),
        out=str(Path(out or DEFAULT_OUT).absolute()),
        baselines=str(Path(baselines or DEFAULT_FOLDER).absolute()),
    )


def interpreters(assignments: Sequence[str]) -> dict[str, str]:
    pythons = dict.fromkeys(("reference", *DIALECTS), sys.executable)
    for assignment in assignments:
        role, equals, path = assignment.partition("=")
        if not equals or role not in pythons:
            raise OpdiffError(
                f"--python takes NAME=PATH, where NAME is one of {', '.join(pythons)}; "
                f"got {assignment!r}"
            )
        found = shutil.which(Path(path).expanduser() if path.startswith("~") else path)
        if found is None:
            raise OpdiffError(f"--python {role}: {path} is not an executable file")
        # Not resolved: a virtual environment's python is a link to one that lacks its packages.
        pythons[role] = str(Path(os.fspath(found)).absolute())
    return pythons


def _shard(text: str) -> tuple[int, int]:
    parts = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise OpdiffError(f"--shard takes I/N with I from 1 to N, not {text!r}")
    return int(parts[1]), int(parts[2])


def _check_one_of(what: str, value: str, allowed: Sequence[str]) -> None:
    if value not in allowed:
        raise OpdiffError(f"unknown {what} {value!r}; choose from {', '.join(allowed)}")
