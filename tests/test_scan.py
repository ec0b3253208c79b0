import json
import sys
import textwrap
from functools import cache

import pytest
from helpers import ROOT, command, opdiff

from opdiff.answers.existence import tensor_members
from opdiff.answers.stored import known_pairs, stored_files
from opdiff.catalogue.pairs import all_pairs
from opdiff.tools.scan.cases import Cases
from opdiff.tools.scan.sarif import as_sarif
from opdiff.tools.scan.scanner import Scanner, read_code
from opdiff.tools.scan.sources import files_under
from opdiff.tools.scan.uses import UNKNOWN, Vocabulary

IMPORTS = "import torch; import torch.nn.functional as F; from torch import nn\n"


@cache
def knowledge(target):
    stored = stored_files(ROOT / "reports/baselines", [target])[-1:]
    cases = Cases()
    vocabulary = Vocabulary({api for api, _ in known_pairs(stored)} | cases.apis, tensor_members())
    return stored, cases, vocabulary


@pytest.fixture
def scan(tmp_path):
    def scanned(source, target="mindspore", name="model.py", whole=False):
        (tmp_path / name).write_text(textwrap.dedent(source))
        stored, cases, vocabulary = knowledge(target)
        return Scanner(read_code([tmp_path / name], vocabulary), stored, cases, whole).scan()

    return scanned


def uses(tmp_path, source):
    (tmp_path / "model.py").write_text(textwrap.dedent(source))
    (found,) = read_code([tmp_path / "model.py"], knowledge("paddle")[2]).uses.values()
    return found


@pytest.mark.parametrize(
    ("source", "apis"),
    [
        ("import torch as t; t.fmod(a, b)", "torch.fmod"),
        ("from torch.nn.functional import gelu as g; g(x)", "torch.nn.functional.gelu"),
        ("from torch.nn import *; Linear(1, 2); print(x)", "torch.nn.Linear"),
        ("from torch.nn.modules.linear import Linear; Linear(1, 2)", "torch.nn.Linear"),
        ("import torch; N = torch.nn; C = N.Conv2d; C(1, 2, 3)", "torch.nn.Conv2d"),
        ("def f():\n import torch\n torch.sin(x)", "torch.sin"),
        ("try:\n import torch\nexcept ImportError:\n torch = None\ntorch.sin(x)", "torch.sin"),
        (IMPORTS + "def f(norm=nn.LayerNorm): pass", "torch.nn.LayerNorm"),
        (IMPORTS + "def f(F): return F.gelu(x)", ""),
        (IMPORTS + "def f(x: nn.Linear) -> nn.Linear: return isinstance(x, nn.Linear)", ""),
        (IMPORTS + "import numpy as np; np.sum(x); s.split('.'); self.sum(); [1].sort()", ""),
        ("from . import torch; torch.sin(x)", ""),
        ("x.sum()", ""),
        (IMPORTS + "torch.ones(2, dtype=torch.long); kind = [torch.float32]", "torch.ones"),
    ],
)
def test_names_are_resolved_through_imports_and_aliases(tmp_path, source, apis):
    assert [use.api for use in uses(tmp_path, source)] == apis.split()


def test_only_what_cannot_change_counts_as_a_literal(tmp_path):
    source = (
        "ONCE = 2; twice = 1; twice = 3; items = [1]\ntorch.f(ONCE, twice, items, (1, n), *rest)"
    )
    (use,) = uses(tmp_path, IMPORTS + source)
    assert (use.positional, use.is_open) == ([2, UNKNOWN, UNKNOWN, (1, UNKNOWN)], True)


@pytest.mark.parametrize(
    ("target", "words", "meets", "avoids"),
    [
        ("mindspore", "stride is left out", "nn.AvgPool2d(2)", "nn.AvgPool2d(2, stride=2)"),
        ("mindspore", "stride is left out", "nn.AvgPool2d(2, **more)", "nn.AvgPool2d(2, s)"),
        ("mindspore", "bias is left out", "nn.Conv2d(3, 8, 3)", "nn.Conv2d(3, 8, 3, bias=False)"),
        ("mindspore", "eps is left out", "nn.LayerNorm(8)", "partial(nn.LayerNorm, eps=1e-6)"),
        ("mindspore", "separate ints", "torch.zeros(2, n)", "torch.zeros(2)"),
        ("mindspore", "low is left out", "torch.randint(8, (2,))", "torch.randint(0, 8, (2,))"),
        ("mindspore", "initial mode", "nn.Dropout()", "nn.Dropout().train()"),
        ("paddle", "padding is 1", "nn.AvgPool2d(5, 1, 2)", "nn.AvgPool2d(5, 1, 0)"),
        ("paddle", "dim is 0", "x.max(1)", "x.max()"),
        ("paddle", "has -100", "F.cross_entropy(x, y)", "F.cross_entropy(x, y, weight)"),
    ],
)
def test_arguments_decide_which_findings_apply(scan, target, words, meets, avoids):
    source = f"{IMPORTS}from functools import partial\n"
    assert any(words in alert.when for alert in scan(source + meets, target).findings)
    assert not any(words in alert.when for alert in scan(source + avoids, target).findings)


