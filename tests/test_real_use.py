"""Calls as models and people write them: what is generated, and what the baselines found."""

import sys

import numpy as np
import pytest
from helpers import apis, command, opdiff, pairs_in

from opdiff.answers.stored import newest, stored_files
from opdiff.catalogue.pairs import all_pairs
from opdiff.catalogue.tables import usage
from opdiff.check.corpus import Corpus
from opdiff.check.model_calls import read_calls
from opdiff.inputs.choices import Recipe
from opdiff.inputs.codec import decode_call, encode_call
from opdiff.inputs.values import Call, Manner, Tensor
from opdiff.programs.dialects import TORCH
from opdiff.programs.literals import array_literal
from opdiff.programs.side import Side
from opdiff.programs.spellings import verbatim
from opdiff.record.baseline import SHIPPED
from opdiff.record.model import RAN
from opdiff.search.locating import nearest
from opdiff.search.space import Space

F = "torch.nn.functional"
CASES = {pair.torch_api: pair.case for pair in all_pairs()}
FILES = {file.identity.target: file for file in newest(stored_files(SHIPPED))}
BY_POSITION = {"the call.positions": "passes optional arguments by position"}
BY_KEYWORD = {"the call.keywords": "names its arguments as torch does"}
TWICE = {"the gradient.order": "is differentiated again"}
LONG_FIRST = {"input.shape": "is a million long on its first axis", "dim": "is 0"}
LONG_LAST = {"input.shape": "is a million long on its last axis", "dim": "is -1"}


def sample(api, choices):
    drawn = Space(CASES[api], 0).sample(Recipe(0, choices))
    assert choices.items() <= drawn.choices.items()
    return drawn


def written(api, choices):
    side = Side(TORCH, api, verbatim(CASES[api], api, "torch"))
    return side.call_text(sample(api, choices).call).splitlines()[-1].removeprefix("result = ")


@pytest.mark.parametrize(
    ("api", "other", "kind", "choices"),
    [
        (
            "torch.Tensor.mul_",
            "paddle.Tensor.multiply_",
            "gradient",
            {"input.base": "is a view that the call writes through"},
        ),
        (f"{F}.cross_entropy", "paddle.nn.functional.cross_entropy", "raises", TWICE),
        (
            "torch.nn.LSTM",
            "paddle.nn.LSTM",
            "raises",
            {"input.gradient": "alone must get a gradient"},
        ),
        ("torch.sum", "paddle.sum", "value", LONG_LAST),
        ("torch.Tensor.mean", "paddle.Tensor.mean", "value", LONG_FIRST),
        ("torch.nn.Module.zero_grad", "paddle.nn.Layer.clear_gradients", "structure", {}),
        ("torch.mm", "paddle.mm", "raises", {"the call.out": "has out="}),
        (
            "torchvision.transforms.CenterCrop",
            "mindspore.dataset.vision.CenterCrop",
            "value",
            {"img": "is an array", "size": "leaves a margin of 3, 7, 11 and so on"},
        ),
        (
            "torch.clamp",
            "paddle.clip",
            "gradient",
            {"input.values": "has whole numbers and halves"},
        ),
        (
            f"{F}.interpolate",
            "paddle.nn.functional.interpolate",
            "value",
            {
                "mode": "is 'bilinear'",
                "size": "has an entry of 1",
                "align_corners.bilinear": "is False",
            },
        ),
        (
            "torch.divide",
            "mindspore.numpy.divide",
            "nonfinite",
            {"other.meeting": "is 0 where the first operand is NaN"},
        ),
        (
            f"{F}.dropout",
            "paddle.nn.functional.dropout",
            "distribution",
            {"training": "is False", **BY_POSITION},
        ),
        (
            "torch.Tensor.squeeze",
            "mindspore.Tensor.squeeze",
            "raises",
            {"dim": "is 1", **BY_KEYWORD},
        ),
        ("torch.tensor", "paddle.to_tensor", "raises", {"data": "is a range"}),
        (
            "torch.nn.Linear",
            "paddle.compat.nn.Linear",
            "distribution",
            {"in_features": "is many times out_features"},
        ),
    ],
)
def test_a_shipped_finding_covers_each_kind_of_blind_spot(api, other, kind, choices):
    pair = FILES[other.partition(".")[0]].read([api]).pairs[api, other]
    taken = sample(api, choices).choices
    assert kind in {finding.kind for finding in pair.findings if finding.predicts(taken)}


