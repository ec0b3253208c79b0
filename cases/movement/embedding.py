"""Copies of a tensor with one slice replaced."""

from opdiff.declare import OMIT, Call, Draw, Shape, Tensor, case, edge, invalid, policy, port

from .arguments import MASKED, PARTNER_SPAN, WITH_AXES, length_along, one_position, resized


def replacement(draw: Draw, x: Tensor, shape: Shape) -> Tensor:
    menu = {"fits the slice": shape, "has one element": invalid((1,) * len(shape))}
    shape = draw.pick("src.shape", menu, "shape")
    return draw.plain("src", draw.partner_dtype("src", x), shape, PARTNER_SPAN)


@case("torch.select_scatter", "(input, src, dim, index)", policy=policy.EXACT)
def select_scatter(draw: Draw) -> Call:
    x = draw.tensor("input", shape=WITH_AXES, values=MASKED, signed=False)
    dim = draw.axis("dim", x.ndim)
    shape = tuple(n for at, n in enumerate(x.shape) if at != dim % x.ndim)
    index = one_position(draw, length_along(x, dim))
    return Call(input=x, src=replacement(draw, x, shape), dim=dim, index=index)


@case(
    "torch.slice_scatter", "(input, src, dim=0, start=None, end=None, step=1)", policy=policy.EXACT
)
def slice_scatter(draw: Draw) -> Call:
    x = draw.tensor("input", shape=WITH_AXES, values=MASKED, signed=False)
    dim = draw.axis("dim", x.ndim, optional=True)
    length = length_along(x, dim)
    starts = {"is 1": 1, "is left out": OMIT, "is 0": 0, "is -2": -2}
    ends = {"is the axis's length": length, "is left out": OMIT, "is -1": -1, "is 0": edge(0)}
    bounds = {
        "start": draw.pick("start", {**starts, "is before the axis": edge(-length - 2)}),
        "end": draw.pick("end", {**ends, "is past the end": length + 2}),
        "step": draw.pick("step", [OMIT, 1, 2, 3, invalid(-1)]),
    }
    taken = range(length)[slice(*(None if b is OMIT else b for b in bounds.values()))]
    src = replacement(draw, x, resized(x.shape, dim, len(taken)))
    return Call(input=x, src=src, dim=dim, **bounds)


port(
    "torch.slice_scatter",
    "paddle*.slice_scatter",
    call="""
    end = input.shape[dim] if end is None else end
    $api(input, src, axes=[dim], starts=[start or 0], ends=[end], strides=[step])
    """,
)
