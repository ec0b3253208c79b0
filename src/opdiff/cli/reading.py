"""The commands that read what has been measured. They need no framework."""

import gc
import sys
from pathlib import Path
from typing import Literal

import click

from opdiff.cli.common import BASELINES, JSON, PATH, VERSION, echo_json
from opdiff.errors import OpdiffError


@click.command()
@click.argument("paths", metavar="[DIR]...", nargs=-1, type=PATH)
@click.option(
    "--out",
    type=PATH,
    default="reports/site",
    metavar="DIR",
    help="Gets index.html. Default: reports/site.",
)
@click.option("--one-file", is_flag=True, help="Put all the data into index.html.")
@BASELINES
def report(paths: tuple[Path, ...], out: Path, one_file: bool, baselines: Path) -> None:
    """Write one page over several runs, or over the baselines if none is given.

    A DIR is the folder of a run, a folder of such folders, or a baseline file. The page of one DIR
    is one file. Any other is a site, with its data in a folder beside it.
    """
    from opdiff.answers.sources import read_measurements
    from opdiff.answers.stored import stored_files, stored_measurements
    from opdiff.report.page.build import check_page, write_page

    check_page(out)
    # All that is read stays until the page is written.
    gc.disable()
    columns = read_measurements(paths) if paths else stored_measurements(stored_files(baselines))
    page = write_page(columns, out, as_site=len(paths) != 1 and not one_file)
    click.echo(f"{', '.join(column.title for column in columns)}\nReport: {page.absolute()}")


@click.command()
@click.argument("api")
@click.option(
    "--target",
    "targets",
    multiple=True,
    type=click.Choice(["mindspore", "paddle", "torch"]),
    help="Default: the first two.",
)
@VERSION
@click.option("--all", "whole", is_flag=True, help="List every finding, and each pair's fix.")
@click.option("--bug-report", metavar="ID", help="Print this finding as Markdown for the vendor.")
@click.option("--lang", type=click.Choice(["en", "zh"]), default="en", help="Default: en.")
@JSON
@BASELINES
def explain(
    api: str,
    targets: tuple[str, ...],
    version: str,
    whole: bool,
    bug_report: str | None,
    lang: Literal["en", "zh"],
    json: bool,
    baselines: Path,
) -> None:
    """Say whether an API is safe to port, and what to write.

    API is torch's name, the target's, or a short form such as F.gelu.
    """
    from opdiff.answers.names import resolve, target_named
    from opdiff.answers.stored import known_pairs, newest, stored_files, stored_measurements
    from opdiff.language.translator import Translator
    from opdiff.report import explanation

    if json and bug_report:
        raise OpdiffError("choose either --json or --bug-report")
    files = stored_files(baselines, targets or target_named(api), version)
    apis = resolve(api, known_pairs(files))
    # A finding that has been fixed is only in an earlier release.
    columns = stored_measurements(files if bug_report else newest(files, apis), apis)
    if json:
        echo_json(explanation.as_data(apis, columns))
    elif bug_report:
        from opdiff.report.bug_report import bug_report as as_bug_report

        click.echo(as_bug_report(bug_report, columns, Translator(lang)))
    else:
        click.echo(explanation.as_text(apis, columns, Translator(lang), whole))


@click.command()
@click.argument("table", type=PATH)
@click.option(
    "--target",
    type=click.Choice(["mindspore", "paddle"]),
    help="Only needed where the table does not say.",
)
@VERSION
@JSON
@BASELINES
def audit(table: Path, target: str | None, version: str, json: bool, baselines: Path) -> None:
    """Say of each row of a mapping table whether measurement supports it.

    TABLE is Markdown, CSV, TSV or .xlsx, of at most 5 MB. The exit status is 1 if a row is
    contradicted, names what does not exist, or cannot be read.
    """
    from opdiff.tools.audit.table import TableRow, read_table

    read = read_table(table, target)

    from opdiff.answers.stored import newest, stored_files, stored_measurements
    from opdiff.tools.audit.text import as_text
    from opdiff.tools.audit.verdicts import audit

    rows = [row for row in read if isinstance(row, TableRow)]
    apis, targets = {row.torch_api for row in rows}, {row.target for row in rows}
    files = [newest(stored_files(baselines, [t], version), apis)[0] for t in targets]
    columns = stored_measurements(files, apis)
    result = audit(read, {column.target: column for column in columns})
    if json:
        echo_json(result)
    else:
        click.echo(as_text(result))
    if not rows:
        raise OpdiffError(f"no row of {table} could be read")
    sys.exit(int(result.fails))