def test_an_exception_counts_whatever_its_words(scan):
    def ids(threshold):
        source = f"{IMPORTS}F.softplus(x, threshold={threshold})"
        return {alert.id for alert in scan(source, whole=True).findings}

    assert "d6950b3f242b" in ids("limit")
    assert "d6950b3f242b" not in ids(5)


def test_silent_findings_come_first_and_methods_are_uncertain(scan):
    found = scan(
        IMPORTS + "nn.ReLU(inplace=True)\n(x\n .max(1))\ntorch.fmod(a, b)", "paddle"
    ).findings
    assert [(a.line, a.severity, a.uncertain) for a in found] == [
        (4, "silent", True),
        (5, "silent", False),
        (2, "loud", False),
    ]
    assert found[1].fix == "from opdiff_fixes.paddle import fmod"


def test_each_line_gets_one_call_with_its_own_arguments(scan):
    source = "torch.fmod(a, b + 1)\nx.max(1)\nnn.Conv2d(3, 8, 3, bias=False)\ntorch.sin(x)\n"
    source += "nn.TransformerEncoderLayer(8, 2, batch_first=True)"
    result = scan(IMPORTS + source, "paddle")
    assert [answer.write for answer in result.answers] == [
        "fixes.fmod(a, b + 1)",
        "fixes.max(x, 1)",
        "fixes.nn.TransformerEncoderLayer(8, 2, batch_first=True)",
    ]
    (note,) = result.initial_weights
    assert "torch.nn.Conv2d" in note.torch_apis
    assert not [alert for alert in result.findings if "initial" in alert.when]


def test_a_port_is_read_too_with_the_lines_that_paconvert_left(tmp_path):
    (tmp_path / "port.py").write_text(
        "import paddle\n"
        "def f(x, y):\n"
        "    pool = paddle.nn.AvgPool2D(3, 2, padding=1)\n"
        "    pool = paddle.nn.AvgPool2D(3, 2, padding=1, exclusive=False)\n"
        ">>>>>>    x = torch.fmod(x, y)\n"
        "    return paddle.nn.functional.cross_entropy(input=x, label=y)\n"
        "kept = paddle.nn.BatchNorm2D(8)\n"
        "converted = paddle.nn.BatchNorm2D(8, momentum=1 - 0.2)\n"
        "moved = paddle.nn.functional.scaled_dot_product_attention(q.T, k.T, v.T)\n"
    )
    done = opdiff("scan", "port.py", "--target=paddle", "--json", cwd=tmp_path)
    answers = {a["place"]["line"]: a["write"] for a in json.loads(done.stdout)["answers"]}
    assert answers == {
        3: "fixes.nn.AvgPool2d",
        5: "fixes.fmod(x, y)",
        6: "fixes.nn.functional.cross_entropy(input=x, target=y)",
        7: "fixes.nn.BatchNorm2d(8)",
        # The library has torch's momentum and axes, so these arguments must not be copied.
        8: "fixes.nn.BatchNorm2d",
        9: "fixes.nn.functional.scaled_dot_product_attention",
    }


def test_what_is_not_known_to_be_safe_is_listed(scan):
    result = scan(
        IMPORTS + "torch.ormqr(a, t, b)\ntorch.jit.is_tracing()\nnn.init.ones_(w)\ntorch.sin(x)"
    )
    assert {gap.torch_api: gap.lack for gap in result.gaps} == {
        "torch.ormqr": "no kernel",
        "torch.jit.is_tracing": "no case",
        "torch.nn.init.ones_": "no counterpart",
    }
    some, every = (scan(IMPORTS + "torch.fmod(a, b)", whole=whole) for whole in (False, True))
    assert some.hidden == len(every.findings) - len(some.findings) > 0


def test_a_comment_ignores_a_line_or_one_finding(scan):
    def ids(comment):
        return [alert.id for alert in scan(f"{IMPORTS}nn.Conv2d(3, 8, 1)  {comment}").findings]

    first, *others = ids("")
    assert ids("# opdiff: ignore") == []
    assert ids(f"# opdiff: ignore[{first}]") == others != []
    assert ids("; '# opdiff: ignore'") == [first, *others]


