"""Checks all that a run needs before any pair starts, so that one mistake gives one message."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from opdiff.baselines.library import nearest_baseline
from opdiff.baselines.model import Identity, read_baseline
from opdiff.catalogue.pairs import select_pairs
from opdiff.errors import OpdiffError
from opdiff.results.model import BaselineUsed, Environment
from opdiff.run.settings import Settings
from opdiff.workers.probe import Installation, probe
from opdiff.workers.worker import Worker


class Run(Struct, frozen=True):
    """Settings resolved against this machine. xdist's controller sends it to its workers."""

    settings: Settings
    environments: dict[str, Environment]
    baselines: dict[str, BaselineUsed | None]
    baseline_files: dict[str, str]


def framework_of(role: str) -> str:
    return "torch" if role == "reference" else role


def preflight(settings: Settings, probe_frameworks: bool = True) -> Run:
    """Without `probe_frameworks`, the run is only good for listing its pairs."""
    select_pairs(settings.targets, settings.apis, settings.shard)
    if not probe_frameworks:
        return Run(settings, {}, {}, {})
    roles = ("reference", *settings.targets)
    wanted = {role: (framework_of(role), settings.pythons[role]) for role in roles}
    with ThreadPoolExecutor() as threads:
        probes = {key: threads.submit(probe, *key) for key in dict.fromkeys(wanted.values())}
    environments = {
        role: _environment(role, probes[key].result(), settings.device)
        for role, key in wanted.items()
    }
    for role, environment in environments.items():
        if environment.device != "cpu":
            # A card that is listed may still be busy, or lack its driver.
            with closing(Worker(*wanted[role], environment.device)) as worker:
                worker.start()

    baselines: dict[str, BaselineUsed | None] = dict.fromkeys(settings.targets)
    files = {}
    for target in settings.targets:
        identity = Identity.of(target, environments[target], environments["reference"])
        if nearest := nearest_baseline(identity, Path(settings.baselines)):
            path, found = nearest
            same_processor = read_baseline(path).processor in ("", environments[target].processor)
            baselines[target] = BaselineUsed(found.name, found == identity, same_processor)
            files[target] = str(path)
    _check_writable(Path(settings.out))
    return Run(settings, environments, baselines, files)


def _environment(role: str, found: Installation, device: str | None) -> Environment:
    device = "cpu" if role == "reference" else device or found.devices[0]
    if device not in found.devices:
        raise OpdiffError(
            f"{role} {found.version} finds no {device} device here; "
            f"it can run on: {', '.join(found.devices)}"
        )
    return environment_on(found, device)


def environment_on(found: Installation, device: str) -> Environment:
    return Environment(
        found.version, device, found.architecture, found.python, found.numpy, found.processor
    )


def _check_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OpdiffError(f"cannot write results to {folder}: {error.strerror}") from error
