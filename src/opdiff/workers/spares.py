"""Parents that have imported a framework and run nothing, kept to save the next import."""

import atexit

from opdiff.workers.process import WorkerProcess

_SPARES: dict[tuple[str, str], WorkerProcess] = {}


def keep(python: str, framework: str, process: WorkerProcess) -> None:
    if earlier := take(python, framework):
        earlier.close()
    _SPARES[python, framework] = process


def take(python: str, framework: str) -> WorkerProcess | None:
    return _SPARES.pop((python, framework), None)


@atexit.register
def release() -> None:
    while _SPARES:
        _SPARES.popitem()[1].close()