def test_a_notebook_is_read_past_its_magics_and_its_broken_cells(scan):
    sources = [
        "%pip install torch\nimport torch",
        "%%bash\nls -l |",
        "def (",
        "!ls\n%time torch.fmod(a, b)",
    ]
    cells = [{"cell_type": "markdown", "source": ["torch.fmod(a, b)"]}]
    cells += [{"cell_type": "code", "source": text.splitlines(True)} for text in sources]
    result = scan(json.dumps({"cells": cells}), "paddle", "model.ipynb")
    assert [(alert.cell, alert.line) for alert in result.findings] == [(5, 2)]
    assert [item.reason[:14] for item in result.unparsed] == ["cell 4, line 1"]


def test_environments_below_a_folder_are_left_out(tmp_path):
    for name in ("a.py", "env/pyvenv.cfg", "env/b.py", ".git/c.py", "sub/d.ipynb", "e.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in files_under([tmp_path, tmp_path / "a.py"])] == ["a.py", "d.ipynb"]


def test_the_command_goes_past_a_broken_file_and_never_runs_one(tmp_path):
    (tmp_path / "broken.py").write_text("def (")
    (tmp_path / "my model.py").write_text(IMPORTS + "open('ran', 'w')\nnn.ReLU(inplace=True)")
    done = opdiff("scan", ".", "--target=paddle", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "my model.py:3: loud (certain): torch.nn.ReLU" in done.stdout
    assert "broken.py: line 1" in done.stdout
    assert done.stdout.startswith("Checked 1 of 1 uses of torch, and read 1 of 2 files whole.\n")
    done = opdiff("scan", ".", "--target=paddle", "--sarif", "--fail-on=loud", cwd=tmp_path)
    (run,) = json.loads(done.stdout)["runs"]
    (result,) = run["results"]
    assert (done.returncode, result["ruleId"]) == (1, run["tool"]["driver"]["rules"][0]["id"])
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20model.py"},
        "region": {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 8},
    }
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"]
    assert "broken.py" in invocation["toolExecutionNotifications"][0]["message"]["text"]
    assert not (tmp_path / "ran").exists()
    assert opdiff("scan", "broken.py", "--target=paddle", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("print(1)", "there is no use of torch"),
        ("import torch; torch.jit.is_tracing()", "none of the 1 uses"),
    ],
)
def test_a_scan_that_checked_nothing_says_so(tmp_path, source, why):
    (tmp_path / "model.py").write_text(source)
    done = opdiff("scan", ".", "--target=mindspore", "--fail-on=never", cwd=tmp_path)
    assert done.returncode == 2
    assert done.stdout.startswith(f"Nothing was checked: {why}")
    assert "0 silent" not in done.stdout


def test_sarif_has_what_github_requires(scan):
    def fingerprints(log):
        return [
            r["partialFingerprints"]["primaryLocationLineHash"] for r in log["runs"][0]["results"]
        ]

    source = IMPORTS + "'é'; torch.fmod(a, b)\n" * 2 + "torch.jit.is_tracing()"
    log = as_sarif(scan(source, "paddle"))
    (run,) = log["runs"]
    assert log["$schema"].endswith("sarif-2.1.0.json")
    rules = run["tool"]["driver"]["rules"]
    assert {rule["id"] for rule in rules} == {result["ruleId"] for result in run["results"]}
    assert all(
        r[key]["text"] for r in rules for key in ("shortDescription", "fullDescription", "help")
    )
    region = run["results"][0]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 2, "startColumn": 6, "endLine": 2, "endColumn": 16}
    assert len(set(fingerprints(log))) == 3
    assert fingerprints(as_sarif(scan("\n\n" + source, "paddle"))) == fingerprints(log)


def test_each_case_loads_from_its_own_module_alone(tmp_path):
    index = stored_files(ROOT / "reports/baselines", ["torch"])[-1].read()
    declared = {p.torch_api: p.case for p in all_pairs() if not p.case.nightly_only}
    assert {p.torch_api: (p.family, p.operation) for p in index.pairs.values()} == {
        api: (case.family, case.name) for api, case in declared.items()
    }
    script = """if True:
        import importlib, os, sys
        import opdiff.declare
        for family in sys.argv[1:]:
            if os.fork() == 0:
                importlib.import_module(f"opdiff_cases.{family}")
                os._exit(0)
            assert os.wait()[1] == 0, family
    """
    families = {case.family for case in declared.values()}
    done = command(sys.executable, "-c", script, *families, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
