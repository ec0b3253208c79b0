"""Ends a trace's script and removes its recording, even if opdiff itself is killed.

The guard is a process of its own. It acts when its input closes, which the system sees to.
"""

import contextlib
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil


@contextlib.contextmanager
def guarded(recording: Path) -> Iterator[Callable[[int], None]]:
    """Makes the folder, and gives what to call with the script's process id."""
    # What a power cut left.
    shutil.rmtree(recording, ignore_errors=True)
    # By name, so that neither this folder nor the working one can shadow a module.
    command = [sys.executable, "-c", _START, str(recording.absolute())]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, bufsize=0, cwd="/", start_new_session=True
    ) as guard:

        def watch(pid: int) -> None:
            assert guard.stdin
            guard.stdin.write(b"%d\n" % pid)

        recording.mkdir(0o700)
        yield watch


_START = f"from {__name__} import stand_guard; stand_guard()"


def stand_guard() -> None:
    scripts = []
    for line in sys.stdin:
        with contextlib.suppress(psutil.Error):
            scripts.append(psutil.Process(int(line)))
    for script in scripts:
        _end(script)
    shutil.rmtree(sys.argv[1], ignore_errors=True)


def _end(process: psutil.Process) -> None:
    """Stopped first, so that it starts no further child."""
    with contextlib.suppress(psutil.Error):
        process.suspend()
        for child in process.children():
            _end(child)
        process.kill()
