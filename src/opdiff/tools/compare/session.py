"""`opdiff record` and `opdiff compare`, from the scripts to the result."""

import json
import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from opdiff.errors import OpdiffError
from opdiff.files import read_bytes
from opdiff.record.inputs import INPUTS_FOLDER, make_private, remove_folder
from opdiff.tools.compare.agent import launch
from opdiff.tools.compare.agent.store import ARRAYS_FILE, FORMAT, INDEX_FILE
from opdiff.tools.compare.gathering import Gatherer
from opdiff.tools.compare.results import Comparison
from opdiff.tools.trace.guard import guarded

_EAGER = {"TORCHDYNAMO_DISABLE": "1", "MS_JIT": "0"}
"""A compiled module would hide its calls."""
_STDERR = 2


@dataclass(frozen=True)
class Script:
    python: str
    path: Path
    arguments: Sequence[str]


@dataclass(frozen=True)
class Limits:
    steps: int
    most_bytes: int


def record(script: Script, folder: Path, limits: Limits) -> Any:
    """Into a folder of its own, which then holds the user's weights and data."""
    _prepare(folder)
    with guarded(folder / ".unfinished") as watch:
        recording = _record(script, folder / ".unfinished", limits, watch)
        for name in (ARRAYS_FILE, INDEX_FILE):
            (folder / ".unfinished" / name).replace(folder / name)
    return recording


def compare(
    target: str, original: Script, port: Script, out: Path, limits: Limits, given: Mapping[str, str]
) -> Comparison:
    """`original` may be the folder of a recording."""
    private = out / INPUTS_FOLDER
    with ExitStack() as stack:
        _prepare(private)
        stack.callback(_remove_if_empty, private)
        folder = private / f".recording-{os.getpid()}"
        watch = stack.enter_context(guarded(folder))
        if original.path.is_dir():
            folder, recording = original.path, _read(original.path)
        else:
            recording = _record(original, folder, limits, watch)
        known = {path for model in recording["models"] for path in model}
        if unknown := [path for path in given if path not in known]:
            raise OpdiffError(f"--map: torch's model has no module {unknown[0]}")
        gatherer = Gatherer(target, recording, given)
        return gatherer.result(_serve(target, port, folder, gatherer, watch))


def _prepare(folder: Path) -> None:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OpdiffError(f"cannot write {folder}: {error.strerror}") from error
    make_private(folder)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        if len(list(folder.iterdir())) == 1:
            remove_folder(folder)


def _record(script: Script, folder: Path, limits: Limits, watch: Callable[[int], None]) -> Any:
    with _started(script, "torch", folder, vars(limits)) as process:
        watch(process.pid)
    if process.returncode:
        raise OpdiffError(f"{script.path} ended with status {process.returncode}")
    if not (folder / INDEX_FILE).exists():
        raise OpdiffError(f"{script.path} does not import torch")
    return _read(folder)


def _read(folder: Path) -> Any:
    try:
        recording = json.loads(read_bytes(folder / INDEX_FILE))
        is_known = recording["format"] == FORMAT
        size, due = (folder / ARRAYS_FILE).stat().st_size, recording["bytes"]
    except (ValueError, KeyError, TypeError, OSError) as error:
        raise OpdiffError(f"{folder} is not a whole recording of `opdiff record`") from error
    if not is_known:
        raise OpdiffError(f"{folder} was recorded by a later release of opdiff")
    if size != due:
        raise OpdiffError(f"{folder / ARRAYS_FILE} has {size:,} bytes, not {due:,}; copy it again")
    if recording["models"] and not recording["passes"]:
        raise OpdiffError("the model's weights alone are over --max-mb")
    if not recording["passes"]:
        raise OpdiffError("the torch script called no module that has weights")
    return recording


def _serve(
    target: str, script: Script, folder: Path, gatherer: Gatherer, watch: Callable[[int], None]
) -> int:
    ours, theirs = Pipe()
    settings = {"descriptor": theirs.fileno()}
    with ours, _started(script, target, folder, settings, [theirs.fileno()]) as process:
        theirs.close()
        watch(process.pid)
        try:
            # A data loader's processes inherit the line, and may outlive the script.
            while ours.poll(0.2) or process.poll() is None:
                if ours.poll():
                    method, arguments = ours.recv()
                    ours.send(getattr(gatherer, method)(**arguments))
        except (EOFError, ConnectionError):
            pass
        except BaseException:
            process.kill()
            raise
    return process.returncode


def _started(
    script: Script, framework: str, folder: Path, settings: object, kept: Sequence[int] = ()
) -> "subprocess.Popen[bytes]":
    """What it prints goes to standard error, since standard output is the result's."""
    own = [launch.__file__, framework, str(folder.absolute()), json.dumps(settings)]
    command = [script.python, *own, str(script.path), *script.arguments]
    try:
        return subprocess.Popen(command, env=os.environ | _EAGER, stdout=_STDERR, pass_fds=kept)
    except OSError as error:
        raise OpdiffError(f"cannot start {script.python}: {error.strerror}") from error
