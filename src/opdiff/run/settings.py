"""What the user asked for. The CLI's flags and pytest's `--opdiff-` options both end here."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, cast, get_args

from msgspec import Struct

from opdiff.errors import OpdiffError
from opdiff.programs.devices import DEVICES
from opdiff.programs.dialects import DIALECTS
from opdiff.record.library import DEFAULT_FOLDER
from opdiff.record.model import Mode, Profile
from opdiff.record.store import RESULTS_FILE
from opdiff.run.resuming import earlier_run, options_of

DEFAULT_TARGETS = ("mindspore", "paddle")
DEFAULT_OUT = Path("reports/latest")


class Settings(Struct, frozen=True):
    targets: tuple[str, ...]
    apis: tuple[str, ...]
    profile: Profile
    device: str | None
    mode: Mode
    pythons: dict[str, str]
    """The interpreter of each target, and of `reference`."""
    seed: int
    budget: float
    """Seconds, or 0 for no limit."""
    since: tuple[str, ...]
    shard: tuple[int, int]
    out: str
    resume: bool
    baselines: str
    cases: tuple[str, ...] = ()


def make_settings(**options: Any) -> Settings:
    """With `resume`, the options that are not given are those of the run in the output folder."""
    if options.get("resume") and (run := earlier_run(Path(options.get("out") or DEFAULT_OUT))):
        options |= {name: value for name, value in options_of(run).items() if not options.get(name)}
    return _checked(**options)


def _checked(
    *,
    target: Sequence[str] = (),
    api: Sequence[str] = (),
    cases: Sequence[str] = (),
    profile: str | None = None,
    device: str | None = None,
    mode: str | None = None,
    python: Sequence[str] = (),
    seed: str | None = None,
    budget: str | None = None,
    since: Sequence[str] = (),
    shard: str | None = None,
    out: str | None = None,
    resume: bool = False,
    baselines: str | None = None,
) -> Settings:
    for name in target:
        _check_one_of("target", name, list(DIALECTS))
    _check_one_of("profile", profile or "ci", get_args(Profile))
    _check_one_of("mode", mode or "eager", ("eager", "compiled"))
    if mode == "compiled" and "torch" in target:
        raise OpdiffError("--mode compiled is for mindspore and paddle, not for the target torch")
    if device is not None:
        _check_one_of("device", device, DEVICES)
    if not re.fullmatch(r"[0-9]{1,18}", seed or "0"):
        raise OpdiffError(f"--seed takes a whole number from 0 up, not {seed!r}")
    if baselines and not Path(baselines).is_dir():
        raise OpdiffError(f"--baselines: there is no folder {baselines}")
    tonight = datetime.now(timezone.utc).strftime("%Y%m%d")
    return Settings(
        targets=tuple(dict.fromkeys(target)) or DEFAULT_TARGETS,
        apis=tuple(api),
        profile=cast(Profile, profile or "ci"),
        device=device,
        mode="compiled" if mode == "compiled" else "eager",
        pythons=interpreters(python),
        seed=int(seed or (tonight if profile == "nightly" else 0)),
        budget=seconds_in(budget) if budget else 0,
        since=_earlier_runs(since, Path(out or DEFAULT_OUT)),
        shard=_shard(shard or "1/1"),
        out=str(Path(out or DEFAULT_OUT).absolute()),
        resume=resume,
        baselines=str(Path(baselines or DEFAULT_FOLDER).absolute()),
        cases=tuple(str(Path(c).absolute()) if Path(c).exists() else c for c in cases),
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


def _earlier_runs(paths: Sequence[str], out: Path) -> tuple[str, ...]:
    for path in paths:
        if Path(path).resolve() in (out.resolve(), out.resolve() / RESULTS_FILE):
            raise OpdiffError(f"--since {path} is the output folder; move that run aside first")
    return tuple(dict.fromkeys(str(Path(path).absolute()) for path in paths))


def seconds_in(text: str, option: str = "--budget") -> float:
    parts = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)([smh])", text)
    if not parts or not float(parts[1]):
        raise OpdiffError(f"{option} takes a time such as 90s, 45m or 2.5h, not {text!r}")
    return float(parts[1]) * {"s": 1, "m": 60, "h": 3600}[parts[2]]


def _shard(text: str) -> tuple[int, int]:
    parts = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise OpdiffError(f"--shard takes I/N with I from 1 to N, not {text!r}")
    return int(parts[1]), int(parts[2])


def _check_one_of(what: str, value: str, allowed: Sequence[str]) -> None:
    if value not in allowed:
        raise OpdiffError(f"unknown {what} {value!r}; choose from {', '.join(allowed)}")
