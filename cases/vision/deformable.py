"""Deformable convolution."""

from typing import Any

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, dtypes, fills, policy, port

from ..functional.common import per_axis, weights

OPS = "torchvision.ops"
CHANNELS, FILTERS = 4, 6


def sliding(draw: Draw, kernel: Any) -> dict[str, Any]:
    """The input, how the kernel slides over it, and where each of its taps reads."""
    fill = (fills.DISTINCT, fills.NAN_INSIDE)
    x = draw.tensor("input", dtype=dtypes.FLOATS[:2], shape=(2, CHANNELS, 6, 7), values=fill)
    steps = {
        "stride": draw.pick("stride", [OMIT, 2, (1, 2)]),
        "padding": draw.pick("padding", [OMIT, 1, (2, 0)]),
        "dilation": draw.pick("dilation", [OMIT, 2, (2, 1)]),
    }
    taps = per_axis(kernel, 2, None)
    per_step = (per_axis(steps[name], 2, int(name != "padding")) for name in steps)
    places = [
        (length + 2 * padding - dilation * (size - 1) - 1) // stride + 1
        for length, size, stride, padding, dilation in zip(
            x.shape[2:], taps, *per_step, strict=True
        )
    ]
    fields = draw.pick("offset.groups", {"has one group": 1, "has two groups": 2}, "shape")
    count = fields * taps[0] * taps[1]
    moves = draw.plain("offset", x.dtype, (2, 2 * count, *places), (-1.4, 1.7)).data
    offsets = {
        "is fractional": moves,
        "is zero": np.zeros_like(moves),
        "is whole": np.round(moves),
        "points far outside": moves * 6,
    }
    mask = draw.plain("mask", x.dtype, (2, count, *places), (0.1, 1.0))
    return {
        "input": x,
        "offset": Tensor(draw.pick("offset", offsets, "data"), x.dtype),
        "mask": draw.pick("mask", {"is left out": OMIT, "is given": mask}),
        **steps,
    }


@case(
    f"{OPS}.deform_conv2d",
    "(input, offset, weight, bias=None, stride=(1, 1), padding=(0, 0), dilation=(1, 1), mask=None)",
    policy=policy.ACCUMULATED,
)
def deform_conv2d(draw: Draw) -> Call:
    kernel = draw.pick("weight.shape", {"is 2 by 3": (2, 3), "is 3 by 3": (3, 3)}, "shape")
    groups = draw.pick("weight.groups", {"has one group": 1, "has two groups": 2}, "shape")
    arguments = sliding(draw, kernel)
    dtype = arguments["input"].dtype
    bias = weights(draw, "bias", dtype, (FILTERS,))
    return Call(
        **arguments,
        weight=weights(draw, "weight", dtype, (FILTERS, CHANNELS // groups, *kernel)),
        bias=draw.pick("bias", {"is left out": OMIT, "is given": bias}),
    )


port(
    f"{OPS}.deform_conv2d",
    "paddle.vision.ops.deform_conv2d",
    fix="""
    # torch reads both numbers of groups from the shapes.
    fields = offset.shape[1] // (2 * weight.shape[2] * weight.shape[3])
    groups = input.shape[1] // weight.shape[1]
    options = stride, padding, dilation, fields, groups
    paddle.vision.ops.deform_conv2d(input, offset, weight, bias, *options, mask)
    """,
)
port(
    f"{OPS}.deform_conv2d",
    "mindspore.ops.deformable_conv2d",
    call="""
    # torch interleaves y and x. MindSpore documents all x, then all y, then the mask.
    dy, dx = offset[:, 0::2], offset[:, 1::2]
    offsets = mindspore.ops.cat([dx, dy, mindspore.ops.ones_like(dx) if mask is None else mask], 1)
    pairs = [(n, n) if isinstance(n, int) else n for n in (stride, padding, dilation)]
    steps, (top, left), gaps = pairs
    kernel, sides = weight.shape[2:], (top, top, left, left)
    groups = input.shape[1] // weight.shape[1], dx.shape[1] // math.prod(kernel)
    $api(input, weight, offsets, kernel, (1, 1, *steps), sides, bias, (1, 1, *gaps), *groups)
    """,
)


@case(
    f"{OPS}.DeformConv2d",
    "(in_channels, out_channels, kernel_size, stride=1, padding=0, dilation=1, groups=1, bias=True)"
    "(input, offset, mask)",
    policy=policy.ACCUMULATED,
    weights=True,
    constants={"in_channels": "It is the input's, and `groups` varies what a filter sees."},
)
def deform_conv2d_layer(draw: Draw) -> Call:
    kernel = draw.pick("kernel_size", [(2, 3), 3])
    return Call(
        **sliding(draw, kernel),
        in_channels=CHANNELS,
        out_channels=draw.pick("out_channels", [FILTERS, CHANNELS]),
        kernel_size=kernel,
        groups=draw.pick("groups", [OMIT, 2]),
        bias=draw.flag("bias"),
    )


port(
    f"{OPS}.DeformConv2d",
    "paddle.vision.ops.DeformConv2D",
    fix="""
    taps = kernel_size**2 if isinstance(kernel_size, int) else math.prod(kernel_size)
    bound = (in_channels // groups * taps) ** -0.5
    uniform = paddle.nn.initializer.Uniform(-bound, bound)
    layer = paddle.vision.ops.DeformConv2D(
        in_channels, out_channels, kernel_size, stride, padding, dilation,
        offset.shape[1] // (2 * taps), groups, uniform, bias and uniform,
    )
    layer(input, offset, mask)
    """,
)
