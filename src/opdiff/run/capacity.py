"""How many pytest processes this machine can hold."""

import os
from pathlib import Path

import psutil

# A pytest process with three workers takes about 2 GB, and MindSpore may add 1 GB before it is
# recycled.
BYTES_PER_JOB = 3 << 30
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def jobs_for(cores: int, memory: int) -> int:
    return max(1, min(cores, memory // BYTES_PER_JOB))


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
