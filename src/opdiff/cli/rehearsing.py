"""`opdiff doctor --device D`: rehearses a run there, and writes a file for a bug report."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path

import click
import msgspec
from msgspec import Struct

from opdiff.errors import OpdiffError
from opdiff.files import check_own, write_atomically
from opdiff.record.model import Environment
from opdiff.report.phrases import printable
from opdiff.run.environments import find_environments
from opdiff.run.preflight import Run
from opdiff.run.rehearsal import Rehearsal, rehearse
from opdiff.run.settings import Settings

_MARK = re.compile(rb'\A\{\s*"opdiff_doctor"')


class Record(Struct):
    opdiff_doctor: str
    """opdiff's version."""
    device: str
    problem: str = ""
    """Why nothing could be rehearsed."""
    reference: Environment | None = None
    rehearsals: list[Rehearsal] = []


def rehearse_device(settings: Settings, file: Path) -> int:
    check_own(file, _MARK)
    record = Record(version("opdiff"), settings.device or "")
    try:
        environments, cards = find_environments(settings)
        run = Run(settings, environments, cards=cards)
        record.reference = environments["reference"]
        # Before the threads, since it imports the cases.
        run.rows()
        with ThreadPoolExecutor() as threads:
            record.rehearsals = list(threads.map(partial(rehearse, run), settings.targets))
    except OpdiffError as error:
        record.problem = str(error)
    write_atomically(file, msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n")
    lines = [record.problem, *(line for each in record.rehearsals for line in _told(each))]
    click.echo("\n".join(map(printable, filter(None, lines))))
    click.echo(f"For a bug report: {click.format_filename(file)}")
    return 2 if record.problem or any(each.fails for each in record.rehearsals) else 0


def _told(rehearsal: Rehearsal) -> Iterator[str]:
    own = rehearsal.environment
    card = "".join(f", {name} {value}" for name, value in own.accelerator.items())
    yield f"{rehearsal.target} {own.version} on {own.device}{card}"
    for step in rehearsal.steps:
        count = f", {sum(step.outcomes.values())} inputs" if step.outcomes else ""
        verdict = f"fails: {step.problem}" if step.problem else "works"
        yield f"  {step.name}: {verdict} ({step.seconds:.1f} s{count})"
    if rehearsal.check_seconds:
        check, search = map(_length, (rehearsal.check_seconds, rehearsal.search_seconds))
        yield (
            f"  With {rehearsal.jobs} job(s), expect roughly {search} for a first run or "
            f"`--profile full`, and at most {check} for a later check."
        )


def _length(seconds: float) -> str:
    return f"{seconds / 3600:.1f} hours" if seconds > 5400 else f"{max(seconds / 60, 1):.0f} min"
