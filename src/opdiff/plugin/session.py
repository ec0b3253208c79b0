"""Sets a pytest session up for the suite."""

import msgspec
import pytest

from opdiff.errors import OpdiffError
from opdiff.plugin.items import Suite
from opdiff.plugin.recorder import RUN_KEY, Recorder
from opdiff.run.options import OPTIONS
from opdiff.run.preflight import Run, preflight
from opdiff.run.settings import make_settings


def register(config: pytest.Config) -> None:
    if worker_input := getattr(config, "workerinput", None):
        run = msgspec.json.decode(worker_input[RUN_KEY], type=Run)
        config.pluginmanager.register(Suite(run))
        return
    try:
        run = _prepare(config)
    except OpdiffError as error:
        raise pytest.exit.Exception(f"opdiff: {error}", returncode=2) from None
    config.pluginmanager.register(Suite(run))
    config.pluginmanager.register(Recorder(run, config), "opdiff-recorder")


def _prepare(config: pytest.Config) -> Run:
    # `opdiff run` has made the checks already, to word their failure its own way.
    for plugin in config.invocation_params.plugins or ():
        if isinstance(prepared := getattr(plugin, "prepared_run", None), Run):
            return prepared
    given = {option.name: config.getoption(f"opdiff_{option.name}") for option in OPTIONS}
    return preflight(make_settings(**given), probe_frameworks=not config.option.collectonly)
