"""Convolution layers."""

from collections.abc import Callable

from opdiff.declare import OMIT, Call, Draw, case, invalid, port

from .windows import window

PARAMETERS = (
    "out_channels, kernel_size, stride=1, padding=0, dilation=1, groups=1, bias=True, "
    "padding_mode='zeros')(input)"
)


def convolution(rank: int, lazy: bool = False) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        arguments = window(draw, rank, lazy, {"is 'same'": "same", "is 'valid'": "valid"})
        mode = draw.pick("padding_mode", [OMIT, "zeros", "reflect", "replicate", "circular"])
        if arguments["kernel_size"] == 3 and arguments["padding"] != "same":
            reaches = {"fits the input": arguments["dilation"], "exceeds the input": invalid(6)}
            arguments["dilation"] = draw.pick("the dilated kernel", reaches)
        return Call(**arguments, padding_mode=mode)

    return generate


MINDSPORE_CALL = """
layer = $api(
    in_channels, out_channels, kernel_size,
    **as_pad_mode($given(padding, padding_mode)),
    $given(stride, dilation, group=groups, has_bias=bias)
)
layer(input)
"""

for n in (1, 2, 3):
    api, lazy_api = f"torch.nn.Conv{n}d", f"torch.nn.LazyConv{n}d"
    case(api, f"(in_channels, {PARAMETERS}", weights=True)(convolution(n))
    port(api, f"paddle.nn.Conv{n}D", renames={"bias": "bias_attr"}, before="3.3")
    port(api, f"mindspore.nn.Conv{n}d", call=MINDSPORE_CALL)

    case(lazy_api, f"({PARAMETERS}", weights=True)(convolution(n, lazy=True))
    channels = f"in_channels = input.shape[{-n - 1}]"
    port(
        lazy_api,
        f"paddle.nn.Conv{n}D",
        call=f"""
        {channels}
        layer = $api(in_channels, out_channels, kernel_size, $given(bias_attr=bias), $rest)
        layer(input)
        """,
    )
