"""Operations on truth values, bits and divisors."""

from dataclasses import replace
from typing import Any

import numpy as np

from opdiff.declare import SHAPES, Call, Draw, Tensor, case, dtypes, edge, fills

from .binary import binary
from .operands import FEW_SHAPES, INTEGRAL, Operands, number_kind, partner_dtype

TRUTH_VALUES = (fills.DISTINCT, fills.ZEROS, fills.TINY, fills.HUGE, fills.NAN_INSIDE)
TRUTHS = Operands(
    dtypes=("bool", *dtypes.REAL, *dtypes.COMPLEX),
    shapes=SHAPES,
    values=TRUTH_VALUES,
    partners=("bool", "float32", "int64", "uint8"),
    other_values=TRUTH_VALUES,
)


def logical(draw: Draw) -> Call:
    """Fills put their zeros in the same places, so the second operand's are moved."""
    x, other = TRUTHS.both(draw)
    if other.data.size > 3:
        other.data.flat[:2] = other.data.flat[:2][::-1]
    return Call(input=x, other=other)


case("torch.logical_and", "(input, other)")(logical)
case("torch.logical_or", "(input, other)")(logical)
case("torch.logical_xor", "(input, other)")(logical)

BITS = Operands(
    dtypes=INTEGRAL,
    values=None,
    partners=("int64", "int32", "uint8", "bool"),
    other_values=None,
    numbers={"int": (6, 0, -1, -6, 255, edge(2**40 + 5)), "bool": (True, False)},
)
binary("torch.bitwise_and", operands=BITS)
binary("torch.bitwise_or", operands=BITS)
binary("torch.bitwise_xor", operands=BITS)

SHIFTED = replace(BITS, dtypes=dtypes.INTEGERS, partners=("int64", "int32", "uint8"))


def shift(draw: Draw) -> Call:
    x = SHIFTED.first(draw)
    width = np.iinfo(x.dtype).bits
    kind = number_kind(draw, "other", ("int",))
    dtype = "int64" if kind else partner_dtype(draw, "other", x, SHIFTED.partners)
    counts = draw.integers("other", () if kind else draw.broadcast("other", x.shape), 4)
    # Unlike C, torch defines a shift by any count: all bits are shifted out.
    menu: dict[str, Any] = {
        "is small": counts,
        "is 0": 0 * counts,
        "is just below the bit width": width - 1 - counts % 3,
        "is the bit width or more": edge(width + 3 - counts),
    }
    if "uint8" not in (x.dtype, dtype):
        menu["is negative"] = edge(-1 - counts)
    counts = draw.pick("other.values", menu, "data") if counts.size else counts
    return Call(
        input=x, other=int(counts) if kind else Tensor(dtypes.rounded(counts, dtype), dtype)
    )


case("torch.bitwise_left_shift", "(input, other)")(shift)
case("torch.bitwise_right_shift", "(input, other)")(shift)

# Not the lowest integer, whose absolute value overflows.
FACTORS = (fills.DISTINCT, fills.TIES, fills.ZEROS, fills.NEAR_HUNDRED)
binary(
    "torch.gcd",
    operands=replace(
        SHIFTED, values=(*FACTORS, fills.HUGE), other_values=(*FACTORS, fills.HUGE), numbers={}
    ),
)


@case("torch.lcm", "(input, other)")
def lcm(draw: Draw) -> Call:
    """No multiple overflows: 10 * 11 fits in 8 bits, and 119 * 119 in 16."""
    dtype = draw.dtype("input", dtypes.INTEGERS)
    values = FACTORS[:-1] if dtype.endswith("int8") else FACTORS
    x = draw.tensor("input", dtype=dtype, shape=FEW_SHAPES, values=values, span=(1, 11))
    others = Operands(partners=("int64", "int32"), other_values=values, other_span=(1, 11))
    return Call(input=x, other=others.second(draw, x))
