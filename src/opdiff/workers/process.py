"""Supervises one framework's processes: starts, watches, kills and replaces them."""

import contextlib
import os
import select
import signal
import socket
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import psutil

from opdiff.errors import OpdiffError
from opdiff.language.text import Text, text
from opdiff.language.translator import english
from opdiff.programs.devices import UNSET
from opdiff.workers.outcomes import Died
from opdiff.workers.runtime import launch, wire

PATIENCE = 600.0
"""Seconds for work that is not under test, such as an import from a cold disk."""
_POLL = 0.02
_WALL_PER_CPU_SECOND = 4
_LEAST_WALL = 3.0
_RUNAWAY_BYTES = 3 << 30
_RUNAWAY_ON_A_CARD = 16 << 30
"""Starting a card, and the first use of a kernel, load gigabytes of libraries."""
_RUNAWAY = "the process was stopped after taking {n} GB of memory"
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)

# Two workers with two threads each ran torch 50 times slower than with one thread each.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
# To MindSpore a higher `GLOG_v` means fewer messages, and to Paddle more.
_QUIET = {"mindspore": {"GLOG_v": "3"}, "paddle": {"GLOG_minloglevel": "2"}}


class ExecutorLost(Exception):
    def __init__(self, died: Died) -> None:
        super().__init__(str(died))
        self.died = died


class Disturbed(OpdiffError):
    """Something other than the framework ended the call, so it says nothing about the API."""


class RequestFailed(OpdiffError):
    """The worker lives, but could not do what was asked of it."""


class WorkerProcess:
    """A parent that holds the imported framework, and the executor currently forked from it."""

    def __init__(
        self, python: str, framework: str, preload: bool, variables: Mapping[str, str]
    ) -> None:
        self._name = f"the {framework} worker under {python}"
        self._runaway = _RUNAWAY_BYTES if preload else _RUNAWAY_ON_A_CARD
        self._control, theirs = socket.socketpair()
        self._control.settimeout(PATIENCE)
        self._connection: socket.socket | None = None
        self._executor: psutil.Process | None = None
        inherited = {name: value for name, value in os.environ.items() if name not in UNSET}
        arguments = [str(theirs.fileno()), framework, "preload" if preload else "lazy"]
        with theirs:
            try:
                self._parent = subprocess.Popen(
                    [python, str(Path(launch.__file__)), *arguments],
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env={**inherited, **_ONE_THREAD, **_QUIET.get(framework, {}), **variables},
                    # Ctrl-C must reach us first, or it would look like a crash of the framework.
                    start_new_session=True,
                )
            except OSError as error:
                self._control.close()
                raise OpdiffError(f"cannot start {self._name}: {error.strerror}") from error

    @property
    def has_executor(self) -> bool:
        return self._connection is not None

    def fork(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                socket.send_fds(self._control, [b"f"], [theirs.fileno()])
                self._executor = psutil.Process(wire.unpack(self._control.recv))
            except (EOFError, OSError, psutil.Error) as error:
                ours.close()
                raise self._parent_lost() from error
        self._connection = ours

    def request(self, method: str, limit: float = PATIENCE, **arguments: Any) -> Any:
        """Call a method of the executor, allowing it `limit` seconds of processor time."""
        assert self._connection is not None
        try:
            self._connection.sendall(wire.pack([method, arguments]))
            self._await_reply(self._connection, limit)
            reply = wire.unpack(self._connection.recv)
        except (EOFError, OSError, psutil.Error):
            code = self.end_executor()
            if -code in _FROM_OUTSIDE:
                raise Disturbed(
                    f"{self._name}: {english(_describe_exit(code))} from outside; "
                    "if memory is short, run fewer jobs"
                ) from None
            raise ExecutorLost(Died(_describe_exit(code))) from None
        if "failure" in reply:
            raise RequestFailed(reply["failure"])
        return reply["value"]

    def check_room(self) -> None:
        """A call that could not allocate is at fault only if a fair amount was to be had."""
        try:
            self.request("check_room")
        except (ExecutorLost, RequestFailed):
            raise Disturbed(f"{self._name} is out of memory; run fewer jobs") from None

    def memory(self) -> int:
        with contextlib.suppress(psutil.Error):
            return int(self._executor.memory_info().rss) if self._executor else 0
        return 0

    def end_executor(self) -> int:
        """Kill the executor unless it has died already, and return its exit code."""
        if self._connection is None:
            return 0
        connection, self._connection = self._connection, None
        with connection:
            try:
                self._control.sendall(b"k")
                return int(wire.unpack(self._control.recv))
            except (EOFError, OSError) as error:
                raise self._parent_lost() from error

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
        if self._executor:
            # Its parent would do this, unless that was killed.
            with contextlib.suppress(psutil.Error):
                self._executor.kill()
        self._control.close()
        try:
            self._parent.wait(timeout=10)
        except subprocess.TimeoutExpired:
            os.killpg(self._parent.pid, signal.SIGKILL)
            self._parent.wait()

    def _await_reply(self, connection: socket.socket, limit: float) -> None:
        """The limit counts processor time, so that a busy machine does not look like a hang."""
        if select.select([connection], [], [], _POLL)[0]:
            return
        executor = self._executor
        assert executor
        wall, processor, memory = time.monotonic(), _processor_time(executor), self.memory()
        while not select.select([connection], [], [], _POLL)[0]:
            waited = time.monotonic() - wall
            blocked = waited > max(limit * _WALL_PER_CPU_SECOND, _LEAST_WALL)
            if self.memory() - memory > self._runaway:
                died = Died(text(_RUNAWAY, n=self._runaway >> 30))
            elif waited > _LEAST_WALL and executor.status() == psutil.STATUS_STOPPED:
                self.end_executor()
                raise Disturbed(f"{self._name} was stopped by a signal")
            elif blocked or _processor_time(executor) - processor > limit:
                died = Died(Text("the process did not return"), hung=True)
            else:
                continue
            self.end_executor()
            raise ExecutorLost(died)

    def _parent_lost(self) -> OpdiffError:
        self.close()
        advice = "; it needs Python 3.9 or later with numpy" * (self._parent.returncode > 0)
        return OpdiffError(
            f"{self._name}: {english(_describe_exit(self._parent.returncode))}{advice}"
        )


def _processor_time(process: psutil.Process) -> float:
    times = process.cpu_times()
    return float(times.user + times.system)


def _describe_exit(code: int) -> Text:
    if code < 0:
        with contextlib.suppress(ValueError):
            return text("the process was killed by {name}", name=signal.Signals(-code).name)
    return text("the process exited with status {n}", n=code)
