"""The oracle on numpy's results, with numpy in float64 standing where torch would."""

import numpy as np
import pytest
from hypothesis import given, strategies
from hypothesis.extra.numpy import array_shapes, arrays, floating_dtypes

from opdiff.catalogue import policy
from opdiff.inputs.values import Call, Tensor
from opdiff.language.text import Text
from opdiff.oracle.judge import Judge, is_an_answer
from opdiff.oracle.precise import Precise
from opdiff.oracle.verdict import Aspect, Note
from opdiff.workers.outcomes import Died, Output, Raised, Returned

SEEDS = strategies.integers(0, 2**32 - 1)


def tensor(data, draws=None):
    data = np.asarray(data)
    return Output("tensor", data.dtype.name, data, draws)


def judge(reference, target, x, rule=policy.ROUNDING):
    x = np.asarray(x)
    with np.errstate(all="ignore"):
        precise = Precise(
            Call(x=Tensor(x, x.dtype.name)),
            lambda call: Returned(tensor(reference(call.arguments["x"].data))),
        )
        return Judge("paddle", rule)(
            Returned(tensor(reference(x))), Returned(tensor(target(x))), precise
        )


def aspects(*arguments):
    return set(judge(*arguments).differences)


def judge_outcomes(expected, actual, rule=policy.EXACT):
    return Judge("paddle", rule)(expected, actual, None)


@given(SEEDS)
def test_another_order_of_summing_is_only_rounding(seed):
    x = np.random.RandomState(seed).randn(8, 200).astype("float32")
    assert aspects(lambda x: x.sum(1), lambda x: np.cumsum(x[:, ::-1], 1)[:, -1], x) == set()


@given(SEEDS)
def test_a_relative_error_of_1e_5_is_found(seed):
    x = np.random.RandomState(seed).uniform(0.1, 3, 12).astype("float32")
    assert aspects(np.exp, lambda x: np.exp(x) * np.float32(1 + 1e-5), x) == {Aspect.ACCURACY}


@pytest.mark.parametrize(("epsilons", "marginal"), [(36, True), (200, False)])
def test_an_error_barely_beyond_the_envelope_is_marked(epsilons, marginal):
    verdict = judge(np.copy, lambda x: x * np.float32(1 + epsilons * 2**-23), np.float32([1]))
    assert verdict.differences[Aspect.ACCURACY].marginal is marginal


def test_a_vanishing_tail_is_a_note():
    verdict = judge(np.exp, lambda x: np.exp(np.maximum(x, -64)), np.float32([-1, -80]))
    assert (verdict.differences, Note.TAIL in verdict.notes) == ({}, True)


def test_a_tiny_result_has_no_absolute_tolerance_to_hide_in():
    assert aspects(np.log1p, lambda x: np.log(1 + x), np.float32([1e-8])) == {Aspect.VALUE}


def test_a_jump_does_not_widen_the_envelope():
    halves = np.float32([0.5, 2.5])
    assert aspects(np.round, lambda x: np.floor(x + 0.5), halves) == {Aspect.VALUE}


def test_half_precision_is_held_to_one_percent():
    x = np.float16([0.3, 0.6])
    assert aspects(np.exp, lambda x: np.exp(x) * np.float16(1.012), x)
    assert not aspects(np.exp, lambda x: np.nextafter(np.exp(x), np.float16(9)), x)


def test_a_wrong_dtype_does_not_hide_a_wrong_value():
    assert aspects(np.abs, lambda x: x.astype("float64"), np.float32([-1.5])) == {
        Aspect.DTYPE,
        Aspect.VALUE,
    }


def test_a_dropped_nan_and_a_wrong_number_are_both_seen():
    def target(x):
        return np.nan_to_num(x) + np.float32([0, 1])

    assert aspects(np.abs, target, np.float32([np.nan, 2])) == {Aspect.NONFINITE, Aspect.VALUE}


def test_moved_data_and_integers_compare_exactly():
    x = np.float32([1.5])
    assert aspects(np.copy, lambda x: np.nextafter(x, np.float32(9)), x, policy.EXACT)
    assert aspects(np.copy, lambda x: x - 1, np.int64([2**62])) == {Aspect.VALUE}


@pytest.mark.parametrize(
    ("reference", "target", "x", "note"),
    [
        (np.negative, np.abs, np.float32([0]), Note.ZERO_SIGN),
        (lambda x: np.log(1 + x), np.log1p, np.float32([1e-6]), Note.CLOSER),
        (np.sin, np.cos, np.float32([1e30]), Note.INCONCLUSIVE),
        (lambda x: x**9, lambda x: x * 0, np.int32([101]), Note.OVERFLOW),
    ],
)
def test_notes_are_not_findings(reference, target, x, note):
    verdict = judge(reference, target, x)
    assert not verdict.differences
    assert note in verdict.notes


