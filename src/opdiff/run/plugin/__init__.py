"""The pytest plugin: one item for each pair, and the report at the end.

pytest loads this in every session of an environment that has opdiff, so the rest of opdiff is
imported only once the suite is among the paths to collect.
"""

import importlib.util
import os
from pathlib import Path

import pytest

from opdiff.run.options import OPTIONS


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("opdiff")
    for option in OPTIONS:
        if option.is_flag:
            group.addoption(f"--opdiff-{option.name}", action="store_true", help=option.help)
            continue
        group.addoption(
            f"--opdiff-{option.name}",
            action="append" if option.repeats else "store",
            default=[] if option.repeats else None,
            metavar=option.metavar,
            help=option.help,
        )


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int | None:
    if "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ or not _collects_suite(config):
        return None
    from opdiff.run.plugin.session import jobs

    return jobs(config)


def pytest_configure(config: pytest.Config) -> None:
    if _collects_suite(config) and not config.option.help:
        from opdiff.run.plugin.session import register

        register(config)


def cases_folder() -> Path:
    spec = importlib.util.find_spec("opdiff_cases")
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).resolve().parent


def _collects_suite(config: pytest.Config) -> bool:
    """Whether an argument is the cases' folder or its parent. xdist's controller cannot ask."""
    names = [argument.partition("::")[0] for argument in config.args]
    if config.option.pyargs and "opdiff_cases" in names:
        return True
    folder = cases_folder()
    start = config.invocation_params.dir
    return any((start / name).resolve() in (folder, folder.parent) for name in names)
