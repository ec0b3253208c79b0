"""Making tensors of a given size."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Spread,
    Tensor,
    case,
    edge,
    fills,
    invalid,
    policy,
    port,
)

from .common import described, numbers


def size(draw: Draw, spread: bool = True) -> Any:
    shape = draw.shape("size")
    forms = {"is a tuple": shape, "is a list": list(shape)}
    separate = {"is given as separate ints": Spread(shape)} if spread and shape else {}
    negative = {"has a negative length": invalid((2, -3))}
    return draw.pick("size", forms | separate | negative)


def sized(draw: Draw) -> Call:
    return Call(size=size(draw), dtype=draw.dtype_argument())


def like(draw: Draw) -> Call:
    # NaN survives in a result that is computed as `input * 0`.
    x = draw.tensor("input", values=(fills.DISTINCT, fills.NAN_INSIDE), signed=False)
    return Call(input=x, dtype=draw.dtype_argument())


case("torch.zeros", "(size, dtype=None)", policy=policy.EXACT)(sized)
case("torch.ones", "(size, dtype=None)", policy=policy.EXACT)(sized)
case("torch.empty", "(size, dtype=None)", policy=policy.UNSPECIFIED)(sized)
case("torch.zeros_like", "(input, dtype=None)", policy=policy.EXACT)(like)
case("torch.ones_like", "(input, dtype=None)", policy=policy.EXACT)(like)
case("torch.empty_like", "(input, dtype=None)", policy=policy.UNSPECIFIED)(like)


@case("torch.full", "(size, fill_value, dtype=None)")
def full(draw: Draw) -> Call:
    return Call(
        size=size(draw, False), fill_value=numbers(draw, "fill_value"), dtype=draw.dtype_argument()
    )


@case("torch.full_like", "(input, fill_value, dtype=None)")
def full_like(draw: Draw) -> Call:
    return Call(**like(draw).arguments, fill_value=numbers(draw, "fill_value"))


def receiver(draw: Draw) -> Tensor:
    """A `new_` method takes only the dtype from it."""
    return described(draw, shape=(2, 5))


def new_sized(draw: Draw) -> Call:
    return Call(input=receiver(draw), **sized(draw).arguments)


SAME_DTYPE = "dtype=input.dtype if dtype is None else dtype"
for name, judged in {
    "zeros": policy.EXACT,
    "ones": policy.EXACT,
    "empty": policy.UNSPECIFIED,
}.items():
    case(f"torch.Tensor.new_{name}", "(input, size, dtype=None)", policy=judged)(new_sized)
    port(f"torch.Tensor.new_{name}", f"paddle.{name}", call=f"$api(size, {SAME_DTYPE})")


@case("torch.Tensor.new_full", "(input, size, fill_value, dtype=None)")
def new_full(draw: Draw) -> Call:
    return Call(input=receiver(draw), **full(draw).arguments)


port("torch.Tensor.new_full", "paddle.full", call=f"$api(size, fill_value, {SAME_DTYPE})")


@case("torch.eye", "(n, m=None, /, dtype=None)", policy=policy.EXACT)
def eye(draw: Draw) -> Call:
    rows = draw.size("n", 3, least=2)
    odd = {"is 1": 1, "is 0": edge(0), "is negative": invalid(-1)}
    n = draw.pick("n", {"is above 1": rows, **odd})
    m = draw.pick("m", {"is left out": OMIT, "is above n": rows + 2, "equals n": n, **odd})
    return Call(n=n, m=m, dtype=draw.dtype_argument())


@case(
    ("torch.tril_indices", "torch.triu_indices"),
    "(row, col, offset=0, dtype=None)",
    policy=policy.EXACT,
    synonyms={"row": "n", "col": "m", "offset": "k"},
)
def triangle_indices(draw: Draw) -> Call:
    rows = draw.size("row", 4, least=2)
    odd = {"is 1": 1, "is 0": edge(0), "is negative": invalid(-1)}
    row = draw.pick("row", {"is above 1": rows, "is 101": 101, **odd})
    col = draw.pick("col", {"is above row": row + 2, "equals row": row, "is 2": 2, **odd})
    offset = draw.pick("offset", [OMIT, 0, 1, -1, 2, -2, edge(200), edge(-200)])
    return Call(row=row, col=col, offset=offset, dtype=draw.dtype_argument(("int64", "int32")))
