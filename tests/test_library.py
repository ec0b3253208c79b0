"""opdiff_fixes, as users import it. The suite's own pairs test each entry."""

import ast
import json
import shutil
import sys
import textwrap

import numpy as np
import pytest
from helpers import ROOT, a_finding, a_pair, clean, command

from opdiff.answers.advice import why_uncured
from opdiff.answers.stored import newest, stored_files
from opdiff.catalogue.fix_library import OLDEST, entries, source_of
from opdiff.catalogue.tables import usage
from opdiff.record.baseline import SHIPPED
from opdiff.record.cures import note_cures
from opdiff.record.model import RAN
from opdiff.record.outcomes import input_key
from opdiff_fixes._shared.checkpoints import read_checkpoint

LIBRARY, PORTS = ROOT / "src/opdiff_fixes", ROOT / "ci/ports"


@pytest.fixture(scope="module", params=OLDEST)
def release(request):
    return newest(stored_files(SHIPPED, [request.param]))[0].read()


def test_the_library_has_no_silent_finding_and_fails_no_models_call(release):
    ours = [pair for pair in release.pairs.values() if pair.is_in_library]
    assert len(ours) > 300
    assert [pair.name for pair in ours if pair.status not in RAN] == []
    found = ((pair.name, f) for pair in ours for f in pair.findings if f.severity != "edge")
    assert [name for name, f in found if f.severity == "silent" or f.reach == "models"] == []


def test_it_cures_the_silent_findings_or_says_why_not(release):
    pairs = (pair for pair in release.pairs.values() if not pair.is_ours)
    silent = [(pair, f) for pair in pairs for f in pair.findings if f.severity == "silent"]
    left = [(pair, f) for pair, f in silent if not (f.fix and f.fix.entry)]
    met, met_left = (sum(f.reach == "models" for _, f in found) for found in (silent, left))
    assert len(left) <= 0.2 * len(silent)
    assert met_left <= 0.05 * met
    # The others are mended by an argument of the target's own call.
    unmended = [pair for pair, f in left if not (f.fix and f.fix.verified)]
    assert [pair.name for pair in unmended if not why_uncured(pair)] == []


@pytest.mark.parametrize("target", OLDEST)
def test_all_that_models_call_is_there(target):
    names = [api for api in usage() if not api.startswith(("torch.Tensor.", "torch.nn.Module."))]
    own = (name.replace("torch", f"opdiff_fixes.{target}", 1) for name in names)
    assert [name for name in own if name not in entries(target)] == []
    assert source_of(f"opdiff_fixes.{target}.nn.Linear").startswith("class Linear(")


def test_a_cure_needs_the_findings_own_input_to_agree():
    def fix_after(outcome):
        finding = a_finding()
        key = input_key("forward", finding.witness.call)
        entry = clean(target_api="opdiff_fixes.paddle.cos", outcomes={outcome: key})
        note_cures([a_pair(findings=[finding]), entry])
        return finding.fix

    assert fix_after("agrees").code == "from opdiff_fixes.paddle import cos"
    assert [fix_after(outcome) for outcome in ("value", "raises", "any")] == [None] * 3


def test_it_is_python_3_9_and_imports_only_its_framework():
    allowed = {*sys.stdlib_module_names, "numpy", "PIL"}
    for path in LIBRARY.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(), feature_version=(3, 9))))
        names = [a.name for node in nodes if isinstance(node, ast.Import) for a in node.names]
        names += [n.module for n in nodes if isinstance(n, ast.ImportFrom) and not n.level]
        own = path.relative_to(LIBRARY).parts[0]
        assert {name.partition(".")[0] for name in names} <= {*allowed, own}, path


