"""The commands. Each imports its machinery when it runs, so that `--help` answers at once."""

import gc
import signal
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import click

from opdiff.cli import comparing, porting, reading
from opdiff.cli.common import PATH, echo_json
from opdiff.errors import OpdiffError
from opdiff.run.options import OPTIONS

Command = TypeVar("Command", bound=Callable[..., Any])


_JOBS = click.option(
    "--jobs",
    type=click.IntRange(min=0),
    metavar="N",
    help="Pairs to run at once. Default: as many as cores and memory allow.",
)
_WITH = click.option(
    "--with", "also", multiple=True, metavar="PACKAGE", help="Also installed beside a SPEC."
)
_BASE_PYTHON = click.option("--base-python", metavar="PATH", help="Makes the SPECs' environments.")
_CACHE = click.option(
    "--cache", type=PATH, metavar="DIR", help="For them. Default: ~/.cache/opdiff."
)


def _with_options(*names: str, but: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(OPTIONS):
            if (option.name in names or not names) and option.name not in but:
                command = click.option(
                    f"--{option.name}",
                    multiple=option.repeats,
                    is_flag=option.is_flag,
                    metavar=option.metavar or None,
                    help=option.help,
                )(command)
        return command

    return decorate


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="opdiff")
def opdiff() -> None:
    """Find where MindSpore and PaddlePaddle differ from PyTorch.

    Exit status: 0 nothing new, 1 a regression or a new finding, 2 the work could not be done.
    """


@opdiff.command()
@_with_options()
@_JOBS
def run(jobs: int | None, **options: Any) -> None:
    """Run the suite, and write results.json and index.html."""
    from opdiff.cli.run import run_suite
    from opdiff.record.compare import exit_status
    from opdiff.run.preflight import preflight
    from opdiff.run.settings import make_settings

    sys.exit(exit_status(run_suite(preflight(make_settings(**options)), jobs)))


@opdiff.command()
@click.argument("specs", metavar="SPEC...", nargs=-1, required=True)
@_with_options(but=("target", "out"))
@_JOBS
@click.option("--out", metavar="DIR", help="Gets a folder for each. Default: reports/matrix.")
@_WITH
@_BASE_PYTHON
@_CACHE
def matrix(
    specs: tuple[str, ...],
    also: tuple[str, ...],
    base_python: str | None,
    cache: Path | None,
    jobs: int | None,
    **options: Any,
) -> None:
    """Run the suite on several releases, each in an environment of its own.

    A SPEC is a release, such as paddlepaddle==2.6.2, or the path of a wheel.
    """
    from opdiff.cli.matrix import run_matrix
    from opdiff.run.releases.environments import Environments, default_cache

    environments = Environments(cache or default_cache(), also, base_python)
    sys.exit(run_matrix(specs, environments, jobs, options))


@opdiff.command()
@_with_options(but=("profile", "budget", "out", "resume"))
@_JOBS
@click.option("--profile", metavar="NAME", help="ci, or full (the default).")
@click.option("--budget", metavar="TIME", help="For the whole night. Default: 5h.")
@click.option(
    "--extra", default="1h", metavar="TIME", help="To explore, and to compile. Default: 1h."
)
@click.option("--compiled", is_flag=True, help="Also run compiled mode.")
@click.option("--build", metavar="SPEC", help="A wheel or release to install and test.")
@_WITH
@_BASE_PYTHON
@_CACHE
@click.option("--out", metavar="DIR", help="Keeps the nights. Default: reports/nightly.")
def night(
    jobs: int | None,
    extra: str,
    compiled: bool,
    build: str | None,
    also: tuple[str, ...],
    base_python: str | None,
    cache: Path | None,
    **options: Any,
) -> None:
    """Run what a night holds, take up the last one's rest, and write summary.md."""
    from opdiff.cli.night import Night
    from opdiff.run.releases.environments import Environments, default_cache
    from opdiff.run.releases.specs import parse_spec
    from opdiff.run.settings import seconds_in

    seconds = seconds_in(extra, "--extra")
    if options["profile"] == "nightly":
        raise OpdiffError("a night explores after its plan anyway; give --profile ci or full")
    if build:
        release = parse_spec(build)
        python = Environments(cache or default_cache(), also, base_python).python_for(release)
        options["target"] = [release.target]
        options["python"] = [*options["python"], f"{release.target}={python}"]
    sys.exit(Night(options, jobs).run(seconds, compiled))


