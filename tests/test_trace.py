import json
import sys
import textwrap

import pytest
from helpers import command, opdiff

from opdiff.catalogue.pairs import all_pairs
from opdiff.inputs.choices import Recipe, Sample
from opdiff.inputs.values import Call, Spread
from opdiff.record.store import read_results
from opdiff.tools.trace.counterparts import as_prescribed

HEAD = "import copy, sys, torch; from torch import nn; import torch.nn.functional as F\n"


def traced(folder, source, *options, target="paddle", arguments=()):
    (folder / "train.py").write_text(HEAD + textwrap.dedent(source).strip())
    return opdiff(
        "trace", f"--target={target}", "--out=out", *options, "train.py", *arguments, cwd=folder
    )


def lines_in(folder):
    lines = read_results(folder / "out").trace.lines
    return {(line.line, line.torch_api.rpartition(".")[2]): line for line in lines}


def statuses(line):
    return {outcome.status for outcome in line.outcomes}


@pytest.fixture(scope="module")
def losses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("losses")
    source = """
        torch.manual_seed(0); x = torch.randn(900, 4, requires_grad=True)
        for batch in range(30):
            labels = torch.arange(900) % 4
            F.cross_entropy(x, labels)
            labels[:300 * (batch == 29)] = -100
            F.cross_entropy(x, labels)
            F.relu(x) + 1
    """
    return folder, traced(folder, source)


def test_only_the_data_that_diverges_is_flagged(losses):
    folder, done = losses
    assert done.returncode == 1, done.stderr
    lines = lines_in(folder)
    assert statuses(lines[5, "cross_entropy"]) == statuses(lines[8, "relu"]) == {"agrees"}
    assert statuses(lines[8, "__add__"]) == {"agrees"}
    assert statuses(lines[7, "cross_entropy"]) == {"diverges"}
    assert (lines[7, "cross_entropy"].calls, lines[7, "cross_entropy"].replayed) == (30, 2)
    assert "train.py:7: torch.nn.functional.cross_entropy" in done.stdout


def test_a_traced_finding_has_a_fix_and_a_reproducer_that_runs(losses):
    folder, _ = losses
    (pair,) = [p for p in read_results(folder / "out").pairs if "cross_entropy" in p.torch_api]
    (finding,) = pair.findings
    assert finding.fix.entry == "opdiff_fixes.paddle.nn.functional.cross_entropy"
    assert "write fixes.nn.functional.cross_entropy(x, labels)" in losses[1].stdout
    done = command(sys.executable, "-c", finding.reproducer, cwd=folder / "out")
    assert done.stdout.splitlines()[-1] == "diverges: value", done.stderr


def test_a_large_layer_is_sliced_and_a_failed_script_is_named(tmp_path):
    source = """
        embed, head = nn.Embedding(40000, 512, padding_idx=7), nn.Linear(512, 40000)
        head(embed(torch.tensor([[39999, 7, 5]]))).sum().backward()
        sys.exit(3)
    """
    done = traced(tmp_path, source)
    assert done.stdout.startswith("The script failed with status 3"), done.stderr
    for name in ("Embedding", "Linear"):
        line = lines_in(tmp_path)[2, name]
        assert (line.replayed, line.not_replayed) == (1, [])
        assert "on a slice of its weights" in line.changes[0]


def test_a_trace_is_no_baseline(losses):
    done = opdiff("accept", "out", cwd=losses[0])
    assert (done.returncode, "cannot be a baseline" in done.stderr) == (2, True)


def test_recording_changes_no_result_and_torch_agrees_with_itself(tmp_path):
    source = """
        import hashlib, io
        torch.manual_seed(int(sys.argv[2]))
        encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 16, batch_first=True), 2)
        net = nn.Sequential(nn.Linear(8, 8), nn.ReLU(True), nn.Dropout(0.2), nn.LayerNorm(8))
        net = copy.deepcopy(net); net[3].eps = 0.5; own = {"params": net.parameters(), "lr": 0.2}
        optimizer = torch.optim.SGD([{"params": encoder.parameters()}, own], 0.1)
        for x in torch.utils.data.DataLoader(torch.randn(6, 5, 8), 2, shuffle=True):
            optimizer.zero_grad()
            (2 - net(encoder(x)).view(2, -1).max(1)[0] / 3).pow(2).mean().backward()
            optimizer.step()
        with torch.no_grad():
            y = encoder.eval()(x, src_key_padding_mask=torch.arange(5).expand(2, 5) > 2)
        saved = io.BytesIO(); torch.save(net, saved)
        digest = hashlib.md5(saved.getvalue()).hexdigest()
        print(__name__, sys.argv[1], y.tolist(), torch.rand(1).item(), digest)
    """
    done = traced(tmp_path, source, target="torch", arguments=("--out", "3"))
    assert done.returncode == 0, done.stdout + done.stderr
    plain = command(sys.executable, "train.py", "--out", "3", cwd=tmp_path)
    assert done.stdout.splitlines()[0] == plain.stdout.strip()
    lines = lines_in(tmp_path)
    expected = [(4, "TransformerEncoderLayer"), (7, "SGD"), (13, "arange")]
    expected += [(5, name) for name in ("Linear", "ReLU", "Dropout", "LayerNorm")]
    expected += [(10, name) for name in ("view", "max", "__truediv__", "__rsub__", "pow", "mean")]
    assert {key: statuses(lines[key]) for key in expected} == {key: {"agrees"} for key in expected}
    assert lines[5, "Linear"].called_at == ["train.py:10"]
    assert lines[7, "SGD"].replayed == 2
    assert not [key for key in lines if key[1] == "stack"]