def test_every_package_is_in_the_wheel():
    listed = (ROOT / "pyproject.toml").read_text()
    packages = (path.parent.relative_to(ROOT / "src") for path in ROOT.glob("src/**/__init__.py"))
    assert [path for path in packages if f'"{".".join(path.parts)}",' not in listed] == []


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llama")
    done = command(sys.executable, PORTS / "llama_torch.py", 0, folder, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.mark.parametrize("target", OLDEST)
def test_a_llama_matches_torch_from_a_copied_folder_without_opdiff(trained, tmp_path, target):
    shutil.copytree(LIBRARY, tmp_path / "opdiff_fixes")
    for name in ("feeding.py", f"llama_{target}.py"):
        shutil.copy(PORTS / name, tmp_path)
    # Without the site module no .pth file is read, so opdiff's editable install is not there.
    start = f"""
        import runpy, sys
        sys.path += [path for path in {sys.path} if path.endswith("site-packages")]
        sys.modules.update(opdiff=None, torch=None)
        runpy.run_path("llama_{target}.py")
        assert sys.modules["opdiff_fixes"].__file__.startswith({str(tmp_path)!r})
    """
    done = command(sys.executable, "-S", "-c", textwrap.dedent(start), 0, trained, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    expected, actual = (np.load(trained / f"{name}.npz") for name in ("torch", target))
    assert sorted(actual) == sorted(expected)
    assert {"4 logits", "4 loss", "4 embed.weight gradient", "4 embed.weight"} <= set(expected)
    for name, values in expected.items():
        assert abs(actual[name] - values).max() <= 2e-4 * abs(values).max(), name


SAVING = """
    import numpy as np, torch
    from safetensors.torch import save_model
    from torch import nn
    net = nn.ModuleDict({
        "embed": nn.Embedding(8, 8), "square": nn.Linear(8, 8), "conv": nn.Conv1d(8, 8, 1),
        "block": nn.TransformerEncoderLayer(8, 2, 16, 0.0, batch_first=True),
        "bn": nn.BatchNorm1d(8), "tied": nn.Embedding(8, 8),
    }).eval()
    net.tied.weight = net.embed.weight
    for x in (*net.parameters(), net.bn.running_mean, net.bn.running_var):
        x.data.copy_((torch.rand_like(x) / 2 + 0.1).bfloat16())
    ids = torch.arange(6).reshape(2, 3)
    x = net.conv(net.block(net.square(net.embed(ids) - net.tied(ids + 1))).transpose(1, 2))
    np.save("expected.npy", net.bn(x.mean(2)).detach())
    np.savez("weights.npz", **net.state_dict())
    np.savez("odd.npz", **{k.replace("square", "round"): x for k, x in net.state_dict().items()})
    save_model(net.bfloat16(), "weights.safetensors")
"""
NATIVE = {
    "paddle": """
    from paddle import nn, to_tensor as tensor
    net = nn.LayerDict({
        "embed": nn.Embedding(8, 8), "square": nn.Linear(8, 8), "conv": nn.Conv1D(8, 8, 1),
        "bn": nn.BatchNorm1D(8), "block": nn.TransformerEncoderLayer(8, 2, 16, 0.0),
        "tied": nn.Embedding(8, 8),
    })
    net["tied"].weight = net["embed"].weight
    net.eval()
    """,
    "mindspore": """
    from mindspore import nn, Tensor as tensor
    net = nn.CellDict({
        "embed": nn.Embedding(8, 8), "square": nn.Dense(8, 8), "tied": nn.Embedding(8, 8),
        "conv": nn.Conv1d(8, 8, 1, has_bias=True), "bn": nn.BatchNorm1d(8),
        "block": nn.TransformerEncoderLayer(8, 2, 16, 0.0, batch_first=True),
    })
    net["tied"].embedding_table = net["embed"].embedding_table
    """,
}
LOADING = """
    import numpy as np, pytest
    ids = tensor(np.arange(6).reshape(2, 3))
    def error():
        x = net["block"](net["square"](net["embed"](ids) - net["tied"](ids + 1)))
        x = net["bn"](net["conv"](x.transpose((0, 2, 1))).mean(2))
        return abs(x.numpy() - np.load("expected.npy")).max()
    before = error()
    with pytest.raises(ValueError, match="(?s)nothing for the model's square.*file's round.weight"):
        load_torch_weights(net, "odd.npz")
    assert error() == before > 0.01
    for path in ("weights.safetensors", "weights.npz"):
        load_torch_weights(net, path)
        assert error() < 1e-4, path
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    done = command(sys.executable, "-c", textwrap.dedent(SAVING), cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.mark.parametrize("target", OLDEST)
def test_weights_load_into_native_layers_or_not_at_all(saved, target):
    script = f"from opdiff_fixes.{target} import load_torch_weights"
    script += textwrap.dedent(NATIVE[target] + LOADING)
    done = command(sys.executable, "-c", script, cwd=saved)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("model.pt", b"", "is not .safetensors"),
        ("model.npz", b"", "cannot be read"),
        ("model.safetensors", b"version https://git-lfs", "no safetensors header"),
        (
            "model.safetensors",
            {"w": {"dtype": "F32", "shape": [9], "data_offsets": [0, 36]}},
            "short",
        ),
    ],
)
def test_a_file_that_is_no_checkpoint_is_named(tmp_path, name, content, words):
    if isinstance(content, dict):
        header = json.dumps(content).encode()
        content = len(header).to_bytes(8, "little") + header
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=words):
        read_checkpoint(tmp_path / name)


@pytest.mark.parametrize("target", OLDEST)
def test_cross_entropy_survives_minus_infinity_beside_an_ignored_label(tmp_path, target):
    script = f"""
        import opdiff_fixes.{target} as fixes
        logits = fixes.tensor([[-float("inf"), 1, 2], [-float("inf"), 0.5, 0.1]])
        print(float(fixes.nn.functional.cross_entropy(logits, fixes.tensor([1, -100]))))
    """
    done = command(sys.executable, "-c", textwrap.dedent(script), cwd=tmp_path)
    assert float(done.stdout) == pytest.approx(1.3132616), done.stderr
