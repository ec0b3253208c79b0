"""Finds what each framework of a run is, and the device that it will use on this machine."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from msgspec.structs import replace

from opdiff.errors import OpdiffError
from opdiff.record.model import Environment
from opdiff.run.settings import Settings
from opdiff.workers.probe import Installation, probe
from opdiff.workers.worker import Worker


def framework_of(role: str) -> str:
    return "torch" if role == "reference" else role


def find_environments(settings: Settings) -> tuple[dict[str, Environment], dict[str, int]]:
    """For the reference and each target: what this machine has, and how many cards."""
    roles = ("reference", *settings.targets)
    wanted = {role: (framework_of(role), settings.pythons[role]) for role in roles}
    with ThreadPoolExecutor() as threads:
        probes = {key: threads.submit(probe, *key) for key in dict.fromkeys(wanted.values())}
    found = {role: probes[key].result() for role, key in wanted.items()}
    environments = {role: _environment(role, found[role], settings) for role in roles}
    with ThreadPoolExecutor() as threads:
        list(threads.map(_try_out, wanted.values(), environments.values()))
    return environments, {role: found[role].devices[environments[role].device] for role in roles}


def _try_out(interpreter: tuple[str, str], environment: Environment) -> None:
    """A card that is listed may be busy or go unused, and a compiler may fail on everything."""
    if (environment.device, environment.mode) == ("cpu", "eager"):
        return
    with closing(Worker(*interpreter, environment.device)) as worker:
        if problem := worker.check(compiles=environment.mode == "compiled"):
            how = f"on {environment.device} in {environment.mode} mode"
            raise OpdiffError(f"{worker.dialect.name} does not work {how}: {problem}")
        if environment.device != "cpu":
            environment.accelerator = worker.describe_card()
            environment.card_gb = worker.card_gb()


def _environment(role: str, found: Installation, settings: Settings) -> Environment:
    if role == "reference":
        return environment_on(found, "cpu")
    device = settings.device or next(iter(found.devices))
    if device not in found.devices:
        raise OpdiffError(
            f"{role} {found.version} finds no {device} device here; it can run on: "
            f"{', '.join(found.devices)}. `opdiff doctor` says what each device needs"
        )
    return replace(environment_on(found, device), mode=settings.mode)


def environment_on(found: Installation, device: str) -> Environment:
    software = (found.python, found.numpy, found.processor, found.commit)
    return Environment(found.version, device, found.architecture, *software)
