"""Reading elements at the positions in an index tensor."""

from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Shape, Tensor, case, edge, invalid, policy, port

from .arguments import WITH_AXES, length_along, positions, resized


def anywhere(draw: Draw, name: str, shape: Shape, below: int, **rules: bool) -> Tensor:
    return positions(draw, name, draw.integers(name, shape, below), below, **rules)


GATHER_POST = Call(
    input=Tensor(np.arange(1, 25).reshape(2, 3, 4), "int64"),
    dim=-1,
    index=Tensor(
        np.array(
            [[0, 1, 2, 0], [2, 0, 1, 3], [3, 3, 0, 2], [1, 2, 3, 0], [0, 1, 2, 3], [3, 0, 1, 2]]
        ).reshape(2, 3, 4),
        "int64",
    ),
)


@case(
    "torch.gather",
    "(input, dim, index)",
    policy=policy.EXACT,
    examples={"from the MindSpore forum, shape (2, 3, 4)": GATHER_POST},
)
def gather(draw: Draw) -> Call:
    x = draw.moved("input")
    dim = draw.axis("dim", x.ndim)
    length = length_along(x, dim)
    menu: dict[str, Any] = {"has input's shape": x.shape}
    if x.ndim:
        menu["is longer along dim"] = resized(x.shape, dim, length + 2)
        menu["has size 1 along dim"] = resized(x.shape, dim, 1)
        menu["is empty"] = edge(resized(x.shape, dim, 0))
    if x.ndim > 1:
        shorter = tuple(n - (n > 2) for n in x.shape)
        menu["has size 1 on the other axes"] = resized((1,) * x.ndim, dim, length)
        menu["is shorter on the other axes"] = resized(shorter, dim, length)
        menu["has fewer axes"] = invalid(x.shape[:1])
        menu["is longer on the other axes"] = invalid(tuple(n + 1 for n in x.shape))
    shape = draw.pick("index.shape", menu, "shape")
    return Call(input=x, dim=dim, index=anywhere(draw, "index", shape, length))


# No table lists these two, so porters take them for torch's gather. They are TensorFlow's.
port("torch.gather", "mindspore.ops.gather", call="mindspore.ops.gather(input, index, dim)")
port("torch.gather", "mindspore.Tensor.gather", call="input.gather(index, axis=dim)")


@case("torch.take_along_dim", "(input, indices, dim=None)", policy=policy.EXACT)
def take_along_dim(draw: Draw) -> Call:
    menu = {**WITH_AXES, "has size 1 on its first axis": (1, 4)}
    x = draw.moved("input", shape=menu)
    axes = [axis for axis in (0, 1, 2, -1, -2) if -x.ndim <= axis < x.ndim]
    dim = draw.pick("dim", [*axes, OMIT, invalid(x.ndim + 1)])
    length = x.data.size if dim is OMIT else length_along(x, dim)
    sizes: dict[str, Any] = {
        "has input's shape": x.shape,
        "is longer along dim": resized(x.shape, dim, length_along(x, dim) + 2),
        "has size 1 along dim": resized(x.shape, dim, 1),
        "is empty": edge(resized(x.shape, dim, 0)),
    }
    if x.ndim > 1:
        sizes["has size 1 on the other axes"] = resized((1,) * x.ndim, dim, 2)
        sizes["is longer on input's size-1 axes"] = tuple(2 if n == 1 else n for n in x.shape)
        sizes["has fewer axes"] = invalid(x.shape[:1])
    shape = draw.pick("indices.shape", sizes, "shape")
    # An empty axis has no position to take, and torch does not check that here.
    shape = shape if length else resized(shape, dim, 0)
    indices = anywhere(draw, "indices", shape, length, wraps=True, checked=False)
    return Call(input=x, indices=indices, dim=dim)


@case("torch.index_select", "(input, dim, index)", policy=policy.EXACT)
def index_select(draw: Draw) -> Call:
    x = draw.moved("input")
    dim = draw.axis("dim", x.ndim)
    menu = {
        "has 2 entries": (2,),
        "has repeats": (7,),
        "has 1 entry": (1,),
        "is 0-d": edge(()),
        "is empty": edge((0,)),
        "is 2-d": invalid((2, 2)),
    }
    index = anywhere(draw, "index", draw.shape("index", menu), length_along(x, dim))
    return Call(input=x, dim=dim, index=index)


@case("torch.take", "(input, index)", policy=policy.EXACT)
def take(draw: Draw) -> Call:
    x = draw.moved("input")
    menu = {
        "is 2-d": (2, 7),
        "is 1-d": (3,),
        "has 1 entry": (1,),
        "is 0-d": edge(()),
        "is empty": edge((0,)),
    }
    shape = draw.shape("index", menu)
    return Call(input=x, index=anywhere(draw, "index", shape, x.data.size, wraps=True))
