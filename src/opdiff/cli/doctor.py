"""`opdiff doctor`: tries each framework on each of its devices."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from opdiff.errors import OpdiffError
from opdiff.programs.devices import DEVICES
from opdiff.record.baseline import BaselineFile
from opdiff.record.library import nearest_baselines
from opdiff.record.measurement import Identity
from opdiff.run.capacity import automatic_jobs
from opdiff.run.environments import environment_on, framework_of
from opdiff.run.settings import Settings
from opdiff.workers.probe import Installation, probe
from opdiff.workers.process import RequestFailed
from opdiff.workers.worker import Worker

_BUILDS = {
    ("mindspore", "ascend"): "an Ascend card and the CANN toolkit",
    ("mindspore", "cuda"): "a GPU and a MindSpore build with CUDA",
    ("paddle", "ascend"): "an Ascend card, CANN and the paddle-custom-npu plugin",
    ("paddle", "cuda"): "a GPU and paddlepaddle-gpu",
    ("torch", "ascend"): "an Ascend card, CANN and torch_npu",
    ("torch", "cuda"): "a GPU and a torch build with CUDA",
}


def examine_machine(settings: Settings) -> int:
    """0 if torch and at least one other framework work, so that some run can be done."""
    with ThreadPoolExecutor() as threads:
        probes = {
            role: threads.submit(probe, framework_of(role), settings.pythons[role])
            for role in ("reference", *settings.targets)
        }
    working: dict[str, Installation] = {}
    for role, future in probes.items():
        try:
            found = future.result()
        except OpdiffError as error:
            click.echo(f"{role}: {error}")
            continue
        python = settings.pythons[role]
        label = "torch (the reference)" if role == "reference" else role
        click.echo(f"{label} {found.version}: Python {found.python}, numpy {found.numpy}, {python}")
        for device in ("cpu",) if role == "reference" else reversed(DEVICES):
            if device not in found.devices:
                click.echo(f"  {device}: not found; it needs {_BUILDS[role, device]}")
            elif problem := _try_device(role, python, device):
                click.echo(f"  {device}: fails: {problem}")
            else:
                working[role] = found
                click.echo(f"  {device}: works{_baseline(role, device, working, settings)}")

    targets = [target for target in settings.targets if target in working]
    if "reference" not in working or not targets:
        click.echo("Nothing can run yet: opdiff needs torch, and MindSpore or Paddle.")
        return 2
    flags = f" --target {targets[0]}" * (len(targets) == 1)
    click.echo(f"Ready for `opdiff run{flags}`, {automatic_jobs()} job(s) at once.")
    return 0


def _try_device(role: str, python: str, device: str) -> str:
    """What went wrong in a small sum, or "" if nothing did."""
    try:
        with contextlib.closing(Worker(framework_of(role), python, device)) as worker:
            if role == "reference":
                click.echo(f"  torchvision: {_torchvision(worker)}")
            return worker.check()
    except OpdiffError as error:
        return str(error)


def _torchvision(worker: Worker) -> str:
    try:
        if worker.describe("torchvision.transforms.Resize").exists:
            return "works"
        problem = "not installed"
    except RequestFailed as failure:
        problem = f"fails to load ({failure})"
    return f"{problem}, so the vision pairs cannot run"


def _baseline(role: str, device: str, working: dict[str, Installation], settings: Settings) -> str:
    if role == "reference" or "reference" not in working:
        return ""
    reference = environment_on(working["reference"], "cpu")
    identity = Identity.of(role, environment_on(working[role], device), reference)
    nearest = nearest_baselines(identity, Path(settings.baselines))
    if not nearest or nearest[0][1] != identity:
        return "; no baseline yet, so the nearest one gates until you `opdiff accept` a run"
    return f"; baseline {identity.name}, of {len(BaselineFile(nearest[0][0]).keys):,} pairs"
