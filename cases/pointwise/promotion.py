"""The dtype of a result whose operands differ in dtype, rank or kind."""

from typing import Any

from opdiff.declare import Call, Draw, DType, Shape, case, dtypes, recipe

from .operands import Numbers, Operands, number, number_kind

ONE_OF_EACH: Numbers = {"float": (1.7,), "int": (3,), "bool": (True,), "complex": (1.5 - 2j,)}


def any_operand(draw: Draw, name: str, first_dtype: str, shape: Shape, menus: Operands) -> Any:
    """A number, or a tensor of any dtype.

    A 0-d tensor promotes by rules of its own. Rank and dtype are one choice, so that pairs of
    choices cover the whole table.
    """
    if kind := number_kind(draw, name, menus.numbers):
        return number(draw, name, menus.numbers[kind], first_dtype)
    menu: dict[str, Any] = {"has the same dtype": (first_dtype, False)}
    menu |= {f"is {dtype}": (dtype, False) for dtype in dtypes.ALL if dtype != first_dtype}
    menu |= {f"is 0-d {dtype}": (dtype, True) for dtype in dtypes.ALL}
    dtype, is_0d = draw.pick(f"{name}.dtype", menu, "dtype")
    shape = () if is_0d else draw.broadcast(name, shape)
    return draw.tensor(name, dtype=dtype, shape=shape, values=menus.other_values)


@case("torch.result_type", "(tensor1, tensor2)", forms=False)
def result_type(draw: Draw) -> Call:
    def operand(name: str) -> Any:
        menu: dict[str, Any] = {f"is {d}": draw.plain(name, d, (2, 3)) for d in dtypes.ALL}
        menu |= {f"is 0-d {d}": draw.plain(name, d, ()) for d in dtypes.ALL}
        menu |= {f"is a Python {kind}": numbers[0] for kind, numbers in ONE_OF_EACH.items()}
        return draw.pick(name, menu)

    return Call(tensor1=operand("tensor1"), tensor2=operand("tensor2"))


def any_dtype(draw: Draw, name: str) -> Any:
    return draw.pick(name, [DType(dtype) for dtype in dtypes.ALL])


@case("torch.promote_types", "(type1, type2)", forms=False)
def promote_types(draw: Draw) -> Call:
    return Call(type1=any_dtype(draw, "type1"), type2=any_dtype(draw, "type2"))


@case("torch.can_cast", "(from_, to)", forms=False)
def can_cast(draw: Draw) -> Call:
    return Call(from_=any_dtype(draw, "from_"), to=any_dtype(draw, "to"))


recipe(
    "torch.can_cast",
    "paddle",
    """
    kinds = ("bool", "int", "float", "complex")
    ranks = [[kind in str(dtype) for kind in kinds].index(True) for dtype in (from_, to)]
    ranks[0] <= ranks[1]
    """,
)
