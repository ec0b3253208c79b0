"""Layers that only move elements, and the helpers that expand a layer's sizes."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, edge, invalid, policy, port, recipe

from ..functional import padding  # noqa: F401 (it declares the shuffles)
from ..functional.convolution import BLOCKS
from ..movement.arguments import WITH_AXES, length_along, written
from ..movement.reshaping import flatten
from .common import NN, wraps

wraps("PixelShuffle", "pixel_shuffle", "(upscale_factor)(input)", policy=policy.EXACT)
wraps("PixelUnshuffle", "pixel_unshuffle", "(downscale_factor)(input)", policy=policy.EXACT)
wraps("ChannelShuffle", "channel_shuffle", "(groups)(input)", policy=policy.EXACT)
wraps("Unfold", "unfold", f"({BLOCKS})(input)", policy=policy.EXACT)
wraps("Fold", "fold", f"(output_size, {BLOCKS})(input)")

# Its page asks for each size as [1, rows, columns, 1], and calls no padding "valid".
port(
    f"{NN}.Unfold",
    "mindspore.nn.Unfold",
    call="""
    sizes = [[1, *np.broadcast_to(n, 2).tolist(), 1] for n in (kernel_size, stride, dilation)]
    $api(*sizes, $given(padding=padding or "valid"))(input)
    """,
)

case(f"{NN}.Flatten", "(start_dim=1, end_dim=-1)(input)", policy=policy.EXACT)(flatten)
# The table pairs the layer with a function.
port(f"{NN}.Flatten", "mindspore.mint.flatten", call="$api(input, $given(start_dim, end_dim))")


@case(f"{NN}.Unflatten", "(dim, unflattened_size)(input)", policy=policy.EXACT)
def unflatten(draw: Draw) -> Call:
    x = draw.moved("input", shape={"has axes of 6 and 10": (6, 10), **WITH_AXES})
    dim = draw.axis("dim", x.ndim, first=1)
    length = length_along(x, dim)
    factor = next((n for n in range(2, length) if length % n == 0), 1)
    menu = {
        "has 2 sizes": (factor, length // factor),
        "has 3 sizes": (length // factor, 1, factor),
        "has 1 size": (length,),
        "has -1": (-1, factor),
        "has another product": invalid((2, length + 1)),
    }
    size = written(draw, "unflattened_size", draw.pick("unflattened_size", menu))
    return Call(input=x, dim=dim, unflattened_size=size)


@case(f"{NN}.Identity", "(unused=None, /)(input)", policy=policy.EXACT)
def identity(draw: Draw) -> Call:
    """It stands in for other layers, so it takes their arguments and ignores them."""
    return Call(input=draw.moved("input"), unused=draw.pick("unused", [OMIT, 64]))


def size(draw: Draw) -> Any:
    return draw.pick("x", [3, (2, 5), [4, 1], (7,), (1, 2, 3), 0.5, None, edge(())])


UTILS = f"{NN}.modules.utils"
REPEATED = "tuple(x) if isinstance(x, collections.abc.Iterable) else (x,) * {}"
case(f"{UTILS}._pair", "(x)")(lambda draw: Call(x=size(draw)))
case(f"{UTILS}._ntuple", "(n)(x)")(lambda draw: Call(n=draw.pick("n", [3, 1, 2]), x=size(draw)))
recipe(f"{UTILS}._pair", "paddle", REPEATED.format(2))
recipe(f"{UTILS}._ntuple", "paddle", REPEATED.format("n"))
