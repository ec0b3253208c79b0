"""Maths and logic that work element by element."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, edge, policy, port

INSIDE_ONE = (0.05, 0.95)


def unary(*apis: str, span: tuple[float, float] | None = None, **options: Any) -> None:
    case(apis, "(input)", **options)(lambda draw: Call(input=draw.tensor("input", span=span)))


def binary(*apis: str, other: str = "other", scalars: bool = True, **keywords: list[Any]) -> None:
    """Each keyword lists an optional parameter's values, torch's default first."""

    def generate(draw: Draw) -> Call:
        x = draw.tensor("input")
        second = {other: draw.operand(other, x, scalars)}
        optional = {name: draw.pick(name, [OMIT, *values]) for name, values in keywords.items()}
        return Call(input=x, **second, **optional)

    defaults = "".join(f", {name}={values[0]!r}" for name, values in keywords.items())
    case(apis, f"(input, {other}{defaults})")(generate)


unary("torch.abs", "torch.absolute")
unary("torch.acos", "torch.arccos", span=INSIDE_ONE)
unary("torch.asin", "torch.arcsin", span=INSIDE_ONE)
unary("torch.atan", "torch.arctan")
unary("torch.ceil", policy=policy.EXACT)
unary("torch.conj", policy=policy.EXACT)
unary("torch.cos")
unary("torch.cosh")
unary("torch.erf")
unary("torch.exp")
unary("torch.floor", policy=policy.EXACT)
unary("torch.log")
unary("torch.log10")
unary("torch.log1p")
unary("torch.log2")
unary("torch.logical_not")
unary("torch.real", policy=policy.EXACT)
unary("torch.reciprocal")
unary("torch.rsqrt")
unary("torch.sign", policy=policy.EXACT)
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
binary("torch.pow", other="exponent")
binary("torch.remainder")

port("torch.fmod", "paddle.mod", fix="paddle.sign(input) * (abs(input) % abs(other))")


@case("torch.round", "(input, decimals=0)")
def round_(draw: Draw) -> Call:
    return Call(input=draw.tensor("input"), decimals=draw.pick("decimals", [OMIT, 0, 1, 2, -1]))


@case("torch.clamp", "(input, min=None, max=None)")
def clamp(draw: Draw) -> Call:
    x = draw.tensor("input")

    def bounds(whole: int) -> dict[str, Any]:
        return {
            "is an int": whole,
            "is a float": whole + 0.25,
            "is a tensor": draw.plain(f"bound{whole}", x.dtype, x.shape[-1:], (whole - 0.4, whole)),
            "is left out": OMIT,
            "is None": None,
            "is NaN": edge(float("nan")),
        }

    low = draw.pick("min", {**bounds(1), "is negative": -1, "is above max": edge(3)})
    return Call(input=x, min=low, max=draw.pick("max", bounds(2)))