@opdiff.command()
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option("--json", is_flag=True, help="Print JSON, with the reproducers.")
@click.option("--markdown", is_flag=True, help="Print Markdown, for a job summary.")
def diff(old: Path, new: Path, json: bool, markdown: bool) -> None:
    """List the findings that are new, fixed or changed.

    OLD and NEW are the folders of two runs, or baseline files.
    """
    from opdiff.record.compare import changes_between
    from opdiff.record.store import read_measured
    from opdiff.report.changes import as_markdown, as_text

    if json and markdown:
        raise OpdiffError("choose either --json or --markdown")
    changes = changes_between(read_measured(old), read_measured(new))
    if json:
        echo_json(changes)
    else:
        click.echo(as_markdown(changes) if markdown else as_text(changes))
    sys.exit(int(changes.fails))


@opdiff.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=PATH)
@click.option("--out", required=True, type=PATH, metavar="DIR", help="Gets the whole run.")
def merge(folders: tuple[Path, ...], out: Path) -> None:
    """Join the shards of one run into one report."""
    from opdiff.record.compare import exit_status
    from opdiff.record.merging import merge
    from opdiff.record.store import read_results
    from opdiff.report.text import summary_lines
    from opdiff.run.folder import RunFolder, displacement_lines

    if out.resolve() in [folder.resolve() for folder in folders]:
        raise OpdiffError(f"--out {out} is one of the shards; name another folder")
    results, lacks = merge({str(folder): read_results(folder) for folder in folders})
    with closing(RunFolder(out)) as folder:
        folder.write(results)
    page = f"Report: {out.absolute() / 'index.html'}"
    click.echo("\n".join([*summary_lines(results, str(out)), *displacement_lines(folder), page]))
    if lacks:
        raise OpdiffError("; ".join(lacks))
    sys.exit(exit_status(results))


@opdiff.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--baselines",
    type=PATH,
    metavar="DIR",
    help="Where the baselines go. Default: reports/baselines.",
)
@click.option("--details", is_flag=True, expose_value=False, help="Always so: it keeps them.")
def accept(folder: Path, baselines: Path | None) -> None:
    """Make the run in DIR the baseline of its environment."""
    from opdiff.record.accept import accept
    from opdiff.record.library import DEFAULT_FOLDER
    from opdiff.record.store import read_results

    results = read_results(folder)
    for done in accept(results, baselines or DEFAULT_FOLDER):
        click.echo(
            f"{done.path}: {done.pairs} pairs, {done.added} findings added, {done.removed} removed"
        )
    if broken := sum(pair.status == "harness-error" for pair in results.pairs):
        click.echo(f"{broken} pair(s) had a harness error, and keep the entries that they had.")


@opdiff.command()
@_with_options("target", "python", "baselines")
@click.option("--device", metavar="D", help="Rehearse a run of the targets there.")
@click.option(
    "--out",
    "file",
    type=PATH,
    default="opdiff-doctor.json",
    metavar="FILE",
    help="Gets the rehearsal. Default: opdiff-doctor.json.",
)
def doctor(file: Path, **options: Any) -> None:
    """Say what is installed, which devices work, and what to do about the rest."""
    from opdiff.cli.doctor import examine_machine
    from opdiff.cli.rehearsing import rehearse_device
    from opdiff.run.settings import make_settings

    if options["device"]:
        sys.exit(rehearse_device(make_settings(**options), file))
    sys.exit(examine_machine(make_settings(**options)))


for command in (
    *(reading.report, reading.explain, reading.audit),
    *(porting.scan, porting.trace, comparing.compare, comparing.record),
):
    opdiff.add_command(command)


def main() -> None:
    # Records are many small objects without cycles, which the collector would walk again and again.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        opdiff.main(prog_name="opdiff", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except (OpdiffError, click.Abort) as error:
        click.echo(f"opdiff: {str(error) or 'interrupted'}", err=True)
        sys.exit(2)
    finally:
        # Or Python would walk them all once more as it ends.
        gc.freeze()
