"""Gradients and layers, on the real torch with bugs planted in it (planted/sitecustomize.py)."""

import sys

import pytest
from helpers import apis, command, opdiff, pairs_in

PLANTED = ("square", "abs", "relu", "maximum", "minimum", "nn.BatchNorm2d", "nn.GroupNorm")


@pytest.fixture(scope="module")
def pairs(tmp_path_factory, buggy_torch):
    folder = tmp_path_factory.mktemp("training")
    options = ["--target=torch", f"--python=torch={buggy_torch}", "--device=cpu", "--jobs=0"]
    opdiff("run", *options, *apis(*PLANTED), "--profile=full", "--out=.", cwd=folder)
    return pairs_in(folder)


def found(pairs, name):
    return {(f["kind"], f["severity"], f["when"]) for f in pairs[f"torch.{name}"]["findings"]}


# One test, so that xdist makes the run once.
def test_each_bug_is_found_and_a_valid_subgradient_is_unusual(pairs):
    assert found(pairs, "square") == {("gradient", "silent", "almost always")}
    for name in ("abs", "maximum"):
        grades = {(f["circumstance"], f["reach"]) for f in pairs[f"torch.{name}"]["findings"]}
        assert grades == {("kink", "unusual")}
    for name in ("relu", "minimum"):
        assert {kind for kind, _, _ in found(pairs, name)} == {"gradient"}
    assert any("zeros" in when for _, _, when in found(pairs, "relu"))

    layer = found(pairs, "nn.BatchNorm2d")
    assert ("distribution", "edge", "in the initial weights") in layer
    assert ("state", "silent") in {(kind, severity) for kind, severity, _ in layer}
    assert any(kind == "value" and "then evaluated" in when for kind, _, when in layer)

    assert pairs["torch.nn.GroupNorm"]["status"] == "harness-error"
    assert "do not map the target's scale" in pairs["torch.nn.GroupNorm"]["reason"]


@pytest.mark.slow
def test_a_reproducer_diverges_with_the_bug_and_agrees_without(pairs, tmp_path, buggy_torch):
    findings = [*pairs["torch.square"]["findings"], *pairs["torch.nn.BatchNorm2d"]["findings"]]
    for finding in {finding["kind"]: finding for finding in findings}.values():
        (tmp_path / "script.py").write_text(finding["reproducer"])
        for python, status in ((buggy_torch, 1), (sys.executable, 0)):
            done = command(python, "script.py", cwd=tmp_path)
            assert done.stdout.splitlines()[-1].startswith(("agrees", "diverges")[status])
            assert done.returncode == status, (finding["kind"], done.stderr)
