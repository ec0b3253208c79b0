"""Writing and accumulating at given positions.

Where an element is overwritten, no position occurs twice: torch leaves open which write wins.
"""

from typing import Any

import numpy as np

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    invalid,
    policy,
    port,
    recipe,
)

from .arguments import (
    MASKED,
    WITH_AXES,
    fill_value,
    length_along,
    mask,
    numbers,
    positions,
    resized,
    source_dtype,
    unrepeated,
)


def source(draw: Draw, name: str, x: Tensor, shape: Shape) -> Tensor:
    values = (fills.DISTINCT, fills.ZEROS, fills.INFINITY, fills.NAN_INSIDE)
    return draw.tensor(name, dtype=source_dtype(draw, name, x), shape=shape, values=values)


def targets(draw: Draw, shape: Shape, dim: int, length: int, repeats: bool) -> Tensor:
    """An index that, with `repeats`, may name one element several times."""
    if not repeats:
        return positions(draw, "index", unrepeated(draw, "index", shape, dim, length), length)
    spans = {"has repeats": (length + 1) // 2, "is spread evenly": length, "is all the same": 1}
    below = draw.pick("index.repeats", spans, "data")
    return positions(draw, "index", draw.integers("index", shape, below), length)


def element_index(draw: Draw, x: Tensor, dim: int, repeats: bool) -> Tensor:
    """An index with one position for each element that is written."""
    length = length_along(x, dim)
    menu: dict[str, Any] = {"has input's shape": x.shape}
    if x.ndim:
        menu["is shorter along dim"] = resized(x.shape, dim, (length + 1) // 2)
        menu["has size 1 along dim"] = resized(x.shape, dim, min(length, 1))
        menu["is empty"] = edge(resized(x.shape, dim, 0))
        if repeats and length:
            menu["is longer along dim"] = resized(x.shape, dim, length + 2)
    if x.ndim > 1:
        shorter = tuple(n - (n > 2) for n in x.shape)
        longer = tuple(n + 1 for n in x.shape)
        menu["has size 1 on the other axes"] = resized((1,) * x.ndim, dim, length)
        menu["is shorter on the other axes"] = resized(shorter, dim, length)
        menu["is longer on the other axes"] = invalid(resized(longer, dim, length))
    return targets(draw, draw.pick("index.shape", menu, "shape"), dim, length, repeats)


def element_source(draw: Draw, x: Tensor, index: Tensor) -> Tensor:
    menu: dict[str, Any] = {"has index's shape": index.shape}
    if index.ndim:
        menu["is larger than index"] = tuple(n + 1 for n in index.shape)
        menu["has one element"] = invalid((1,) * index.ndim)
    return source(draw, "src", x, draw.pick("src.shape", menu, "shape"))


@case(
    "torch.scatter",
    "(input, dim, index, src, reduce=None)",
    synonyms={"reduce": "reduction"},
    constants={"value": "It is the name of src where that is a number."},
)
def scatter(draw: Draw) -> Call:
    x = draw.moved("input")
    dim = draw.axis("dim", x.ndim)
    reduce = draw.pick("reduce", [OMIT, "add", "multiply", invalid("max")])
    index = element_index(draw, x, dim, repeats=reduce is not OMIT)
    scalars = numbers(x.dtype) if reduce is OMIT else {"is a Python int": 2}
    src = draw.pick("src", {"is a tensor": None, **scalars})
    src = element_source(draw, x, index) if src is None else src
    return Call(input=x, dim=dim, index=index, src=src, reduce=reduce)


@case("torch.scatter_add", "(input, dim, index, src)")
def scatter_add(draw: Draw) -> Call:
    x = draw.moved("input")
    dim = draw.axis("dim", x.ndim)
    index = element_index(draw, x, dim, repeats=True)
    return Call(input=x, dim=dim, index=index, src=element_source(draw, x, index))


@case("torch.scatter_reduce", "(input, dim, index, src, reduce, include_self=True)")
def scatter_reduce(draw: Draw) -> Call:
    x = draw.tensor("input", values=(fills.DISTINCT, fills.NAN_INSIDE))
    dim = draw.axis("dim", x.ndim)
    index = element_index(draw, x, dim, repeats=True)
    return Call(
        input=x,
        dim=dim,
        index=index,
        src=element_source(draw, x, index),
        reduce=draw.pick("reduce", ["amax", "amin", "sum", "prod", "mean", invalid("median")]),
        include_self=draw.flag("include_self"),
    )


port(
    "torch.scatter",
    "paddle.scatter_nd_add",
    call="""
    x, index = paddle.atleast_1d(input), paddle.atleast_1d(index)
    places = paddle.nonzero(paddle.ones(index.shape))
    if paddle.is_tensor(src):
        updates = paddle.gather_nd(paddle.atleast_1d(src), places)
    else:
        updates = paddle.to_tensor(np.full(len(places), src)).astype(x.dtype)
    places[:, dim] = index.flatten().astype("int64")
    if not index.size:
        x = x.clone()
    elif reduce not in (None, "add"):  # No sum can do this.
        x = paddle.put_along_axis(x, index, updates.reshape(index.shape), dim, reduce, True, False)
    else:
        hits = paddle.scatter_nd_add(paddle.zeros(x.shape), places, paddle.ones([len(places)]))
        kept = x if reduce == "add" else paddle.where(hits > 0, paddle.zeros_like(x), x)
        x = paddle.scatter_nd_add(kept, places, updates)
    x.reshape(input.shape)
    """,
)
port("torch.scatter_add", "paddle*.put_along_axis*", call="$api(input, index, src, dim, 'add')")
port(
    "torch.scatter_add",
    "mindspore.ops.tensor_scatter_elements",
    call="$api(input, index, src, dim, reduction='add')",
)


def slab_count(draw: Draw, length: int, repeats: bool) -> Shape:
    """The shape of an index that names whole slices."""
    menu: dict[str, Any] = {
        "has 2 entries": (min(length, 2),),
        "has 1 entry": (min(length, 1),),
        "is as long as the axis": (length,),
        "is empty": edge((0,)),
    }
    if length:
        menu["is 0-d"] = edge(())
    if repeats and length:
        menu["is longer than the axis"] = (length + 4,)
    return tuple(draw.pick("index.shape", menu, "shape"))


def slabs(draw: Draw, repeats: bool) -> dict[str, Any]:
    x = draw.moved("input")
    dim = draw.axis("dim", x.ndim)
    length = length_along(x, dim)
    index = targets(draw, slab_count(draw, length, repeats), 0, length, repeats)
    count = index.data.size
    menu = {
        "has a slice for each entry": resized(x.shape, dim, count),
        "has a slice too many": invalid(resized(x.shape, dim, count + 1)),
        "has size 1 on the other axes": invalid(resized((1,) * x.ndim, dim, count)),
    }
    shape = draw.pick("source.shape", menu, "shape")
    return {"input": x, "dim": dim, "index": index, "source": source(draw, "source", x, shape)}


@case(
    "torch.index_add", "(input, dim, index, source, alpha=1)", synonyms={"source": ("value", "y")}
)
def index_add(draw: Draw) -> Call:
    arguments = slabs(draw, repeats=True)
    dtype = arguments["input"].dtype
    alphas = [OMIT, 1, 2, 0] + [-1] * (dtype != "uint8") + [0.3] * dtypes.is_inexact(dtype)
    return Call(**arguments, alpha=draw.pick("alpha", alphas))


@case("torch.index_copy", "(input, dim, index, source)", policy=policy.EXACT)
def index_copy(draw: Draw) -> Call:
    return Call(**slabs(draw, repeats=False))


# Paddle's own indexed writes go wrong on a non-contiguous tensor, so this only reads.
COPIED = """
x, index = paddle.atleast_1d(input), index.flatten()
length = x.shape[dim]
order = paddle.scatter(paddle.arange(length), index, length + paddle.arange(len(index)))
both = paddle.concat([x, paddle.atleast_1d(source)], dim)
result = paddle.index_select(both, order, dim).reshape(input.shape)
"""
recipe("torch.index_copy", "paddle", f"{COPIED}result")
recipe("torch.Tensor.index_copy_", "paddle", f"{COPIED}paddle.assign(result, input)")


@case("torch.index_fill", "(input, dim, index, value)", policy=policy.EXACT)
def index_fill(draw: Draw) -> Call:
    x = draw.tensor("input", values=MASKED, signed=False)
    dim = draw.axis("dim", x.ndim)
    length = length_along(x, dim)
    # Every write is of the same value, so positions may repeat.
    data = draw.integers("index", slab_count(draw, length, repeats=True), length)
    index = positions(draw, "index", data, length, wraps=True)
    return Call(input=x, dim=dim, index=index, value=fill_value(draw, "value", x))


@case("torch.index_put", "(input, indices, values, accumulate=False)", synonyms={"values": "value"})
def index_put(draw: Draw) -> Call:
    x = draw.moved("input", shape=WITH_AXES)
    accumulate = draw.flag("accumulate")

    def along(axis: int, shape: Shape) -> Tensor:
        length, name = x.shape[axis], f"indices{axis}"
        data = np.resize(unrepeated(draw, name, (length,), 0, length), shape)
        data = data // 2 if accumulate is True else data
        if axis:
            return Tensor(data, "int64")
        return positions(draw, "first index", data, length, wraps=True)

    forms = ["has a tensor for each axis", "has one tensor", "has a mask", "has a mask of rows"]
    forms += ["has a column and a row"] * (x.ndim > 1)
    form = draw.pick("indices", {label: at for at, label in enumerate(forms)})
    most = x.shape[0] + 2 if accumulate is True else min(x.shape[0], 3)
    count = most if x.data.size else 0
    if form < 2:
        indices = [along(axis, (count,)) for axis in range(1 if form else x.ndim)]
    elif form < 4:
        indices = [mask(draw, "mask", x.shape if form == 2 else x.shape[:1])]
    else:
        indices = [along(0, (count, 1)), along(1, (min(x.shape[1], 2),))]
    try:
        shape = x.data[tuple(index.data for index in indices)].shape
    except IndexError:  # The positions are invalid, so any shape will do.
        shape = ()
    menu = {
        "has the selection's shape": shape,
        "is 0-d": (),
        "has only the last axis": shape[-1:],
        "has size 1 on the last axis": (*shape[:-1], 1),
        "does not broadcast": invalid(tuple(n + 1 for n in shape)),
    }
    values = source(draw, "values", x, draw.pick("values.shape", menu, "shape"))
    container = draw.pick("indices.form", {"is a tuple": tuple, "is a list": list})
    return Call(input=x, indices=container(indices), values=values, accumulate=accumulate)
