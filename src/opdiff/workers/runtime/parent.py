"""A worker's long-lived process. It imports the framework once and forks executors from that.

It never runs an operation: a fork after one hangs MindSpore and multi-threaded torch.
"""

from __future__ import annotations

import contextlib
import gc
import os
import resource
import shutil
import signal
import socket
import tempfile
import warnings

from . import wire
from .backends import BACKENDS
from .executor import serve


def main(descriptor: int, framework: str, preload: bool) -> None:
    control = socket.socket(fileno=descriptor)
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Frameworks drop files into the working directory, such as MindSpore's rank_0/.
    scratch = tempfile.mkdtemp(prefix="opdiff-worker-")
    os.chdir(scratch)
    try:
        if preload:
            # A failure repeats in the executor, which can report it.
            with contextlib.suppress(Exception):
                BACKENDS[framework]()
            # A collection in an executor would otherwise walk, and so copy, the whole import.
            gc.freeze()
        while _run_one_executor(control, framework):
            pass
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


def _run_one_executor(control: socket.socket, framework: str) -> bool:
    """Fork on request, and end that child on the next request or when the supervisor has gone."""
    _, descriptors, _, _ = socket.recv_fds(control, 1, 1)
    if not descriptors:
        return False
    child = os.fork()
    if child == 0:
        try:
            control.close()
            serve(framework, socket.socket(fileno=descriptors[0]))
        except SystemExit as request:
            os._exit(request.code if isinstance(request.code, int) else 1)
        finally:
            os._exit(0)
    os.close(descriptors[0])
    try:
        control.sendall(wire.pack(child))
        control.recv(1)
    finally:
        os.kill(child, signal.SIGKILL)
        status = os.waitpid(child, 0)[1]
    control.sendall(wire.pack(os.waitstatus_to_exitcode(status)))
    return True
