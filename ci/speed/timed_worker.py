"""Starts a worker as `launch.py` does, and adds up where its executors' processor time goes.

Usage: python timed_worker.py FOLDER LAUNCH_PY DESCRIPTOR FRAMEWORK MODE
"""

import importlib
import os
import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


def counted(execute: Callable[..., Any], path: Path) -> Callable[..., Any]:
    """The file holds the calls, the seconds inside them, and those of the other threads."""
    # A shared file, since executors are killed. One parent's executors run one after another.
    totals = np.memmap(path, "float64", "w+", shape=3).data
    last = {"pid": 0, "others": 0.0}

    def timed(*arguments: Any) -> Any:
        started = time.thread_time()
        reply = execute(*arguments)
        ended = time.thread_time()
        others = time.process_time() - ended
        totals[0] += 1
        totals[1] += ended - started
        totals[2] += others - (last["others"] if last["pid"] == os.getpid() else 0)
        last.update(pid=os.getpid(), others=others)
        return reply

    return timed


if __name__ == "__main__":
    folder, launcher = Path(sys.argv[1]), sys.argv[2]
    sys.argv[:] = sys.argv[2:]
    del sys.path[0]
    launch = runpy.run_path(launcher)
    launch["load_runtime"]()
    executor = importlib.import_module("opdiff_runtime.executor").Executor
    executor._execute = counted(executor._execute, folder / f"{sys.argv[2]}.{os.getpid()}")
    launch["launch"]()
