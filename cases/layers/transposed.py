"""Transposed convolution layers."""

from collections.abc import Callable
from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, invalid, port

from ..functional.common import per_axis
from .windows import window

PARAMETERS = (
    "out_channels, kernel_size, stride=1, padding=0, output_padding=0, groups=1, bias=True, "
    "dilation=1)(input, output_size)"
)
CONSTANTS = {"padding_mode": "torch takes only 'zeros'."}


def ends(draw: Draw, rank: int, arguments: dict[str, Any]) -> dict[str, Any]:
    """The two ways to choose among the output sizes that a stride leaves open."""
    defaults = {"stride": 1, "padding": 0, "dilation": 1, "kernel_size": 1}
    strides, *others = (per_axis(arguments[name], rank, usual) for name, usual in defaults.items())
    menu: dict[str, Any] = {"is left out": OMIT, "is 0": 0}
    if min(map(max, strides, others[1])) > 1:
        menu["is 1"] = 1
    if max(strides) > 1:
        menu["is one below each stride"] = tuple(step - 1 for step in strides)
    extra = draw.pick("output_padding", {**menu, "exceeds the stride": invalid(7)})
    lengths = arguments["input"].shape[-rank:]
    largest = [
        n * step - 2 * pad + gap * (k - 1)
        for n, step, pad, gap, k in zip(lengths, strides, *others, strict=True)
    ]
    sizes = {"is left out": OMIT, "is the largest that fits": largest}
    return {"output_padding": extra, "output_size": draw.pick("output_size", sizes)}


def transposed(rank: int, lazy: bool = False) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        arguments = window(draw, rank, lazy, {})
        return Call(**arguments, **ends(draw, rank, arguments))

    return generate


def paddle_fix(rank: int) -> str:
    return f"""
bound = (out_channels // groups * np.broadcast_to(kernel_size, {rank}).prod()) ** -0.5
uniform = paddle.nn.initializer.Uniform(-bound, bound)
layer = $api(
    in_channels, out_channels, kernel_size, stride, padding, output_padding,
    groups=groups, dilation=dilation, weight_attr=uniform, bias_attr=bias and uniform,
)
layer(input, output_size)
"""


MINDSPORE_CALL = """
layer = $api(
    in_channels, out_channels, kernel_size,
    **as_pad_mode($given(padding)),
    $given(stride, output_padding, dilation, group=groups, has_bias=bias)
)
layer(input, $given(output_size))
"""

for n in (1, 2, 3):
    api, lazy_api = f"torch.nn.ConvTranspose{n}d", f"torch.nn.LazyConvTranspose{n}d"
    case(api, f"(in_channels, {PARAMETERS}", weights=True, constants=CONSTANTS)(transposed(n))
    port(api, f"mindspore.nn.Conv{n}dTranspose", call=MINDSPORE_CALL)

    case(lazy_api, f"({PARAMETERS}", weights=True, constants=CONSTANTS)(transposed(n, lazy=True))
    channels = f"in_channels = input.shape[{-n - 1}]"
    port(
        lazy_api,
        f"paddle.nn.Conv{n}DTranspose",
        call=f"""
        {channels}
        layer = $api(in_channels, out_channels, kernel_size, $given(bias_attr=bias), $rest)
        layer(input, $given(output_size))
        """,
        fix=channels + paddle_fix(n),
    )
