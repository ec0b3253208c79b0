"""Differences that vendors' pages and users' reports describe, found by generated inputs."""

import sys
from contextlib import closing

import numpy as np
import pytest
from helpers import opdiff, pairs_in, read_baseline

from opdiff.catalogue.pairs import all_pairs
from opdiff.inputs.choices import Recipe, Sample
from opdiff.inputs.values import Call, Tensor
from opdiff.oracle.verdict import Aspect
from opdiff.programs.binding import candidate_ports
from opdiff.programs.side import Side
from opdiff.record.baseline import SHIPPED
from opdiff.search.reference import Reference
from opdiff.search.space import Space
from opdiff.search.trials import Trials
from opdiff.workers.worker import Worker

F, P = "torch.nn.functional", "paddle.nn.functional"
ATTENTION = "scaled_dot_product_attention"
DIFFERENCES = [
    (f"{F}.avg_pool1d", "mindspore.ops.avg_pool1d", "shape", "stride is left out"),
    (f"{F}.avg_pool2d", "mindspore.ops.avg_pool2d", "shape", "stride is left out"),
    (f"{F}.avg_pool3d", "mindspore.ops.avg_pool3d", "shape", "stride is left out"),
    ("torch.nn.AvgPool2d", "mindspore.nn.AvgPool2d", "shape", "stride is left out"),
    ("torch.nn.AvgPool2d", "mindspore.nn.AvgPool2d", "raises", "padding is 1"),
    ("torch.argmin", "mindspore.ops.argmin", "dtype", "always"),
    ("torch.argmin", "mindspore.ops.argmin", "shape", "dim is left out and keepdim is True"),
    ("torch.Tensor.argmin", "mindspore.Tensor.argmin", "dtype", "always"),
    ("torch.gather", "mindspore.ops.gather", "shape", "always"),
    ("torch.gather", "mindspore.Tensor.gather", "shape", "always"),
    ("torch.Tensor.__getitem__", "mindspore.Tensor.__getitem__", "shape", "precedes ':'"),
    ("torch.fmod", "paddle.mod", "value", "input or other has mixed signs"),
    ("torch.nn.SmoothL1Loss", "paddle.nn.SmoothL1Loss", "value", "beta is 0.5"),
    ("torch.maximum", "mindspore.ops.maximum", "nonfinite", "input has NaN first"),
    ("torch.cummin", "mindspore.ops.cummin", "dtype", "always"),
    ("torch.sort", "mindspore.ops.sort", "nonfinite", "input has NaN first"),
    ("torch.linalg.slogdet", "mindspore.ops.slogdet", "raises", "input is 1x1"),
    ("torch.log1p", "mindspore.ops.log1p", "value", "input is near 1e-8"),
    ("torch.any", "mindspore.mint.any", "value", "int64, int32, int16 or complex, and is mostly"),
    (f"{F}.relu", f"{P}.relu", "nonfinite", "input has NaN"),
    ("torch.pow", "paddle.pow", "hang", "exponent is a Python int, and is -1 or -2"),
    ("torch.median", "paddle.median", "value", "dim is left out"),
    ("torch.scatter", "paddle.put_along_axis", "value", "index has size 1 on the other axes"),
    (f"{F}.max_pool2d", f"{P}.max_pool2d", "shape", "above the kernel size and ceil_mode is True"),
    (f"{F}.smooth_l1_loss", f"{P}.smooth_l1_loss", "value", "beta is 0.5, 2.0"),
    (f"{F}.cross_entropy", f"{P}.cross_entropy", "value", "target has -100"),
    (f"{F}.conv1d", f"{P}.conv1d", "value", "dilation is 2 or a tuple, and padding is 'same'"),
    (f"{F}.one_hot", f"{P}.one_hot", "dtype", "always"),
    (f"{F}.{ATTENTION}", f"{P}.{ATTENTION}", "value", "always"),
    ("torch.floor_divide", "paddle.floor_divide", "crash", "lowest integer, and other is all -1"),
    ("torch.nn.RReLU", "mindspore.nn.RReLU", "distribution", "eval mode"),
    ("torch.nn.LayerNorm", "mindspore.nn.LayerNorm", "value", "eps is left out"),
    ("torch.nn.BatchNorm1d", "paddle.nn.BatchNorm1D", "state", "always"),
    ("torch.nn.BatchNorm2d", "paddle.nn.BatchNorm2D", "value", "stats is True, and the layer"),
    ("torch.nn.Conv2d", "paddle.nn.Conv2D", "distribution", "in the initial weights"),
    ("torch.optim.RMSprop", "paddle.optimizer.RMSProp", "value", "gradients are near 1e-7"),
    ("torch.optim.Adam", "mindspore.nn.Adam", "value", "gradients are near 1e-7"),
    ("torch.optim.Adam", "mindspore.nn.Adam", "value", "norm.beta, and weight_decay is 0.1"),
    ("torch.nn.Module.load_state_dict", "paddle.nn.Layer.set_state_dict", "value", "square Linear"),
    ("torchvision.transforms.Resize", "mindspore.dataset.vision.Resize", "value", "is an array"),
    ("torchvision.transforms.Resize", "paddle.vision.transforms.Resize", "value", "is an array"),
]
# Once reported, but not so in these releases. Each case draws the input in question.
NO_LONGER = [
    ("torch.nn.Conv2d", "mindspore.nn.Conv2d", "accepts", "exceeds the input"),
    ("torch.maximum", "paddle.maximum", "gradient", "equal"),
    ("torch.optim.Adam", "paddle.optimizer.Adam", "value", "weight_decay"),
]


