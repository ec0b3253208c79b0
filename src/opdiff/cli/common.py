"""Options and output that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)
JSON = click.option("--json", is_flag=True, help="Print JSON.")
VERSION = click.option(
    "--version",
    default="",
    metavar="V",
    help="The target's. Default: the newest that has a baseline.",
)
BASELINES = click.option(
    "--baselines",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    callback=lambda context, option, folder: folder or Path("reports/baselines"),
    metavar="DIR",
    help="Searched before the shipped baselines. Default: reports/baselines.",
)


def echo_json(content: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(content), indent=1))
