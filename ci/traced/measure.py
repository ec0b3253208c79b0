"""Runs a command, and prints its time and the peak memory of all its processes together.

Usage: python ci/traced/measure.py COMMAND [ARG]...
"""

import contextlib
import subprocess
import sys
import time

import psutil


def memory(top):
    """By proportional set size, so that what a fork shares is counted once."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (top, *top.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


started, peak = time.monotonic(), 0
with subprocess.Popen(sys.argv[1:]) as command:
    top = psutil.Process(command.pid)
    while command.poll() is None:
        peak = max(peak, memory(top))
        time.sleep(0.2)
print(f"{time.monotonic() - started:.1f} s, {peak / 2**30:.2f} GB, status {command.returncode}")
