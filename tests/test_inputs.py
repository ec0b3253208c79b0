import hashlib
import itertools
import json

import numpy as np
import pytest
from hypothesis import given, strategies
from hypothesis.extra import numpy as numpy_strategies

from opdiff.catalogue.model import Case
from opdiff.catalogue.pairs import all_pairs
from opdiff.catalogue.signature import parse_signature
from opdiff.errors import CaseError
from opdiff.inputs import dtypes
from opdiff.inputs.codec import decode_call, encode_call
from opdiff.inputs.values import OMIT, Call
from opdiff.programs.literals import array_literal
from opdiff.search.covering import Coverage, Depth, cover
from opdiff.search.region import Region
from opdiff.search.space import Space

CASES = {pair.case.name: pair.case for pair in all_pairs()}


def space_of(generator, signature="(a, b, c)"):
    return Space(Case(("toy",), "toy", parse_signature(signature), generator), 0)


def planned(space, *avoid):
    coverage, samples = Coverage(), []
    for sample in cover(space, coverage, lambda: avoid, (), Depth.FULL):
        coverage.add(sample)
        samples.append(sample)
    return samples


def three_choices(draw):
    return Call(**{name: draw.pick(name, range(4), "data") for name in "abc"})


def test_the_plan_covers_every_pair_in_far_fewer_samples_than_all():
    calls = [sample.call.arguments for sample in planned(space_of(three_choices))]
    for one, other in itertools.combinations("abc", 2):
        assert len({(call[one], call[other]) for call in calls}) == 16
    assert len(calls) <= 24


def test_the_plan_goes_around_a_known_cause_even_on_the_plainest_option():
    known = Region({"a": ("is 0",)}, exits=(("a", "is 1"),))
    calls = [sample.call.arguments for sample in planned(space_of(three_choices), known)]
    assert 0 not in {call["a"] for call in calls}
    assert len({(call["b"], call["c"]) for call in calls}) == 16


def test_a_choice_that_depends_on_another_is_discovered():
    def nested(draw):
        a = draw.pick("a", [OMIT, 1])
        return Call(a=a, b=OMIT if a is OMIT else draw.pick("b", [2, 3]))

    assert space_of(nested).singles["b", "is 3"].call.arguments == {"a": 1, "b": 3}


def test_mistakes_in_a_generator_are_named():
    with pytest.raises(CaseError, match="'a' is drawn twice"):
        space_of(lambda draw: Call(a=draw.flag("a"), b=draw.flag("a"))).plainest  # noqa: B018
    with pytest.raises(CaseError, match=r"'z'.* not in the case's signature"):
        space_of(lambda draw: Call(z=1)).plainest  # noqa: B018


def test_the_plainest_tensor_cannot_hide_a_swapped_axis():
    data = Space(CASES["torch.sin"], 0).plainest.call.arguments["input"].data
    assert len(set(data.shape)) == data.ndim == 2
    assert len(np.unique(data)) == data.size


def digest(seed):
    samples = Space(CASES["torch.fmod"], seed).singles.values()
    text = json.dumps([encode_call(sample.call) for sample in samples])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def test_inputs_are_the_same_on_every_machine():
    # If this changes on purpose, the baselines need a new run.
    assert digest(0) == "ca84b0e5b029"
    assert digest(1) != digest(0)


def test_every_case_stores_and_restores_its_samples():
    for case in CASES.values():
        for sample in Space(case, 0).singles.values():
            stored = json.dumps(encode_call(sample.call), allow_nan=False)
            restored = decode_call(json.loads(stored))
            assert json.dumps(encode_call(restored)) == stored
            for before, after in zip(sample.call.arrays(), restored.arrays(), strict=True):
                assert (before.dtype, before.shape) == (after.dtype, after.shape)
                assert before.tobytes() == after.tobytes(), (case.name, sample.recipe)


@pytest.mark.parametrize(
    "stored",
    [
        {"arguments": {"x = __import__('os')": 1}},
        {"arguments": {"x": {"dtype": "float32; print(1)"}}},
        {"arguments": {"x": {"code": "print(1)"}}},
        {"arguments": {"x": {"tensor": ["float32", [2], "1", False]}}},
        {"arguments": {"x": 1}, "overwritten": "print(1)"},
        [],
    ],
)
def test_a_stored_call_holds_nothing_but_data(stored):
    with pytest.raises(ValueError, match=r"."):
        decode_call(stored)


@given(
    numpy_strategies.arrays(
        strategies.sampled_from([dtype for dtype in dtypes.ALL if dtype != "bfloat16"]),
        numpy_strategies.array_shapes(min_dims=0, min_side=0, max_side=3),
    )
)
def test_a_reproducer_rebuilds_the_very_array(array):
    rebuilt = eval(array_literal(array), {"np": np})
    assert (rebuilt.dtype, rebuilt.shape) == (array.dtype, array.shape)
    np.testing.assert_array_equal(rebuilt, array)


def test_bfloat16_rounds_to_nearest_even():
    values = np.array([1 + 2**-8, 1 + 3 * 2**-8, 1 + 2**-8 + 2**-12, np.inf])
    assert dtypes.rounded(values, "bfloat16").tolist() == [1, 1 + 2**-6, 1 + 2**-7, np.inf]
