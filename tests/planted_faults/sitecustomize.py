"""Lets the machine strike the real torch.sin in mid-search. $FAULT says how, and how often."""

import os
import resource
import signal
from pathlib import Path

import psutil
import torch

FAULT, _, HOW_OFTEN = os.environ["FAULT"].partition(" ")
STRUCK = Path(os.environ["FAULT_FOLDER"], "struck")
real_sin = torch.sin


def starve():
    size = psutil.Process().memory_info().vms + (16 << 20)
    resource.setrlimit(resource.RLIMIT_AS, (size, size))
    torch.empty(64 << 20, dtype=torch.uint8)


def flood():
    for descriptor in (1, 2):
        os.write(descriptor, b'{"value": 1}\n' * 2_000_000)


def kill_ancestor(generations):
    psutil.Process().parents()[generations - 1].kill()
    signal.pause() if generations > 1 else os.kill(os.getpid(), signal.SIGSTOP)


FAULTS = {
    "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "stopped": lambda: os.kill(os.getpid(), signal.SIGSTOP),
    "starved": starve,
    "flood": flood,
    "orphaned": lambda: kill_ancestor(1),
    "job": lambda: kill_ancestor(2),
}


def sin(input, **keywords):
    if input.ndim == 4 and (HOW_OFTEN == "always" or not STRUCK.exists()):
        STRUCK.touch()
        FAULTS[FAULT]()
    return real_sin(input, **keywords)


torch.sin = sin
