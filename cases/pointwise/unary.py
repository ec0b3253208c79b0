"""Maths and logic of one operand."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, dtypes, policy

INSIDE_ONE = (0.05, 0.95)
COMPLEX_FIRST = (*dtypes.COMPLEX, *dtypes.REAL, "bool")


def unary(*apis: str, exact: bool = False, **tensor: Any) -> None:
    declare = case(apis, "(input)", policy=policy.EXACT if exact else policy.ROUNDING)
    declare(lambda draw: Call(input=draw.tensor("input", **tensor)))


unary("torch.abs", "torch.absolute")
unary("torch.acos", "torch.arccos", span=INSIDE_ONE)
unary("torch.asin", "torch.arcsin", span=INSIDE_ONE)
unary("torch.atan", "torch.arctan")
unary("torch.ceil", exact=True)
unary("torch.conj", exact=True, dtype=COMPLEX_FIRST)
unary("torch.cos")
unary("torch.cosh")
unary("torch.erf")
unary("torch.exp")
unary("torch.floor", exact=True)
unary("torch.log")
unary("torch.log10")
unary("torch.log1p")
unary("torch.log2")
unary("torch.logical_not")
unary("torch.real", exact=True, dtype=COMPLEX_FIRST)
unary("torch.reciprocal")
unary("torch.rsqrt")
unary("torch.sign", exact=True)
unary("torch.sin")
unary("torch.sinh")
unary("torch.sqrt")


@case("torch.round", "(input, decimals=0)")
def round_(draw: Draw) -> Call:
    return Call(input=draw.tensor("input"), decimals=draw.pick("decimals", [OMIT, 0, 1, 2, -1]))
