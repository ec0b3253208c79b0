import shlex
import sys
from pathlib import Path

import pytest
from browsing import browser, shipped, visit  # noqa: F401
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def python_with(tmp_path_factory):
    """Makes an interpreter that has a folder first on its path."""

    def make(folder):
        script = tmp_path_factory.mktemp("python") / "python"
        path, python = shlex.quote(str(folder)), shlex.quote(sys.executable)
        script.write_text(f'#!/bin/sh\nPYTHONPATH={path} exec {python} "$@"\n')
        script.chmod(0o755)
        return str(script)

    return make


@pytest.fixture(scope="session")
def buggy_torch(python_with):
    return python_with(Path(__file__).parent / "planted")
