"""Keywords in templates, shared helpers, and the names of weights."""

import pytest

from opdiff.catalogue.signature import parse_signature
from opdiff.declare import Call, Use, Weights, helper, policy
from opdiff.errors import CaseError
from opdiff.inputs.codec import decode_call, encode_call
from opdiff.programs.helpers import helpers_of
from opdiff.programs.keywords import with_keywords

SIGNATURE = parse_signature("(params, lr=0.1, betas=(0.9, 0.99), eps=1e-08)")


@pytest.mark.parametrize(
    ("code", "given", "expected"),
    [
        ("f(params, $given(lr, b=betas[0]))", "lr betas", "f(params, lr=lr, b=betas[0])"),
        ("f(params, $given(lr, b=float(betas[0])))", "lr", "f(params, lr=lr)"),
        ("f($given(rate=lr), $rest, p=params)", "", "f(p=params)"),
        ("f(params, $given(rate=lr), $rest)", "eps", "f(params, eps=eps)"),
        ("f(params, eps=0, $rest)", "eps", "f(params, eps=0, eps=eps)"),
    ],
)
def test_only_what_the_sample_has_is_passed(code, given, expected):
    assert with_keywords(code, SIGNATURE, frozenset(["params", *given.split()])) == expected


def test_a_helper_brings_those_that_it_calls_first():
    helper("def $lib_inner_for_test(x): return x")
    helper("def $lib_outer_for_test(x): return $lib_inner_for_test(x)")
    inner, outer = helpers_of("result = paddle_outer_for_test(1)")
    assert inner.startswith("def paddle_inner_for_test")
    assert outer.startswith("def paddle_outer_for_test")
    with pytest.raises(CaseError, match="declared twice"):
        helper("def $lib_inner_for_test(x): return 0")


def test_weights_are_renamed_split_and_accounted_for():
    weights = Weights({r"(.*)in_proj": r"\1q.T \1k.T", "weight": "gamma"}, spare=["moving_.*"])
    names = ["a.in_proj", "weight", "a.weight"]
    assert weights.changes(names) == {"a.in_proj": "a.q.T a.k.T", "weight": "gamma"}
    held = ["a.k", "gamma", "moving_mean", "weight", "beta"]
    assert [weights.accounts_for(name, names) for name in held] == [True] * 3 + [False] * 2


def test_a_witness_keeps_its_use_and_policy():
    call = Call(input=1).judged_by(policy.POOLED)
    call.use = Use.TRAINED
    again = decode_call(encode_call(call))
    assert (again.use, again.policy_name) == (Use.TRAINED, policy.POOLED.name)
    with pytest.raises(ValueError, match="anything"):
        decode_call({"arguments": {}, "use": "anything"})
