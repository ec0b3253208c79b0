"""Sets a pytest session up for the suite."""

import re

import pytest

from opdiff.errors import OpdiffError
from opdiff.run.options import OPTIONS
from opdiff.run.plugin.items import Suite
from opdiff.run.plugin.recorder import Recorder
from opdiff.run.plugin.remote import take_over
from opdiff.run.preflight import Run, preflight
from opdiff.run.settings import make_settings

_PREPARED = pytest.StashKey[Run]()


def register(config: pytest.Config) -> None:
    if given := getattr(config, "workerinput", None):
        run, objection = take_over(config, given)
        number = int(re.sub(r"\D", "", given["workerid"]) or 0)
        config.pluginmanager.register(Suite(run, number, objection))
        return
    try:
        run = _prepare(config)
        recorder = Recorder(run, config)
    except OpdiffError as error:
        if _front(config):
            raise
        raise pytest.exit.Exception(f"opdiff: {error}", returncode=2) from None
    config.pluginmanager.register(Suite(run))
    config.pluginmanager.register(recorder, "opdiff-recorder")


def _front(config: pytest.Config) -> Run | None:
    """`opdiff run` has made the checks already, and words their failure its own way."""
    runs = (getattr(p, "prepared_run", None) for p in config.invocation_params.plugins or ())
    return next((run for run in runs if isinstance(run, Run)), None)


def jobs(config: pytest.Config) -> int:
    """xdist asks before the session begins. What is wrong with the run is said then."""
    try:
        return 1 if config.option.help else _prepare(config).jobs()
    except OpdiffError:
        return 0


def _prepare(config: pytest.Config) -> Run:
    if _PREPARED not in config.stash:
        given = {option.name: config.getoption(f"opdiff_{option.name}") for option in OPTIONS}
        probes = not config.option.collectonly
        config.stash[_PREPARED] = _front(config) or preflight(make_settings(**given), probes)
    return config.stash[_PREPARED]
