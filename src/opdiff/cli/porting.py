"""The commands that look at the user's own model."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from opdiff.cli.common import BASELINES, JSON, PATH, VERSION, echo_json
from opdiff.errors import OpdiffError

_THRESHOLDS = ("never", "silent", "loud", "edge")
_FAIL_ON = click.option(
    "--fail-on",
    type=click.Choice(_THRESHOLDS),
    default="silent",
    help="The mildest severity that gives exit status 1. Default: silent.",
)
_VENDOR = click.Choice(["mindspore", "paddle"])


def _fails(severities: Iterable[str], threshold: str) -> bool:
    return any(_THRESHOLDS.index(found) <= _THRESHOLDS.index(threshold) for found in severities)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--target", required=True, type=_VENDOR)
@VERSION
@click.option("--all", "whole", is_flag=True, help="Also list what needs rare input.")
@_FAIL_ON
@JSON
@click.option("--sarif", is_flag=True, help="Print SARIF, for code scanning.")
@click.option("--cases", multiple=True, metavar="PATH", help="Your own cases, as for `run`.")
@BASELINES
def scan(
    paths: tuple[Path, ...],
    target: str,
    version: str,
    whole: bool,
    fail_on: str,
    json: bool,
    sarif: bool,
    cases: tuple[str, ...],
    baselines: Path,
) -> None:
    """List the findings that torch code, or its port, will meet, without running it.

    A PATH is a Python file, a notebook or a folder. `# opdiff: ignore` silences a line.
    """
    # numpy would start a thread for each core, and they would spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from opdiff.answers.existence import tensor_members
    from opdiff.answers.stored import known_pairs, stored_files
    from opdiff.tools.scan.cases import Cases
    from opdiff.tools.scan.ported import originals
    from opdiff.tools.scan.scanner import Scanner, read_code
    from opdiff.tools.scan.sources import files_under
    from opdiff.tools.scan.text import as_text, why_unchecked
    from opdiff.tools.scan.uses import Vocabulary

    if json and sarif:
        raise OpdiffError("choose either --json or --sarif")
    files = files_under(paths)
    declared = Cases(cases)
    stored = stored_files(baselines, [target], version)
    keys = known_pairs(stored)
    apis = {api for api, _ in keys} | declared.apis
    code = read_code(files, Vocabulary(apis, tensor_members(), target, originals(keys, target)))
    result = Scanner(code, stored, declared, whole).scan()
    if sarif:
        from opdiff.tools.scan.sarif import as_sarif

        echo_json(as_sarif(result))
    elif json:
        echo_json(result)
    else:
        click.echo(as_text(result))
    if not result.checked:
        raise OpdiffError(f"nothing was checked: {why_unchecked(result)}")
    sys.exit(int(_fails((alert.severity for alert in result.findings), fail_on)))


@click.command(context_settings={"allow_interspersed_args": False})
@click.option(
    "--target",
    "targets",
    required=True,
    multiple=True,
    type=click.Choice(["mindspore", "paddle", "torch"]),
    help="Repeatable.",
)
@click.option("--out", default="reports/trace", metavar="DIR", help="Default: reports/trace.")
@click.option(
    "--python",
    multiple=True,
    metavar="T=PATH",
    help="The interpreter of a target, or of 'reference', which runs the script.",
)
@click.option("--device", metavar="D", help="The target's. Default: the best that it has.")
@click.option(
    "--max-calls",
    type=click.IntRange(min=1),
    default=2000,
    metavar="N",
    help="Distinct calls to record. Default: 2000.",
)
@click.option(
    "--max-mb",
    type=click.IntRange(min=1),
    default=512,
    metavar="N",
    help="Megabytes to record. Default: 512.",
)
@_FAIL_ON
@click.argument("script", type=click.Path(exists=True, dir_okay=False))
@click.argument("arguments", metavar="[ARG]...", nargs=-1, type=click.UNPROCESSED)
def trace(
    targets: tuple[str, ...],
    out: str,
    python: tuple[str, ...],
    device: str | None,
    max_calls: int,
    max_mb: int,
    fail_on: str,
    script: str,
    arguments: tuple[str, ...],
) -> None:
    """Run a torch script, and replay its calls on the target.

    The data and weights of the calls that diverge are kept in the output folder's inputs/.
    """
    from opdiff.report.traced import as_text
    from opdiff.run.settings import make_settings
    from opdiff.tools.trace.recording import Limits
    from opdiff.tools.trace.session import run_trace

    settings = make_settings(target=targets, out=out, python=python, device=device)
    traced = run_trace([script, *arguments], settings, Limits(max_calls, max_mb << 20))
    results, page = traced.results, Path(settings.out) / "index.html"
    said = as_text(results, traced.sources, traced.calls)
    click.echo("\n".join([said, *traced.notices, f"Report: {page}"]))
    if traced.failure:
        raise OpdiffError(traced.failure)
    found = (f.severity for pair in results.pairs for f in pair.findings)
    sys.exit(int(_fails(found, fail_on)))
