"""How many pytest processes this machine can hold."""

import os
from pathlib import Path

import psutil

from opdiff.programs.devices import WORKER_GB

# A pytest process with three workers takes about 2 GB, and MindSpore and a search may add 1 GB.
BYTES_PER_JOB = 3 << 30
_CONTEXT_GB = 1
_MOST_ON_A_CARD = 3
"""Processes take turns on a card, so more would only wait."""
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def jobs_for(cores: int, memory: int) -> int:
    return max(1, min(cores, memory // BYTES_PER_JOB))


def jobs_on_cards(count: int, card_gb: int, targets: int) -> int:
    """A job holds two workers of each target there. A card of unknown size gets one job."""
    each = card_gb // (2 * targets * (WORKER_GB + _CONTEXT_GB))
    return count * max(1, min(each, _MOST_ON_A_CARD))


def automatic_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return jobs_for(cores or 1, _available_memory())


def _available_memory() -> int:
    """In a container psutil sees the host's memory, so the container's limit counts too."""
    limits = [psutil.virtual_memory().available]
    for path in map(Path, _CGROUP_LIMITS):
        if path.is_file() and (text := path.read_text().strip()).isdigit():
            limits.append(int(text))
    return min(limits)