@pytest.fixture(scope="module")
def known():
    paths = [
        *SHIPPED.glob("mindspore-2.10.0-cpu-*.jsonl.gz"),
        *SHIPPED.glob("paddle-3.3.1-cpu-*.jsonl.gz"),
    ]
    return {key: pair for path in paths for key, pair in read_baseline(path).pairs.items()}


@pytest.mark.parametrize(("torch_api", "target_api", "kind", "when"), DIFFERENCES)
def test_accepting_a_baseline_has_not_lost(known, torch_api, target_api, kind, when):
    findings = known[torch_api, target_api].findings
    assert any(f.kind == kind and when in f.when and f.conditions for f in findings)


@pytest.mark.parametrize(("torch_api", "target_api", "kind", "when"), NO_LONGER)
def test_an_outdated_report_is_not_in_the_baseline(known, torch_api, target_api, kind, when):
    case = next(pair.case for pair in all_pairs() if pair.torch_api == torch_api)
    assert any(when in " ".join(option) for option in Space(case, 0).singles)
    findings = known[torch_api, target_api].findings
    assert not [f for f in findings if f.kind == kind and when in f.when]


@pytest.mark.slow
def test_the_fix_the_example_and_the_misspelt_name(tmp_path):
    names = ("gather", "add", "Tensor.__getitem__")
    opdiff(
        "run", *(f"--api=torch.{name}" for name in names), "--device=cpu", "--out=.", cwd=tmp_path
    )
    pairs = pairs_in(tmp_path)

    shape = next(f for f in pairs["mindspore.ops.gather"]["findings"] if f["kind"] == "shape")
    assert shape["fix"]["verified"]
    assert shape["fix"]["code"] == "from opdiff_fixes.mindspore import gather"
    assert "input is 1-d" in shape["unless"]
    (example,) = pairs["mindspore.Tensor.__getitem__"]["examples"]
    assert example["differences"] == ["shape (14, 1), not (14, 11)"]
    assert pairs["padle.add"]["status"] == "missing"
    assert pairs["padle.add"]["reason"].endswith("the likely name is paddle.add")
    assert pairs["paddle.add"]["compared"] > 100


def tensor(data):
    return Tensor(data, data.dtype.name)


def normal(seed, *shape):
    return tensor(np.random.RandomState(seed).randn(*shape).astype("float32"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("torch.matmul[mindspore.ops.matmul]", (normal(1, 3, 7), normal(2, 7, 3))),
        ("torch.floor_divide[paddle.floor_divide]", map(tensor, np.array([[-7, 7], [2, -4]]))),
    ],
)
def test_a_report_that_does_not_hold_is_not_flagged(name, arguments):
    (pair,) = (pair for pair in all_pairs() if pair.name == name)
    call = Call(**dict(zip(pair.case.signature.names, arguments, strict=False)))
    with (
        closing(Worker("torch", sys.executable)) as torch,
        closing(Worker(pair.target, sys.executable)) as target,
    ):
        reference = Reference(Space(pair.case, 0), pair.torch_api, torch)
        spelling = candidate_ports(pair, target.describe(pair.target_api))[0]
        trials = Trials(reference, Side(target.dialect, pair.target_api, spelling), target)
        verdict = trials.verdict(Sample(call, Recipe(0)))
    assert verdict.shows(Aspect.VALUE) is False
    assert not verdict.differences


def test_a_fault_on_input_that_torch_rejects_contradicts_no_claim(known):
    pair = known["torch.Tensor.index_put_", "paddle.Tensor.index_put_"]
    deaths = [finding for finding in pair.findings if finding.kind in ("crash", "hang")]
    assert {finding.kind for finding in deaths} == {"crash", "hang"}
    assert pair.claims
    assert {f.id for f in deaths}.isdisjoint(id for claim in pair.claims for id in claim.findings)
