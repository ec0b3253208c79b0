"""From a claim and an installed signature to the code that runs."""

import numpy as np
import pytest

from opdiff.catalogue.pairs import all_pairs, select_pairs
from opdiff.inputs.values import Call, DType, Spread, Tensor
from opdiff.language.text import Condition
from opdiff.language.translator import english
from opdiff.programs.binding import Installed, candidate_ports
from opdiff.programs.dialects import DIALECTS, MINDSPORE
from opdiff.programs.side import Side
from opdiff.programs.spellings import Bound, Templated, naming
from opdiff.search.space import Space

PAIRS = {pair.name: pair for pair in all_pairs()}
X = Tensor(np.zeros((2, 3), "float32"), "float32")


def written(name, call, *positions):
    pair = PAIRS[name]
    sides = [
        Side(DIALECTS[pair.target], pair.target_api, spelling)
        for spelling in candidate_ports(pair, Installed(True, positions=positions))
    ]
    return [side.program(call).body.replace("result = ", "") for side in sides]


def test_a_documented_rename_is_applied_and_an_omitted_argument_stays_out():
    call = Call(input=X, keepdim=True)
    assert written("torch.argmin[mindspore.ops.argmin]", call, "input", "axis", "keepdims") == [
        "mindspore.ops.argmin(input, keepdims=True)"
    ]


def test_an_argument_that_the_target_lacks_is_still_passed():
    call = Call(input=X, other=2, alpha=3)
    assert written("torch.add[mindspore.ops.add]", call, "input", "other") == [
        "mindspore.ops.add(input, 2, alpha=3)"
    ]


def test_a_drop_in_claim_is_tried_as_written_before_it_is_reordered():
    call = Call(input=X, dim=1, index=X)
    assert written("torch.index_select[paddle.index_select]", call, "x", "index", "axis") == [
        "paddle.index_select(input, 1, index)",
        "paddle.index_select(input, axis=1, index=index)",
    ]


@pytest.mark.parametrize(
    ("name", "call", "code"),
    [
        ("torch.Tensor.argmin[torch.Tensor.argmin]", Call(input=X, dim=1), "input.argmin(dim=1)"),
        (
            "torch.zeros[mindspore.ops.zeros]",
            Call(size=Spread((2, 3)), dtype=DType("bool")),
            "mindspore.ops.zeros(2, 3, dtype=mindspore.bool_)",
        ),
        (
            "torch.nn.L1Loss[paddle.nn.L1Loss]",
            Call(input=X, target=X, reduction="sum"),
            "apply = paddle.nn.L1Loss(reduction='sum')\napply(input, target)",
        ),
        (
            "torch.Tensor.__getitem__[mindspore.Tensor.__getitem__]",
            Call(input=X, index=(X, slice(1, None), ..., None)),
            "input[index0, 1:, ..., None]",
        ),
    ],
)
def test_forms_of_call(name, call, code):
    assert written(name, call) == [code]


def test_a_fix_gets_torchs_default_for_what_was_left_out():
    signature = PAIRS["torch.argmin[paddle.argmin]"].case.signature
    side = Side(DIALECTS["paddle"], "", Templated(signature, "f(input, keepdim)"))
    assert side.program(Call(input=X)).body == "keepdim = False\nresult = f(input, keepdim)"


def test_an_in_place_call_is_differentiated_on_a_copy_of_its_receiver():
    pair = next(p for p in all_pairs() if p.torch_api == "torch.Tensor.mul_")
    call = Space(pair.case, 0).plainest.call
    spelling = Bound(pair.case.signature, "mindspore.Tensor.mul_")
    body = Side(MINDSPORE, spelling.api, spelling, in_place=True).backward(call, ["other"]).body
    assert "def forward(other):\n    input = receiver * 1\n" in body


def test_a_property_of_torchs_does_not_vouch_for_out():
    case = PAIRS["torch.Tensor.real[torch.Tensor.real]"].case
    (sample,) = {s for s in Space(case, 0).singles.values() if s.call.manner.has_out}
    spelling = Bound(case.signature, "torch.Tensor.real", is_property=True)
    assert "real(out=out)" in Side(DIALECTS["torch"], spelling.api, spelling).call_text(sample.call)


def test_every_declared_call_and_fix_is_python():
    for pair in PAIRS.values():
        for code in filter(None, (pair.port.call, pair.port.fix)):
            spelling = Templated(pair.case.signature, naming(code, pair.target_api))
            side = Side(DIALECTS[pair.target], pair.target_api, spelling)
            body = side.program(Space(pair.case, 0).plainest.call).body
            assert "result" in compile(body, pair.name, "exec").co_names


def test_shards_split_the_suite_without_loss():
    shards = [select_pairs(["paddle"], shard=(index, 3)) for index in (1, 2, 3)]
    assert all(shards)
    assert sorted(p.name for shard in shards for p in shard) == sorted(
        p.name for p in select_pairs(["paddle"])
    )


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        (
            [{"dim": ("is 0", "is 1"), "keepdim": ("is True",)}],
            "dim is 0 or 1, and keepdim is True",
        ),
        ([{"x.sign": ("is negative",)}, {"y.sign": ("is negative",)}], "x or y is negative"),
        ([{"x.dtype": ("is complex64", "is complex128")}], "x is complex"),
        ([{"scale": ("is (1, 2)", "is (1, 3)")}], "scale is (1, 2) or (1, 3)"),
    ],
)
def test_conditions_read_as_words(conditions, words):
    assert english(Condition(conditions)) == words
