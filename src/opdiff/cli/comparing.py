"""The commands that set a finished port against its original."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from opdiff.cli.common import BASELINES, JSON, PATH, echo_json
from opdiff.errors import OpdiffError

COMPARISON_FILE = "comparison.json"
_MARK = re.compile(rb'^\{\s*"format":\s*\d+,\s*"target":')
_SCRIPT = click.Path(exists=True, dir_okay=False, path_type=Path)
_SCRIPT_LAST = {"allow_interspersed_args": False}


def _recording_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = (
        click.option(
            "--python",
            multiple=True,
            metavar="T=PATH",
            help="The interpreter of the target, or of 'reference', which runs the torch script.",
        ),
        click.option(
            "--steps",
            type=click.IntRange(min=1),
            default=3,
            metavar="N",
            help="Updates to compare. Default: 3.",
        ),
        click.option(
            "--max-mb",
            type=click.IntRange(min=1),
            default=4096,
            metavar="N",
            help="Megabytes to record. Default: 4096.",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command(context_settings=_SCRIPT_LAST)
@click.option("--target", required=True, type=click.Choice(["mindspore", "paddle"]))
@click.option(
    "--out", type=PATH, default="reports/compare", metavar="DIR", help="Default: reports/compare."
)
@click.option(
    "--map", "mapping", type=PATH, metavar="FILE", help="Lines of torch.path = port.path."
)
@_recording_options
@JSON
@BASELINES
@click.argument("torch_script", type=click.Path(exists=True, path_type=Path))
@click.argument("port_script", type=_SCRIPT)
@click.argument("arguments", metavar="[ARG]...", nargs=-1, type=click.UNPROCESSED)
def compare(
    target: str,
    out: Path,
    mapping: Path | None,
    python: tuple[str, ...],
    steps: int,
    max_mb: int,
    json: bool,
    baselines: Path,
    torch_script: Path,
    port_script: Path,
    arguments: tuple[str, ...],
) -> None:
    """Run a torch script and its port, and name the port's lines that differ.

    TORCH_SCRIPT may be a folder that `opdiff record` wrote. The exit status is 0 if the port
    matches, 1 if it differs, and 2 if it could not be compared.
    """
    import msgspec

    from opdiff.files import check_own, write_atomically
    from opdiff.record.store import RESULTS_FILE
    from opdiff.report.page.build import check_page, write_page
    from opdiff.run.settings import interpreters
    from opdiff.tools.compare import explaining, session, text
    from opdiff.tools.compare.mapping import read_mapping

    if (out / RESULTS_FILE).exists():
        raise OpdiffError(f"{out} holds a run or a trace; choose another --out")
    check_page(out)
    check_own(out / COMPARISON_FILE, _MARK)
    pythons, given = interpreters(python), read_mapping(mapping) if mapping else {}
    original = session.Script(pythons["reference"], torch_script, arguments)
    port = session.Script(pythons[target], port_script, arguments)
    limits = session.Limits(steps, max_mb << 20)
    comparison = session.compare(target, original, port, out, limits, given)
    explaining.explain(comparison, baselines)
    said = text.as_text(comparison)
    explaining.without_literals(comparison)
    write_atomically(out / COMPARISON_FILE, msgspec.json.encode(comparison))
    page = write_page([], out, extra={"comparison": text.for_page(comparison)})
    if json:
        echo_json(comparison)
    else:
        click.echo(f"{said}\nReport: {page}")
    sys.exit(comparison.status)


@click.command(context_settings=_SCRIPT_LAST)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Gets the recording.")
@_recording_options
@click.argument("torch_script", type=_SCRIPT)
@click.argument("arguments", metavar="[ARG]...", nargs=-1, type=click.UNPROCESSED)
def record(
    out: Path,
    python: tuple[str, ...],
    steps: int,
    max_mb: int,
    torch_script: Path,
    arguments: tuple[str, ...],
) -> None:
    """Record a torch script, to compare its port on a machine without torch.

    The folder holds the script's weights and data.
    """
    from opdiff.run.settings import interpreters
    from opdiff.tools.compare import session

    script = session.Script(interpreters(python)["reference"], torch_script, arguments)
    made = session.record(script, out, session.Limits(steps, max_mb << 20))
    counts = f"passes {len(made['passes'])}, updates {len(made['steps'])}"
    click.echo(f"Recorded into {out}: {counts}, {made['bytes'] / 2**20:,.1f} MB.")
