"""Asks an interpreter which version of a framework it has, and on which devices."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass

from opdiff.errors import OpdiffError
from opdiff.programs.devices import DEVICES, has_card_driver
from opdiff.programs.dialects import DIALECTS
from opdiff.workers import spares
from opdiff.workers.process import ExecutorLost, RequestFailed, WorkerProcess

_ARCHITECTURES = {"amd64": "x86_64", "arm64": "aarch64"}


@dataclass(frozen=True)
class Installation:
    version: str
    architecture: str
    python: str
    numpy: str
    devices: Mapping[str, int]
    """How many of each, best first."""
    processor: str = ""
    commit: str = ""


def probe(framework: str, python: str) -> Installation:
    """Where no card can be in play, the import is kept for the first worker that needs it."""
    if not has_card_driver():
        # What fails is tried again below, where the import's own error can be seen.
        with contextlib.suppress(OpdiffError), contextlib.ExitStack() as stack:
            process = WorkerProcess(python, framework, True, {})
            stack.callback(process.close)
            found = _ask(process, framework, python)
            process.end_executor()
            stack.pop_all()
            spares.keep(python, framework, process)
            return found
    with contextlib.closing(WorkerProcess(python, framework, False, {})) as process:
        return _ask(process, framework, python)


def _ask(process: WorkerProcess, framework: str, python: str) -> Installation:
    process.fork()
    try:
        dialect = DIALECTS[framework].of_version(process.request("load"))
        found = process.request("installation")
        process.request("prepare", lines=dialect.start("cpu"))
    except ExecutorLost as lost:
        raise OpdiffError(f"importing {framework} under {python}: {lost}") from None
    except RequestFailed as failure:
        if f"No module named '{framework}'" not in str(failure):
            raise OpdiffError(f"{framework} fails to load under {python}: {failure}") from None
        raise OpdiffError(
            f"{framework} is not installed for {python}; "
            f"run `pip install {DIALECTS[framework].package}` there, or name another "
            "interpreter with --python"
        ) from None
    found["architecture"] = _ARCHITECTURES.get(found["architecture"], found["architecture"])
    counts = found.pop("devices")
    return Installation(
        **found, devices={name: counts[name] for name in DEVICES if counts.get(name)}
    )
