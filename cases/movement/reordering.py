"""Exchanging axes, and reversing or shifting the elements along them."""

from typing import Any

from opdiff.declare import (
    OMIT,
    SHAPES,
    Call,
    Draw,
    case,
    edge,
    exclude,
    invalid,
    policy,
    port,
    recipe,
    shapes,
)

from .arguments import MATRICES, written

# A permutation of two axes is its own inverse, so rank 3 comes first.
CUBES = {"is 3-d": (2, 3, 4), **SHAPES, "is a cube": (3, 3, 3)}
UP_TO_2D = {**shapes(0, 1, 2), "is a row": (1, 4), "is 3-d": invalid((2, 3, 4))}


def unary(api: str, menu: dict[str, Any]) -> None:
    @case(api, "(input)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        return Call(input=draw.moved("input", shape=menu))


unary("torch.t", UP_TO_2D)
unary("torch.Tensor.T", SHAPES)
unary("torch.Tensor.H", {**shapes(2), "is 1-d": invalid((5,)), "is 3-d": invalid((2, 3, 4))})
unary("torch.Tensor.mT", MATRICES)
unary("torch.Tensor.mH", MATRICES)
unary("torch.adjoint", MATRICES)
unary("torch.fliplr", MATRICES)
unary("torch.flipud", {**shapes(1, 2, 3, 4), "is 0-d": invalid(())})

exclude(
    "torch.Tensor.T__upper",
    "torch has no such name: it is the table's spelling of torch.Tensor.T, which is compared",
)
recipe("torch.Tensor.mT", "paddle", "input.transpose(-2, -1)")
recipe(
    "torch.Tensor.H",
    "paddle",
    """
    assert input.ndim == 2
    input.t().conj() if input.is_complex() else input.t()
    """,
)
recipe(
    ("torch.Tensor.mH", "torch.adjoint", "torch.Tensor.adjoint"),
    "paddle",
    """
    swapped = input.transpose(-2, -1)
    swapped.conj() if input.is_complex() else swapped
    """,
)
port("torch.fliplr", "paddle*.flip", call="$api(input, 1)")
port("torch.flipud", "paddle*.flip", call="$api(input, 0)")


def swapping(*apis: str, first: str, second: str) -> None:
    @case(apis, f"(input, {first}, {second})", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.moved("input", shape={**SHAPES, "is a cube": (3, 3, 3)})
        axes = {first: draw.axis(first, x.ndim), second: draw.axis(second, x.ndim, first=-1)}
        return Call(input=x, **axes)


swapping("torch.transpose", "torch.swapdims", first="dim0", second="dim1")
swapping("torch.swapaxes", first="axis0", second="axis1")
# Paddle 3.0 and earlier take only a whole permutation.
BY_PERMUTATION = """
perm = list(range(input.ndim))
if perm:
    perm[{0}], perm[{1}] = perm[{1}], perm[{0}]
{2}
"""
for apis, other, names in (
    (("transpose", "swapdims", "Tensor.swapdims"), "transpose", ("dim0", "dim1")),
    (("swapaxes", "Tensor.swapaxes"), "transpose", ("axis0", "axis1")),
    (("Tensor.transpose",), "Tensor.transpose", ("dim0", "dim1")),
):
    permuted = BY_PERMUTATION.format(*names, "$api(input, perm)")
    port([f"torch.{api}" for api in apis], f"paddle.{other}", fix=permuted, before="3.3")
port(
    "torch.Tensor.transpose_",
    "paddle.Tensor.transpose_",
    call=BY_PERMUTATION.format("dim0", "dim1", "input.transpose_(perm)"),
)


def permuting(api: str, spread: bool = False) -> None:
    @case(api, "(input, dims)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.moved("input", shape=CUBES)
        axes = tuple(range(x.ndim))
        rotated = axes[1:] + axes[:1]
        menu: dict[str, Any] = {
            "moves the first axis last": rotated,
            "keeps the order": axes,
            "is negative": tuple(axis - x.ndim for axis in rotated),
            "lacks an axis": invalid(axes[-2::-1]),
            "has an axis twice": invalid((0,) * x.ndim),
            "is out of range": invalid(tuple(axis + 1 for axis in axes)),
        }
        if x.ndim > 2:
            menu["reverses the axes"] = axes[::-1]
            menu["swaps axes 1 and 2"] = (0, 2, 1, *axes[3:])
        return Call(input=x, dims=written(draw, "dims", draw.pick("dims", menu), spread))


permuting("torch.permute")
permuting("torch.Tensor.permute", spread=True)


@case(("torch.movedim", "torch.moveaxis"), "(input, source, destination)", policy=policy.EXACT)
def movedim(draw: Draw) -> Call:
    x = draw.moved("input", shape=CUBES)
    source = draw.axis("source", x.ndim, tuples=True)
    if not isinstance(source, tuple):
        return Call(input=x, source=source, destination=draw.axis("destination", x.ndim, first=-1))
    places = [(1, 0), (0, 1), (-1, -2), [-1, 0], invalid((0, 0)), invalid((0,))]
    return Call(input=x, source=source, destination=draw.pick("destination", places))


def flipping(api: str, spread: bool = False) -> None:
    @case(api, "(input, dims)", policy=policy.EXACT)
    def generate(draw: Draw) -> Call:
        x = draw.moved("input")
        menu: dict[str, Any] = {"is the first axis": (0,), "is -1": (-1,), "is empty": edge(())}
        if x.ndim > 1:
            menu |= {"is axis 1": (1,), "is -1 and 0": (-1, 0)}
        if x.ndim > 2:
            menu["is every axis"] = tuple(range(x.ndim))
        menu |= {"has an axis twice": invalid((0, 0)), "is out of range": invalid((x.ndim + 1,))}
        return Call(input=x, dims=written(draw, "dims", draw.pick("dims", menu), spread))


flipping("torch.flip")
flipping("torch.Tensor.flip", spread=True)


@case("torch.roll", "(input, shifts, dims=None)", policy=policy.EXACT)
def roll(draw: Draw) -> Call:
    x = draw.moved("input")
    axes: list[Any] = [0, OMIT, -1, (0,), (0, 0), invalid(x.ndim + 1)]
    axes += [1, (0, 1), [-1, 0]] * (x.ndim > 1)
    dims = draw.pick("dims", axes if x.ndim else [OMIT])
    amounts = {"is 1": 1, "is negative": -2, "is 0": 0, "is 14": 14, "is -137": -137}
    shift = draw.pick("shifts", amounts)
    if not isinstance(dims, tuple | list):
        return Call(input=x, shifts=shift, dims=dims)
    shifts = type(dims)([shift, 2][: len(dims)])
    forms = {"has one for each axis": shifts, "has one too many": invalid((*shifts, 1))}
    if len(dims) > 1:
        forms["is one int for two axes"] = invalid(shift)
    return Call(input=x, shifts=draw.pick("shifts.form", forms), dims=dims)


@case("torch.rot90", "(input, k=1, dims=(0, 1))", policy=policy.EXACT)
def rot90(draw: Draw) -> Call:
    x = draw.moved("input", shape=MATRICES)
    k = draw.pick("k", [1, OMIT, 2, 3, 0, 4, -1, -6, 5])
    planes: list[Any] = [(0, 1), OMIT, [0, 1], (1, 0), (-2, -1), (-1, 0)]
    planes += [(1, 2), (2, 0)] * (x.ndim > 2)
    planes += [invalid((0, 0)), invalid((0,)), invalid((0, 5))]
    return Call(input=x, k=k, dims=draw.pick("dims", planes))


recipe("torch.rot90", "paddle", "paddle.rot90(input, k % 4, dims).clone()")
