"""Hands a run to one of xdist's workers, which may be on another machine."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import pytest
from msgspec.structs import replace

from opdiff.errors import OpdiffError
from opdiff.record.sameness import environment_difference
from opdiff.record.store import read_results
from opdiff.run.environments import find_environments
from opdiff.run.preflight import Run

_RUN, _FILES, _OWN_PYTHON = "opdiff_run", "opdiff_files", "opdiff_python"


def hand_over(run: Run, node: Any) -> None:
    node.workerinput[_RUN] = msgspec.json.encode(run).decode()
    spec = node.gateway.spec
    if not spec.popen or spec.python or spec.via:
        # The controller's baselines decide, whatever the other machine has installed.
        lists = (*run.baseline_files.values(), *run.replay_files.values())
        paths = {path for files in lists for path in files}
        node.workerinput[_FILES] = {path: _content(Path(path)) for path in paths}
        node.workerinput[_OWN_PYTHON] = sys.executable


def take_over(config: pytest.Config, given: dict[str, Any]) -> tuple[Run, str]:
    """The run as this machine can do it, and why it must not, or ""."""
    run = msgspec.json.decode(given[_RUN], type=Run)
    if _FILES not in given:
        return run, ""
    scratch = tempfile.TemporaryDirectory(prefix="opdiff-remote-")
    config.add_cleanup(scratch.cleanup)
    copies = {}
    for number, (path, content) in enumerate(given[_FILES].items()):
        copies[path] = str(Path(scratch.name, f"{number}-{Path(path).name}"))
        Path(copies[path]).write_bytes(content)
    pythons = {
        role: sys.executable if python == given[_OWN_PYTHON] else python
        for role, python in run.settings.pythons.items()
    }
    run = replace(
        run,
        settings=replace(run.settings, pythons=pythons),
        baseline_files={t: [copies[p] for p in paths] for t, paths in run.baseline_files.items()},
        replay_files={t: [copies[p] for p in paths] for t, paths in run.replay_files.items()},
    )
    try:
        environments, cards = find_environments(run.settings)
    except OpdiffError as error:
        return run, f"worker {given['workerid']}: {error}"
    difference = environment_difference(run.environments, environments)
    objection = f"the controller and worker {given['workerid']} differ: {difference}"
    return replace(run, cards=cards), objection if difference else ""


def _content(path: Path) -> bytes:
    return msgspec.json.encode(read_results(path)) if path.is_dir() else path.read_bytes()
