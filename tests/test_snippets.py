"""The code that `explain` and the page give runs as it is."""

import json
import sys

import pytest
from helpers import a_pair, command

from opdiff.answers.advice import advice_in
from opdiff.answers.snippets import completed, native_snippet
from opdiff.answers.stored import newest, stored_files
from opdiff.catalogue.tables import usage
from opdiff.record.baseline import SHIPPED

RUN_EACH = """
import ast, importlib, json, os, re, sys
framework = importlib.import_module(sys.argv[1])
for api, code in json.load(open("snippets.json")).items():
    if os.fork() == 0:
        scope = {}
        exec(code, scope)
        bare = ast.unparse(ast.parse(code))
        # A function's body runs only when it is called, so its names are looked up here.
        for name in re.findall(rf"(?<![\\w.]){sys.argv[1]}(?:\\.\\w+)+", bare):
            eval(name, scope)
        os._exit(0)
    assert os.wait()[1] == 0, api
"""


@pytest.fixture(scope="module", params=["mindspore", "paddle"])
def snippets(request):
    release = newest(stored_files(SHIPPED, [request.param]))[0].read()
    advised = {api: advice_in(release, api) for api in release.by_api}
    return request.param, {api: advice.code for api, advice in advised.items() if advice}


def test_those_of_the_most_used_apis_run_each_in_a_process_of_its_own(snippets, tmp_path):
    target, codes = snippets
    own = {api: codes[api] for api in list(usage())[:200] if api in codes}
    assert len(own) > 180
    assert [api for api, code in own.items() if not code] == []
    (tmp_path / "snippets.json").write_text(json.dumps(own))
    done = command(sys.executable, "-c", RUN_EACH, target, cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def test_no_snippet_has_an_undefined_name(snippets, tmp_path):
    for api, code in snippets[1].items():
        (tmp_path / f"{api}.py").write_text(code)
    checks = ("check", "--isolated", "--no-cache", "--select=F821,E9", "--output-format=concise")
    done = command(sys.executable, "-m", "ruff", *checks, cwd=tmp_path)
    assert done.returncode == 0, done.stdout


def test_a_snippet_has_torchs_parameters_and_none_of_our_values():
    pair = a_pair(
        "gather",
        signature="(input, dim, index, sparse=False)",
        template="paddle.gather(input, dim, index, **options)",
        renames={"sparse": "thin"},
    )
    assert native_snippet(pair) == (
        "import paddle\n\n\n"
        "def gather(input, dim, index, **options):\n"
        "    # Among the options, sparse is thin.\n"
        "    return paddle.gather(input, dim, index, **options)"
    )
    fix = "input = np.abs(input)\npaddle.gather(input, 1, index) * sparse"
    assert "import numpy as np\n" in completed(fix, pair)
    assert "def gather(input, index, sparse=False):" in completed(fix, pair)
    assert completed("paddle_trajectory(input)", pair) == ""
