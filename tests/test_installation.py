import shutil
import sys

import pytest
from helpers import ROOT, apis, command, opdiff, pairs_in


def succeed(*arguments, cwd):
    done = command(*arguments, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr


def inputs_and_verdicts(folder):
    pairs = pairs_in(folder)
    for pair in pairs.values():
        for finding in pair["findings"]:
            # For empty input, Paddle's argmin returns whatever was in memory.
            del finding["actual"]
    return pairs


@pytest.mark.slow
def test_from_a_wheel_and_a_git_url_it_tests_the_same_inputs(tmp_path):
    """The new environment has no framework, and whichever numpy pip chooses."""
    opdiff("run", *apis("argmin"), "--out=checkout", cwd=tmp_path)
    expected = inputs_and_verdicts(tmp_path / "checkout")
    assert expected["mindspore.ops.argmin"]["findings"]
    assert expected["opdiff_fixes.mindspore.argmin"]["compared"]

    # A repository of the working tree, so that uncommitted work is tested too.
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv", "build", ".*_cache")
    )
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "test"]):
        succeed(*git, *arguments, cwd=source)

    succeed(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    pip, installed = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/opdiff"
    succeed(pip, "wheel", "--no-deps", "--wheel-dir=wheels", source, cwd=tmp_path)
    (wheel,) = (tmp_path / "wheels").iterdir()
    pythons = [f"--python={role}={sys.executable}" for role in ("reference", "mindspore", "paddle")]
    for name, requirement in (("wheel", wheel), ("git", f"git+{source.as_uri()}")):
        command(pip, "uninstall", "--yes", "opdiff", cwd=tmp_path)
        succeed(pip, "install", requirement, cwd=tmp_path)
        succeed(installed, "run", *apis("argmin"), *pythons, f"--out={name}", cwd=tmp_path)
        assert inputs_and_verdicts(tmp_path / name) == expected

    succeed(installed, "report", "--out=site", cwd=tmp_path)
    assert "复现" in (tmp_path / "site/index.html").read_text("utf-8")
    assert "def fmod(" in command(installed, "explain", "fmod", cwd=tmp_path).stdout
    (tmp_path / "model.py").write_text("import torch\ntorch.fmod(a, b)")
    assert command(installed, "scan", "model.py", "--target=paddle", cwd=tmp_path).returncode == 1
    alone = command(installed, "run", cwd=tmp_path)
    assert alone.returncode == 2
    assert "torch is not installed" in alone.stderr