@pytest.mark.parametrize("x", [709.79, 710.28, 710.47, 710.28 + 1j])
def test_a_target_is_not_blamed_where_torch_overflows_too_early(x):
    verdict = judge(lambda x: (np.exp(x).view(float) / 2).view(x.dtype), np.cosh, np.array([x]))
    assert (verdict.differences, Note.INCONCLUSIVE in verdict.notes) == ({}, True)


@pytest.mark.parametrize(
    ("target", "x"),
    [
        (lambda x: np.exp(np.minimum(x, 709.4)), 711.78),
        (lambda x: np.nan_to_num(np.exp(x)), 710.28),
        (lambda x: -np.cosh(x), 710.28),
        (lambda x: x, 710.28),
    ],
)
def test_another_finite_answer_for_an_overflow_is_a_finding(target, x):
    assert aspects(np.exp, target, np.float64([x])) == {Aspect.NONFINITE}


@pytest.mark.parametrize("factor", [0.7, 0.97, 1.03])
def test_an_early_overflow_does_not_excuse_a_wrong_answer(factor):
    found = aspects(lambda x: np.exp(x) / 2, lambda x: np.cosh(x) * factor, np.float64([710.28]))
    assert found == {Aspect.NONFINITE}


def test_values_are_not_judged_across_different_shapes():
    verdict = judge(np.copy, np.ravel, np.float32([[1, 2]]))
    assert (verdict.shows(Aspect.SHAPE), verdict.shows(Aspect.VALUE)) == (True, None)


RESULT = Returned(tensor(1))
PAIR = Returned(Output("sequence", items={0: tensor(1), 1: tensor(0)}))
ERROR = Raised("ValueError", "axis out of range")


@pytest.mark.parametrize(
    ("expected", "actual", "aspect"),
    [
        (RESULT, ERROR, Aspect.RAISES),
        (ERROR, RESULT, Aspect.ACCEPTS),
        (ERROR, ERROR, None),
        (ERROR, Died(Text("did not return"), hung=True), Aspect.HANG),
        (RESULT, Died(Text("was killed by SIGFPE")), Aspect.CRASH),
        (RESULT, Raised("RuntimeError", "Selected wrong DataType `bool`"), Aspect.REFUSED),
        (RESULT, Raised("ValueError", "no such tensor", in_setup=True), Aspect.REFUSED),
        (PAIR, RESULT, Aspect.STRUCTURE),
        (Returned(Output("number", "int64", np.array(1))), RESULT, Aspect.FORM),
        (RESULT, Returned(tensor(1), frozenset({"x"})), Aspect.MUTATION),
    ],
)
def test_outcomes(expected, actual, aspect):
    assert set(judge_outcomes(expected, actual).differences) == {aspect} - {None}


def test_a_dtype_that_torch_lacks_is_no_reason_to_blame_a_target():
    assert not is_an_answer(Raised("RuntimeError", "\"ceil\" not implemented for 'Bool'"))
    assert not is_an_answer(Died(Text("was killed by SIGFPE")))
    assert is_an_answer(ERROR)


def differs_in_distribution(ours, theirs, rule=policy.RANDOM):
    expected, actual = (Returned(tensor(draws[0], draws)) for draws in (ours, theirs))
    return judge_outcomes(expected, actual, rule).shows(Aspect.DISTRIBUTION)


@given(SEEDS)
def test_distributions(seed):
    random = np.random.RandomState(seed)
    normal = random.randn(100, 1000)
    assert not differs_in_distribution(normal, random.randn(100, 1000))
    assert differs_in_distribution(normal, random.randn(100, 1000) + 0.1)
    assert differs_in_distribution(normal, np.tile(random.randn(1000), (100, 1)))
    assert differs_in_distribution(*(random.randint(0, n, (100, 1000)) for n in (100, 101)))


def test_a_pixel_may_be_rounded_either_way_but_no_more():
    grey = np.full((250, 4), 100, "uint8")
    assert not differs_in_distribution(grey, grey + 1, policy.RANDOM_PIXELS)
    assert differs_in_distribution(grey, grey + 3, policy.RANDOM_PIXELS)


FLOATS = arrays(floating_dtypes(endianness="=", sizes=(16, 32, 64)), array_shapes(min_dims=0))


@given(FLOATS)
def test_any_result_agrees_with_itself(x):
    assert aspects(np.sin, np.sin, x) == set()


@given(FLOATS, strategies.data())
def test_any_changed_element_of_moved_data_is_found_and_named(x, data):
    index = tuple(data.draw(strategies.integers(0, size - 1)) for size in x.shape)
    changed = x.copy()
    changed[index] = np.nextafter(x[index], x.dtype.type(0)) if x[index] else 1
    changed[index] = changed[index] if np.isfinite(x[index]) else 0
    (found,) = judge(lambda x: x, lambda x: changed, x, policy.EXACT).differences.values()
    assert found.index == index
