"""The commands. Each imports its machinery when it runs, so that `--help` answers at once."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from opdiff.errors import OpdiffError
from opdiff.run.options import OPTIONS

Command = TypeVar("Command", bound=Callable[..., Any])


def _with_options(*names: str) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(OPTIONS):
            if option.name in names or not names:
                command = click.option(
                    f"--{option.name}",
                    multiple=option.repeats,
                    metavar=option.metavar,
                    help=option.help,
                )(command)
        return command

    return decorate


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="opdiff")
def opdiff() -> None:
    """Find where MindSpore and PaddlePaddle differ from PyTorch.

    Exit status: 0 nothing new, 1 new findings, 2 the work could not be done.
    """


@opdiff.command()
@_with_options()
@click.option(
    "--jobs",
    type=click.IntRange(min=0),
    metavar="N",
    help="Pairs to run at once. Default: as many as cores and memory allow.",
)
def run(jobs: int | None, **options: Any) -> None:
    """Run the suite, and write results.json and index.html."""
    from opdiff.cli.run import run_suite
    from opdiff.run.settings import make_settings

    sys.exit(run_suite(make_settings(**options), jobs))


@opdiff.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--baselines",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where the baselines go. Default: reports/baselines.",
)
def accept(folder: Path, baselines: Path | None) -> None:
    """Make the run in DIR the baseline of its environment."""
    from opdiff.baselines.accept import accept
    from opdiff.baselines.library import DEFAULT_FOLDER
    from opdiff.results.store import read_results

    for done in accept(read_results(folder), baselines or DEFAULT_FOLDER):
        click.echo(
            f"{done.path}: {done.pairs} pairs, {done.added} findings added, {done.removed} removed"
        )


@opdiff.command()
@_with_options("python", "baselines")
def doctor(**options: Any) -> None:
    """Say what is installed, which devices work, and what to do about the rest."""
    from opdiff.cli.doctor import examine_machine
    from opdiff.run.settings import make_settings

    sys.exit(examine_machine(make_settings(**options)))


def main() -> None:
    try:
        opdiff.main(prog_name="opdiff", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except (OpdiffError, click.Abort) as error:
        click.echo(f"opdiff: {str(error) or 'interrupted'}", err=True)
        sys.exit(2)
