"""The arguments and inputs that convolutions share with their transposed and lazy forms."""

from typing import Any

from opdiff.declare import OMIT, Draw, Tensor, dtypes, edge, fills, helper, invalid

_VALUES = (fills.DISTINCT, fills.NAN_INSIDE)
"""The functional cases try the kernels on more."""

helper('''
def as_pad_mode(padding=None, padding_mode="zeros"):
    """MindSpore's keywords for torch's. Where those are left out, so are these."""
    if padding_mode != "zeros":
        return {"pad_mode": padding_mode, "padding": padding or 0}
    if isinstance(padding, str):
        return {"pad_mode": padding}
    if isinstance(padding, tuple):
        padding = tuple(np.repeat(padding, 2).tolist()) if len(padding) > 1 else padding[0]
    return {} if padding is None else {"pad_mode": "pad", "padding": padding}
''')


def signal(draw: Draw, rank: int, channels: int) -> Tensor:
    lengths = (8, 7, 5)[:rank]
    menu = {
        "is batched": (2, channels, *lengths),
        "has equal odd sides": (1, channels, *(7,) * rank),
        "has no batch axis": (channels, *lengths),
        "has an empty batch": edge((0, channels, *lengths)),
    }
    shape = draw.pick("input.shape", menu, "shape")
    return draw.tensor("input", dtype=dtypes.FLOATS, shape=shape, values=_VALUES)


def window(draw: Draw, rank: int, lazy: bool, more_paddings: dict[str, Any]) -> dict[str, Any]:
    """`padding` and `bias` are given at first, or MindSpore's defaults would hide all else."""
    channels = draw.pick("input.channels" if lazy else "in_channels", [4, 2])
    groups = {"is left out": OMIT, "is 2": 2, "is the number of channels": channels}
    paddings = {"is 1": 1, "is left out": OMIT, "is 0": 0, "is a tuple": (2, 0, 1)[:rank]}
    kernels = {"is 3": 3, "is 2": 2, "is 1": 1, "is a tuple": (4, 3, 2)[:rank]}
    strides = {"is left out": OMIT, "is 2": 2, "is a tuple": (3, 1, 2)[:rank]}
    dilations = {"is left out": OMIT, "is 2": 2, "is a tuple": (2, 1, 2)[:rank]}
    widths = {"doubles the channels": 2 * channels, "keeps the channels": channels}
    return {
        "input": signal(draw, rank, channels),
        "in_channels": OMIT if lazy else channels,
        "out_channels": draw.pick("out_channels", widths),
        "kernel_size": draw.pick("kernel_size", kernels),
        "stride": draw.pick("stride", strides),
        "padding": draw.pick("padding", {**paddings, **more_paddings}),
        "dilation": draw.pick("dilation", dilations),
        "groups": draw.pick("groups", {**groups, "does not divide the channels": invalid(3)}),
        "bias": draw.pick("bias", [True, OMIT, False]),
    }
