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


def padded_first(rank: int, lib: str, method: str) -> str:
    """A subclass that pads as torch does, so that the convolution itself need not."""
    pad = {"paddle": "paddle.nn.functional.pad", "mindspore": "mindspore.ops.pad"}[lib]
    return f"""
if padding == "same":
    totals = np.multiply(dilation, np.subtract(kernel_size, 1))
else:
    totals = np.multiply(2, 0 if padding == "valid" else padding)

class Conv($api):
    sides = [int(n) for t in np.broadcast_to(totals, {rank})[::-1] for n in (t // 2, t - t // 2)]
    mode = "constant" if padding_mode == "zeros" else padding_mode

    def {method}(self, x):
        return super().{method}({pad}(x, self.sides, self.mode))
"""


def paddle_fix(rank: int) -> str:
    return f"""{padded_first(rank, "paddle", "forward")}
bound = (in_channels // groups * np.broadcast_to(kernel_size, {rank}).prod()) ** -0.5
uniform = paddle.nn.initializer.Uniform(-bound, bound)
layer = Conv(
    in_channels, out_channels, kernel_size, stride, 0, dilation, groups,
    weight_attr=uniform, bias_attr=bias and uniform,
)
layer(input)
"""


def mindspore_fix(rank: int) -> str:
    return f"""{padded_first(rank, "mindspore", "construct")}
layer = Conv(in_channels, out_channels, kernel_size, stride, "valid", 0, dilation, groups, bias)
layer(input)
"""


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
    port(api, (f"paddle.nn.Conv{n}D", f"paddle.nn.Conv{n}d"), fix=paddle_fix(n))
    port(api, f"paddle.nn.Conv{n}D", renames={"bias": "bias_attr"}, before="3.3")
    port(api, f"mindspore.nn.Conv{n}d", call=MINDSPORE_CALL, fix=mindspore_fix(n))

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
        fix=channels + paddle_fix(n),
    )
