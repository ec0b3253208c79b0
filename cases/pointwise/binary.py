"""Maths and logic of two operands."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, case, dtypes, edge, port


def binary(*apis: str, scalars: bool = True, **keywords: list[Any]) -> None:
    """Each keyword lists an optional parameter's values, torch's default first."""

    def generate(draw: Draw) -> Call:
        x = draw.tensor("input")
        other = draw.operand("other", x, scalars)
        optional = {name: draw.pick(name, [OMIT, *values]) for name, values in keywords.items()}
        return Call(input=x, other=other, **optional)

    defaults = "".join(f", {name}={values[0]!r}" for name, values in keywords.items())
    case(apis, f"(input, other{defaults})")(generate)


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
