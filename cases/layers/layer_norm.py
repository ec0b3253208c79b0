"""Layer and group normalisation, which keep no statistics."""

from typing import Any

from opdiff.declare import Call, Draw, Weights, case, dtypes, edge, invalid, port

from ..functional.normalisation import STANDARDISED
from .moments import MINDSPORE_NAMES, VALUES, eps, features

MINDSPORE = Weights(MINDSPORE_NAMES)


@case(
    "torch.nn.LayerNorm",
    "(normalized_shape, eps=1e-05, elementwise_affine=True, bias=True)(input)",
    policy=STANDARDISED,
    weights=True,
)
def layer_norm(draw: Draw) -> Call:
    menu = {
        "is 3-d": (2, 3, 4),
        "is 2-d": (3, 5),
        "is 1-d": (5,),
        "is 4-d": (2, 3, 2, 5),
        "is square": (3, 3),
        "has a long axis": (2, 131),
        "has an empty batch": edge((0, 3, 4)),
    }
    x = draw.tensor("input", dtype=dtypes.FLOATS, shape=menu, values=VALUES)
    last = x.shape[-1]
    shapes: dict[str, Any] = {"is the last axis": (last,), "is an int": last, "is a list": [last]}
    if x.ndim > 1:
        shapes["is the last two axes"] = x.shape[-2:]
    shapes["does not match"] = invalid((last + 1,))
    return Call(
        normalized_shape=draw.pick("normalized_shape", shapes),
        eps=eps(draw),
        elementwise_affine=draw.flag("elementwise_affine"),
        bias=draw.flag("bias"),
        input=x,
    )


# Its page asks for a sequence, and for the axis at which that begins.
port(
    "torch.nn.LayerNorm",
    "mindspore.nn.LayerNorm",
    weights=MINDSPORE,
    call="""
    shape = [normalized_shape] if isinstance(normalized_shape, int) else normalized_shape
    axis = input.ndim - len(shape)
    layer = $api(shape, axis, axis, $given(epsilon=eps), $rest)
    layer(input)
    """,
)


@case(
    "torch.nn.GroupNorm",
    "(num_groups, num_channels, eps=1e-05, affine=True)(input)",
    policy=STANDARDISED,
    weights=True,
)
def group_norm(draw: Draw) -> Call:
    channels = draw.pick("num_channels", [6, 12])
    groups = {"is 2": 2, "is 1": 1, "is the number of channels": channels}
    shapes = {
        "is 4-d": (2, 3, 5),
        "is 3-d": (3, 5),
        "is 5-d": (2, 2, 3, 2),
        "is 2-d": (5,),
        "has a long axis": (1, 131),
        "has an empty batch": edge((0, 3, 5)),
    }
    return Call(
        num_groups=draw.pick("num_groups", {**groups, "does not divide the channels": invalid(5)}),
        num_channels=channels,
        eps=eps(draw),
        affine=draw.flag("affine"),
        input=features(draw, channels, shapes),
    )


port("torch.nn.GroupNorm", "mindspore.nn.GroupNorm", weights=MINDSPORE)
