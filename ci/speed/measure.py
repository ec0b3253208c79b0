"""Runs a command, and measures all its processes together.

Usage: python ci/speed/measure.py COMMAND [ARG]...
"""

import contextlib
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from typing import Any

import psutil


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    """Of the processes that their parents waited for, which in opdiff is all of them."""
    peak_gb: float
    status: int

    def __str__(self) -> str:
        return f"{self.wall:.1f} s, {self.cpu:.2f} CPU-s, {self.peak_gb:.2f} GB"


def measure(command: list[str], interval: float = 1, **options: Any) -> Cost:
    """Looking at memory takes time from the command, so a timed one wants a long `interval`."""
    started, before, peak = time.monotonic(), _children_cpu(), 0
    with subprocess.Popen(command, **options) as running:
        top = psutil.Process(running.pid)
        while running.returncode is None:
            try:
                running.wait(interval)
            except subprocess.TimeoutExpired:
                peak = max(peak, _memory(top))
    wall, cpu = time.monotonic() - started, _children_cpu() - before
    return Cost(wall, cpu, peak / 2**30, running.returncode)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _memory(top: psutil.Process) -> int:
    """By proportional set size, so that what a fork shares is counted once."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (top, *top.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


if __name__ == "__main__":
    cost = measure(sys.argv[1:])
    print(f"{cost}, status {cost.status}")
