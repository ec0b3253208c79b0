"""`opdiff matrix`: the suite on several releases, oldest first."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from opdiff.catalogue.pairs import add_cases, select_pairs
from opdiff.cli.run import run_suite
from opdiff.errors import OpdiffError
from opdiff.record.compare import exit_status
from opdiff.record.lifetimes import date_pairs
from opdiff.record.measurement import in_order, measurements_of
from opdiff.record.model import Results
from opdiff.record.store import read_measured
from opdiff.report.page.build import check_page, write_page
from opdiff.run.folder import write_run
from opdiff.run.preflight import Run, preflight
from opdiff.run.releases.environments import Environments
from opdiff.run.releases.specs import Release, parse_spec
from opdiff.run.settings import make_settings
from opdiff.versions import version_key

DEFAULT_OUT = Path("reports/matrix")


def run_matrix(
    specs: Sequence[str], environments: Environments, jobs: int | None, options: dict[str, Any]
) -> int:
    releases = _named(specs)
    out = Path(options.pop("out") or DEFAULT_OUT)
    # A mistake in the options must not wait for a download.
    targets = [release.target for release in releases.values()]
    shared = make_settings(**options | {"target": targets, "resume": False})
    check_page(out)
    add_cases(shared.cases)
    select_pairs(targets, shared.apis)
    if any(not given.startswith("reference=") for given in options["python"]):
        raise OpdiffError("matrix makes the targets' interpreters; --python takes only reference=")
    since = {path: read_measured(Path(path)).keys() for path in shared.since}
    if shared.profile == "nightly" and not options["resume"]:
        options["seed"] = str(shared.seed)

    runs: dict[str, tuple[Run, Results]] = {}
    failures: dict[str, str] = {}
    for name, release in releases.items():
        click.echo(f"== {name}")
        target = release.target
        earlier = [str(out / other) for other in runs if releases[other].target == target]
        try:
            own = {
                "target": [target],
                "python": [*options["python"], f"{target}={environments.python_for(release)}"],
                "since": [*(path for path in since if target in since[path]), *earlier],
                "out": str(out / name),
            }
            run = preflight(make_settings(**options | own))
            # Against another release's baseline nearly all is news; `opdiff diff` is for that.
            baseline = run.baselines[target]
            runs[name] = run, run_suite(run, jobs, lists_news=bool(baseline and baseline.exact))
        except OpdiffError as error:
            failures[name] = str(error)
            click.echo(f"opdiff: {name} was not run: {error}", err=True)
        if name in runs and not runs[name][1].complete:
            failures |= {
                later: "interrupted" for later in releases if later not in (*runs, *failures)
            }
            break

    _date(runs)
    finished = {name: results for name, (_, results) in runs.items()}
    write_page(
        in_order(c for run in finished.values() for c in measurements_of(run)), out, failures
    )
    click.echo(f"{len(runs)} of {len(releases)} releases ran. Report: {out.absolute()}/index.html")
    return 2 if failures else max(map(exit_status, finished.values()))


def _named(specs: Sequence[str]) -> dict[str, Release]:
    """By folder name. Builds of one version keep the order in which they were given."""
    named: dict[str, Release] = {}
    releases = dict.fromkeys(map(parse_spec, specs))
    for release in sorted(releases, key=lambda r: (r.target, version_key(r.version))):
        builds = sum(other.name == release.name for other in named.values())
        named[f"{release.name}-{builds + 1}" if builds else release.name] = release
    return named


def _date(runs: dict[str, tuple[Run, Results]]) -> None:
    """An early release ran before the later ones could say where its findings were fixed."""
    observed = {
        name: {m.target: m for m in measurements_of(results)} for name, (_, results) in runs.items()
    }
    for name, (run, results) in runs.items():
        (target,) = run.settings.targets
        others = [read_measured(Path(path))[target] for path in run.replay_files[target]]
        others += [each[target] for each in observed.values() if target in each]
        measured = observed[name][target]
        date_pairs(measured, measured.pairs.keys(), others)
        write_run(results, Path(run.settings.out))