@pytest.mark.slow
def test_a_write_to_a_view_is_tried_under_the_compiler(tmp_path):
    options = ["--mode=compiled", "--target=paddle", "--device=cpu", "--jobs=0", "--out=."]
    opdiff("run", *options, *apis("Tensor.flatten"), cwd=tmp_path)
    findings = pairs_in(tmp_path)["paddle.Tensor.flatten"]["findings"]
    (found,) = (f for f in findings if f["when"] == "the result is written to in place")
    assert (found["kind"], found["fault"]) == ("raises", "compiler")
    (tmp_path / "script.py").write_text(found["reproducer"])
    assert "diverges" in command(sys.executable, "script.py", cwd=tmp_path).stdout.splitlines()[-1]


def test_spellings():
    dropout = written(f"{F}.dropout", {"training": "is False", **BY_POSITION})
    assert dropout == f"{F}.dropout(input, 0.75, False)"
    assert written("torch.mm", BY_KEYWORD) == "torch.mm(input, mat2=mat2)"
    assert "dim=()" in written("torch.squeeze", {"dim": "is an empty tuple"})
    as_list = {"dim": "is (0, -1)", "dim.container": "is given as a list"}
    assert "dim=[0, -1]" in written("torch.sum", as_list)


def test_a_real_size_is_stored_and_written_in_a_few_lines():
    call = sample("torch.sum", LONG_FIRST).call
    call.manner = Manner(by_position=("dim",))
    stored, data = encode_call(call), call.arguments["input"].data
    assert data.size > 2 * 10**6
    assert len(str(stored)) + len(array_literal(data)) < 10_000
    assert decode_call(stored).manner == call.manner
    assert np.array_equal(decode_call(stored).arguments["input"].data, data)
    assert np.array_equal(eval(array_literal(data)), data)


def test_a_few_numbers_in_a_file_cannot_stand_for_gigabytes():
    stored = encode_call(sample("torch.sum", LONG_FIRST).call)
    stored["arguments"]["input"]["tensor"][1] = [10**6, 10**6]
    with pytest.raises(ValueError, match="reshape"):
        decode_call(stored)


def test_sixty_models_are_recorded_and_their_losses_keep_the_ignored_labels():
    assert len({model for call in read_calls() for model in call.models}) == max(usage().values())
    assert max(usage().values()) >= 60
    inputs = Corpus(Space(CASES[f"{F}.cross_entropy"], 0)).of_models(f"{F}.cross_entropy")
    ignoring = [i for i in inputs if (i.sample.call.arguments["target"].data == -100).any()]
    assert {item.phase for item in ignoring} == {"forward", "backward"}
    assert "llama" in {model for item in ignoring for model in item.sample.models}


@pytest.mark.parametrize("target", sorted(FILES))
def test_what_two_models_call_runs_on_both_targets(target):
    wanted = {api for api, count in usage().items() if count > 1}
    ran = {
        pair.torch_api for pair in FILES[target].read(wanted).pairs.values() if pair.status in RAN
    }
    # Neither computes anything: one is a framework's own handle, the other is always False.
    assert wanted - ran == {"torch.Tensor.device", "torch.Tensor.is_quantized"}


def test_a_call_is_placed_among_the_options():
    logits = Tensor(np.linspace(-1, 1, 600, dtype="float32").reshape(6, 100), "float32")
    labels = Tensor(np.array([3, -100, 7, 1, -100, 0]), "int64")
    call = Call(input=logits, target=labels, label_smoothing=0.2)
    choices = nearest(Space(CASES[f"{F}.cross_entropy"], 0), call).choices
    assert (choices["target.values"], choices["label_smoothing"]) == ("has -100", "is 0.1")
    assert choices["reduction"] == choices["weight"] == "is left out"
