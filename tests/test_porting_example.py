"""docs/porting/ holds the report's fixes as they are, and they are what makes its ports match."""

import ast
import sys

import pytest
from helpers import ROOT, command

from opdiff.catalogue.pairs import all_pairs
from opdiff.programs.spellings import naming

EXAMPLE = ROOT / "docs" / "porting"
TARGETS = ("mindspore", "paddle")


@pytest.mark.parametrize("target", TARGETS)
def test_the_example_pastes_declared_fixes(target):
    fixes = {f"{p.torch_api} -> {p.target_api}": p for p in all_pairs() if p.port.fix}
    module = ast.parse((EXAMPLE / f"{target}_fixes.py").read_text())
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    assert len(functions) >= 6
    for function in functions:
        pair = fixes[ast.get_docstring(function)]
        declared = list(map(ast.unparse, ast.parse(naming(pair.port.fix, pair.target_api)).body))
        *pasted, last = map(ast.unparse, function.body[1:])
        assert pasted == declared[: len(pasted)]
        assert last.removeprefix("return ") in ("layer", "make_optimizer(params)", declared[-1])


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    path = tmp_path_factory.mktemp("porting") / "record.npz"
    run = command(sys.executable, "original.py", path, cwd=EXAMPLE)
    assert run.returncode == 0, run.stderr
    return path


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("flags", "word"), [((), "matches"), (("--without-fixes",), "differs")])
def test_a_port_matches_torch_only_with_the_fixes(record, target, flags, word):
    run = command(sys.executable, f"to_{target}.py", record, *flags, cwd=EXAMPLE)
    for result in ("loss", "weights", "eval output"):
        assert f"{result}: {word}" in run.stdout, run.stderr
    assert run.returncode == (word == "differs")
