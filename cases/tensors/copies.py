"""Copying a tensor, and overwriting its elements or its storage."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    alone,
    case,
    edge,
    fills,
    invalid,
    policy,
    port,
    recipe,
)

from .common import castable, described, is_plain, moved_tensor, numbers

case("torch.clone", "(input)", policy=policy.EXACT)(moved_tensor)
case("torch.Tensor.zero_", "(input)", policy=policy.EXACT)(moved_tensor)


@case("torch.Tensor.fill_", "(input, value)")
def fill_(draw: Draw) -> Call:
    x = draw.tensor("input", values=(fills.DISTINCT, fills.NAN_INSIDE), signed=False)
    shapes = {"is a number": None, "is a 0-d tensor": (), "is a 1-d tensor": invalid((2,))}
    if (shape := draw.pick("value.type", shapes)) is None:
        return Call(input=x, value=numbers(draw, "value"))
    return Call(input=x, value=draw.plain("value", draw.partner_dtype("value", x), shape))


@case("torch.Tensor.copy_", "(input, other, /, non_blocking=False)", policy=policy.EXACT)
def copy_(draw: Draw) -> Call:
    x = described(draw)
    dtype = draw.partner_dtype("other", x)
    shapes: dict[str, Any] = {
        "has the same shape": x.shape,
        "has more axes": invalid((2, *x.shape)),
    }
    if x.ndim:
        shapes |= {"has size 1 on the last axis": (*x.shape[:-1], 1), "is 0-d": ()}
        shapes["does not broadcast"] = invalid((*x.shape[:-1], x.shape[-1] + 2))
    if x.ndim > 1:
        shapes["has fewer axes"] = x.shape[1:]
    other = castable(draw, "other", dtype, x.dtype, shape=draw.pick("other.shape", shapes, "shape"))
    call = Call(input=x, other=other, non_blocking=draw.flag("non_blocking"))
    afterwards = {"is left alone": None, "is overwritten after the call": alone("other")}
    return call.then_overwrite(
        draw.pick("other.afterwards", afterwards) if is_plain(other) else None
    )


port("torch.Tensor.copy_", "paddle.assign", call="paddle.assign(other, output=input)")


def resized(draw: Draw, name: str) -> tuple[Tensor, Shape]:
    """torch reads the storage whatever the strides are, so the input is contiguous."""
    dtype = draw.dtype("input")
    x = draw.plain("input", dtype, draw.shape("input"))
    count = x.data.size
    sizes = {
        "has fewer elements": (2, count // 3),
        "has as many elements": (1, count),
        "has more elements": (2, count + 1),
        "is 0-d": edge(()),
        "is empty": edge((0, 2)),
    }
    return x, draw.pick(name, sizes)


# Elements beyond the old ones are uninitialised.
KEPT = "result.reshape(-1)[: input.size]"


@case("torch.Tensor.resize_", "(input, sizes, /)", view=KEPT)
def resize_(draw: Draw) -> Call:
    x, sizes = resized(draw, "sizes")
    return Call(input=x, sizes=sizes)


@case("torch.Tensor.resize_as_", "(input, other, /)", view=KEPT)
def resize_as_(draw: Draw) -> Call:
    x, shape = resized(draw, "other")
    return Call(input=x, other=draw.plain("other", x.dtype, shape))


RESIZE = """
flat = np.zeros(int(np.prod({0})), input.numpy().dtype)
flat[: input.size] = input.numpy().reshape(-1)[: flat.size]
paddle.assign(paddle.to_tensor(flat.reshape({0})), output=input)
"""
recipe("torch.Tensor.resize_", "paddle", RESIZE.format("sizes"))
recipe("torch.Tensor.resize_as_", "paddle", RESIZE.format("other.shape"))


@case(
    "torch.Tensor.set_",
    "(input, source=None, storage_offset=0, size=None, stride=None)",
    synonyms={"storage_offset": "offset"},
)
def set_(draw: Draw) -> Call:
    x = draw.plain("input", draw.dtype("input"), (2, 5))
    if draw.pick("source", {"is a tensor": False, "is left out": edge(True)}):
        return Call(input=x)
    windows = {
        "are left out": (OMIT, OMIT),
        "are contiguous": ((2, 3), (3, 1)),
        "are transposed": ((3, 2), (1, 3)),
        "skip elements": ((4,), (2,)),
    }
    size, stride = draw.pick("size and stride", windows)
    if size is OMIT:
        return Call(input=x, source=draw.moved("source", dtype=x.dtype))
    source, offset = draw.plain("source", x.dtype, (3, 8)), draw.pick("storage_offset", [0, 1, 16])
    return Call(input=x, source=source, storage_offset=offset, size=size, stride=stride)
