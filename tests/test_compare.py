"""`opdiff compare` on real scripts. ci/ports/benchmark.py plants all forty slips."""

import csv
import json
import shutil
import stat
import sys
import textwrap

import msgspec
import numpy as np
import pytest
from helpers import ROOT, command, opdiff

from opdiff.errors import OpdiffError
from opdiff.tools.compare.agent.link import Link
from opdiff.tools.compare.judging import judge
from opdiff.tools.compare.mapping import read_mapping
from opdiff.tools.compare.matching import Matcher, Module, Outline

PORTS = ROOT / "ci/ports"
ORIGINAL = """
    import numpy as np, torch
    from torch import nn
    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second = nn.Linear(4, 4), nn.Linear(4, 4)
        def forward(self, x):
            return self.second(self.first(x).tanh())
    net = Net()
    x = torch.tensor(np.arange(12, dtype="float32").reshape(3, 4) * 0.0123456)
    loss = nn.functional.cross_entropy(net(x), torch.tensor([1, -100, 3]))
    loss.backward()
"""
PORT = """
    import numpy as np, paddle
    class Net(paddle.nn.Layer):
        def __init__(self):
            super().__init__()
            self.late, self.early = paddle.nn.Linear(4, 4), paddle.nn.Linear(4, 4)
        def forward(self, x):
            return self.late(self.early(x).tanh())
    net = Net()
    x = paddle.to_tensor(np.arange(12, dtype="float32").reshape(3, 4) * 0.0123456)
    logits, labels = net(x), paddle.to_tensor([1, -100, 3])
    loss = paddle.nn.functional.cross_entropy(input=logits, label=labels)
    loss.backward()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    (folder / "original.py").write_text(textwrap.dedent(ORIGINAL).lstrip())
    (folder / "names.txt").write_text("first = early\nsecond = late\n")
    done = opdiff("record", "--out=recorded", "original.py", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


def compared(folder, port, *options):
    (folder / "port.py").write_text(textwrap.dedent(port).lstrip())
    arguments = ("--target=paddle", "--json", "--out=out", *options, "recorded", "port.py")
    done = opdiff("compare", *arguments, cwd=folder)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def test_a_known_fault_is_named_with_its_fix_and_no_value_leaks(folder):
    status, result = compared(folder, PORT, "--map=names.txt")
    (difference,) = result["differences"]
    assert (status, difference["line"], difference["phase"]) == (1, 11, "loss")
    assert difference["why"] == "Paddle counts ignored labels in the mean."
    assert "fixes.nn.functional.cross_entropy(input=logits, target=labels)" in difference["fix"]
    assert sorted(path.name for path in (folder / "out").iterdir()) == [
        "comparison.json",
        "index.html",
    ]
    assert all("0123456" not in path.read_text() for path in (folder / "out").iterdir())
    assert stat.S_IMODE((folder / "recorded").stat().st_mode) == 0o700
    scan = json.loads(opdiff("scan", "port.py", "--target=paddle", "--json", cwd=folder).stdout)
    assert difference["finding"] in {a["id"] for a in scan["findings"] if a["line"] == 11}


FIXED = PORT.replace("paddle.nn.functional.", "fixes.nn.functional.").replace("label=", "target=")
FIXED = FIXED.replace("as np, paddle", "as np, paddle, opdiff_fixes.paddle as fixes")


def test_a_match_by_order_blames_no_line(folder):
    status, result = compared(folder, FIXED)
    assert (status, result["differences"]) == (2, [])
    assert [note["kind"] for note in result["obstacles"]] == ["ambiguous"]
    assert "first = late" in result["notes"][0]["text"]


def test_other_data_is_said_and_blames_no_line(folder):
    status, result = compared(folder, FIXED.replace("0.0123456", "0.5"), "--map=names.txt")
    assert (status, result["differences"]) == (2, [])
    assert [note["kind"] for note in result["obstacles"]] == ["data"]


def test_a_recording_that_is_cut_short_is_refused(folder, tmp_path):
    shutil.copytree(folder / "recorded", tmp_path / "recorded")
    (tmp_path / "recorded/arrays.bin").write_bytes(b"cut")
    done = opdiff("compare", "--target=paddle", "recorded", folder / "original.py", cwd=tmp_path)
    assert (done.returncode, "has 3 bytes" in done.stderr) == (2, True)


@pytest.mark.parametrize("target", ["mindspore", "paddle"])
def test_three_slips_are_named_in_one_run(tmp_path, target):
    source, lines = (PORTS / f"lstm_{target}.py").read_text(), set()
    slips = csv.DictReader((PORTS / "slips.csv").read_text().splitlines())
    for slip in slips:
        if slip["script"] == f"lstm_{target}" and slip["kind"] in ("epsilon", "axis", "scale"):
            lines.add(source[: source.index(slip["right"])].count("\n") + 1)
            source = source.replace(slip["right"], slip["wrong"])
    (tmp_path / "port.py").write_text(source)
    shutil.copy(PORTS / "feeding.py", tmp_path)
    scripts = (PORTS / "lstm_torch.py", "port.py", 0)
    done = opdiff("compare", f"--target={target}", "--json", *scripts, cwd=tmp_path)
    found = json.loads(done.stdout)["differences"]
    assert (done.returncode, len(lines)) == (1, 3), done.stderr
    assert {difference["line"] for difference in found} == lines


@pytest.mark.slow
def test_the_right_ports_pass(tmp_path):
    done = command(sys.executable, PORTS / "benchmark.py", "--only=right", "--seeds=1", cwd=ROOT)
    assert "right: 6, right missed: 0, sound lines named: 0" in done.stdout, done.stderr


class Direct(Link):
    def __init__(self):
        pass

    def ask(self, method, **facts):
        return judge(**facts)


@pytest.mark.parametrize(
    ("error", "differs"),
    [
        (lambda x, noise: x + 1e-5 * noise, False),
        (lambda x, noise: x + 1e-3 * noise, True),
        (lambda x, noise: x * (1 + 5e-6), True),
        (lambda x, noise: np.where(x > 0.9, np.nan, x), True),
    ],
    ids=["noise of 1e-5", "noise of 1e-3", "a factor of 5e-6", "NaN"],
)
def test_an_error_near_1e_5_is_a_bug_only_if_it_goes_one_way(error, differs):
    x, noise = np.random.default_rng(0).uniform(-1, 1, (2, 1000)).astype("float32")
    assert Direct().error(x, error(x, noise).astype("float32"), "float32").differs == differs


def test_a_masked_score_hides_no_error():
    expected = np.array([-np.inf, 1.0, 2.0], "float32")
    assert not Direct().error(expected, np.array([-1e9, 1, 2], "float32"), "float32").differs
    assert Direct().error(expected, np.array([-1e9, 1, 2.1], "float32"), "float32").differs


def outline(native=False, **layers):
    def module(path, shape):
        held = {"weight": {"name": f"{path}.weight", "shape": shape, "is_parameter": True}}
        own = {"kind": "Layer", "tensors": held if shape else {}}
        return own | {"is_native": native and bool(shape), "is_transposed": native}

    modules = {path.replace("_", "."): module(path, shape) for path, shape in layers.items()}
    return Outline(msgspec.convert({"": module("", []), **modules}, dict[str, Module]))


def test_layers_that_are_grouped_otherwise_are_matched_by_their_size():
    torch = outline(body=[], body_0=[8, 4], body_1=[2, 8], extra=[5, 5])
    match = Matcher(torch, outline(True, up=[4, 8], down=[8, 2]), {}, 0).match()
    assert match.by_shape == {"up": "body.0", "down": "body.1"}
    assert [weight["transposed"] for weight in match.weights] == [True, True]
    assert match.lacking == ["extra.weight"]


@pytest.mark.parametrize(
    "text",
    [
        "a.0 = b\r\n\r\n# note\nc = d",
        "\ufeffTorch,Port\na.0,b\nc;d\n,\n",
        '{\n"a.0": "b",\n"c": "d"\n}',
    ],
)
def test_a_mapping_reads_as_people_save_it(tmp_path, text):
    (tmp_path / "map").write_text(text)
    assert read_mapping(tmp_path / "map") == {"a.0": "b", "c": "d"}
    (tmp_path / "map").write_text(f"{text}\nc = e")
    with pytest.raises(OpdiffError, match="a second time"):
        read_mapping(tmp_path / "map")
    (tmp_path / "map").write_text("# nothing yet")
    with pytest.raises(OpdiffError, match="names no module"):
        read_mapping(tmp_path / "map")