def test_what_is_not_replayed_is_said(tmp_path):
    source = """
        x = torch.ones(3, 3)
        with torch.autocast("cpu"): x.mm(x)
        torch.sin(torch.ones(2**19))
        torch.fake_quantize_per_tensor_affine(x, 0.1, 0, 0, 9)
        for n in range(1, 20): torch.cos(x[:1].repeat(1, n))
        x.abs().neg().exp().log().tanh().sqrt().floor().ceil().sign().square()
        torch.tan(x)
        raise ValueError("the script's own")
    """
    done = traced(tmp_path, source, "--max-mb=1", "--max-calls=25", target="torch")
    assert done.returncode == 2
    assert "ValueError: the script's own" in done.stderr
    assert "the script ended with status 1" in done.stderr
    assert not json.loads((tmp_path / "out/results.json").read_text())["complete"]
    lines = lines_in(tmp_path)
    for key, words in {
        (3, "mm"): "autocast",
        (4, "sin"): "--max-mb",
        (5, "fake_quantize_per_tensor_affine"): "no case",
        (6, "cos"): "beyond the first 8",
        (8, "tan"): "--max-calls",
    }.items():
        assert words in " ".join(lines[key].not_replayed), key
        assert words in done.stdout


def test_a_line_is_judged_by_the_recommended_counterpart(tmp_path):
    source = """
        x = torch.randn(2, 3, 4).permute(0, 2, 1)
        x[:, 0] += 1
        x += 1
        nn.AvgPool2d(3, 2, 1)(torch.ones(1, 1, 4, 4))
    """
    done = traced(tmp_path, source, "--target=mindspore")
    assert done.returncode == 0, done.stdout
    lines = lines_in(tmp_path)
    counterparts = [outcome.target_api for outcome in lines[2, "permute"].outcomes]
    assert counterparts == ["paddle.Tensor.permute", "mindspore.Tensor.permute"]
    assert statuses(lines[2, "permute"]) == statuses(lines[3, "__iadd__"]) == {"agrees"}
    assert "torch.Tensor.permute -> paddle.Tensor.permute" in done.stdout
    assert statuses(lines[4, "__iadd__"]) == {"diverges"}
    assert "(edge): it makes a new tensor" in done.stdout
    assert "does not change" not in done.stdout
    # It agrees there, but `paddle.nn.AvgPool2D` would not.
    assert "train.py:5: write paddle.compat.nn.AvgPool2d(3, 2, 1)" in done.stdout


@pytest.mark.parametrize(
    ("counterpart", "dims"), [("transpose", (0, 1)), ("permute", Spread((0, 1)))]
)
def test_separate_ints_are_packed_where_the_page_says_so(counterpart, dims):
    name = f"torch.Tensor.permute[paddle.Tensor.{counterpart}]"
    (pair,) = [pair for pair in all_pairs() if pair.name == name]
    sample = Sample(Call(dims=Spread((0, 1))), Recipe(0))
    assert as_prescribed(sample, pair).call.arguments == {"dims": dims}


def test_a_layer_is_replayed_in_the_dtype_of_its_weights(tmp_path):
    source = """
        e = nn.Embedding(8, 4).bfloat16()
        l = nn.Linear(4, 4).bfloat16()
        l(e(torch.tensor([1, 2]))).sum().backward()
    """
    done = traced(tmp_path, source, "--target=torch")
    lines = lines_in(tmp_path)
    for name, paddles in ((2, "Embedding"), "agrees"), ((3, "Linear"), "unsupported"):
        found = {outcome.target: outcome.status for outcome in lines[name].outcomes}
        assert found == {"paddle": paddles, "torch": "agrees"}
    assert "autocast" not in done.stdout
    assert done.stdout.startswith("Checked 3 of 4 places, and 1 more in part")


def test_a_trace_that_checked_nothing_says_so(tmp_path):
    done = traced(tmp_path, "torch.empty_permuted((2, 3), (1, 0))")
    assert done.returncode == 2
    assert done.stdout.startswith("Nothing was checked")


def test_a_power_is_recorded_and_does_not_end_the_script(tmp_path):
    done = traced(tmp_path, "x = torch.arange(3.0)\nprint(x**2, 2**x)")
    assert "tensor([0., 1., 4.])" in done.stdout, done.stderr
    assert statuses(lines_in(tmp_path)[3, "__pow__"]) == {"agrees"}


def test_a_call_is_replayed_under_its_public_name_and_as_it_is_written(tmp_path):
    source = """
        x = torch.arange(12.0).reshape(3, 4)
        torch.roll(x, 1, dims=0)
        torch.roll(x, shifts=1, dims=0)
        torch.meshgrid(x[0], x[1], indexing="ij")
    """
    done = traced(tmp_path, source, target="mindspore")
    lines = lines_in(tmp_path)
    assert lines[5, "meshgrid"].torch_api == "torch.meshgrid"
    assert statuses(lines[5, "meshgrid"]) == {"agrees"}
    assert "write mindspore.numpy.roll(x, 1, axis=0)" in done.stdout
    # That one calls it `shift`.
    assert "write fixes.roll(x, shifts=1, dims=0), which agrees here" in done.stdout
