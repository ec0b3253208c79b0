"""Maths and logic that work element by element."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, case, dtypes, edge, policy, port

INSIDE_ONE = (0.05, 0.95)
COMPLEX_FIRST = (*dtypes.COMPLEX, *dtypes.REAL, "bool")


def unary(*apis: str, exact: bool = False, **tensor: Any) -> None:
    declare = case(apis, "(input)", policy=policy.EXACT if exact else policy.ROUNDING)
    declare(lambda draw: Call(input=draw.tensor("input", **tensor)))


def binary(*apis: str, scalars: bool = True, **keywords: list[Any]) -> None:
    """Each keyword lists an optional parameter's values, torch's default first."""

    def generate(draw: Draw) -> Call:
        x = draw.tensor("input")
        other = draw.operand("other", x, scalars)
        optional = {name: draw.pick(name, [OMIT, *values]) for name, values in keywords.items()}
        return Call(input=x, other=other, **optional)

    defaults = "".join(f", {name}={values[0]!r}" for name, values in keywords.items())
    case(apis, f"(input, other{defaults})")(generate)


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

binary("torch.add", alpha=[1, 2, -0.5])
binary("torch.div", "torch.divide", rounding_mode=[None, "trunc", "floor"])
binary("torch.floor_divide")
binary("torch.fmod")
binary("torch.logical_and", scalars=False)
binary("torch.logical_or", scalars=False)
binary("torch.logical_xor", scalars=False)
binary("torch.mul", "torch.multiply")
binary("torch.remainder")

port("torch.fmod", "paddle.mod", fix="paddle.sign(input) * (abs(input) % abs(other))")


@case("torch.pow", "(input, exponent)")
def power(draw: Draw) -> Call:
    x = draw.tensor("input")
    # Plain integer exponents stay small, or every integer power would overflow.
    return Call(input=x, exponent=draw.operand("exponent", x, span=(0.1, 4.0)))


@case("torch.round", "(input, decimals=0)")
def round_(draw: Draw) -> Call:
    return Call(input=draw.tensor("input"), decimals=draw.pick("decimals", [OMIT, 0, 1, 2, -1]))


@case("torch.clamp", "(input, min=None, max=None)")
def clamp(draw: Draw) -> Call:
    x = draw.tensor("input")

    def bounds(whole: int, span: tuple[float, float]) -> dict[str, Any]:
        # The spans do not meet, even once they are cut to integers.
        row = draw.plain(f"bound{whole}", "float64", x.shape[-1:], span).data
        return {
            "is an int": whole,
            "is a float": whole + 0.25,
            "is a tensor": Tensor(dtypes.rounded(row, x.dtype), x.dtype),
            "is left out": OMIT,
            "is None": None,
            "is NaN": edge(float("nan")),
        }

    low = draw.pick("min", {**bounds(1, (0.3, 1.9)), "is negative": -1, "is above max": edge(4)})
    return Call(input=x, min=low, max=draw.pick("max", bounds(2, (2.0, 3.5))))
