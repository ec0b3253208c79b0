"""Average pooling."""

from collections.abc import Callable

import numpy as np

from opdiff.declare import OMIT, Call, Draw, Tensor, case, dtypes, edge, fills, invalid, port

VALUES = (fills.DISTINCT, fills.NEAR_HUNDRED, fills.TINY, fills.INFINITY, fills.NAN_INSIDE)


def average_pool(rank: int) -> Callable[[Draw], Call]:
    def generate(draw: Draw) -> Call:
        lengths = (8, 7, 5)[:rank]
        menu = {
            "is batched": (2, 3, *lengths),
            "has equal odd sides": (1, 2, *(9,) * rank),
            "has equal even sides": (1, 2, *(6,) * rank),
            "has no batch axis": (2, *lengths),
            "has an empty batch": edge((0, 3, *lengths)),
        }
        dtype, shape = (
            draw.dtype("input", (*dtypes.FLOATS, "int64")),
            draw.shape("input", menu, least=4),
        )
        x = draw.tensor("input", dtype=dtype, shape=shape, values=VALUES)
        kernels = {"is 3": 3, "is 2": 2, "is 1": 1, "is a tuple": (3, 2, 4)[:rank]}
        kernels |= {"spans the input": x.shape[-rank:], "exceeds the input": invalid(30)}
        strides = {"is left out": OMIT, "is 1": 1, "is 2": 2, "is a tuple": (2, 3, 1)[:rank]}
        strides |= {"is above the kernel size": 5}
        paddings = {"is left out": OMIT, "is 0": 0, "is 1": 1, "is a tuple": (1, 0, 1)[:rank]}
        paddings |= {"exceeds half the kernel": invalid(6)}
        return Call(
            input=x,
            kernel_size=draw.pick("kernel_size", kernels),
            stride=draw.pick("stride", strides),
            padding=draw.pick("padding", paddings),
            ceil_mode=draw.flag("ceil_mode"),
            count_include_pad=draw.flag("count_include_pad"),
            divisor_override=draw.pick("divisor_override", [OMIT, 5]) if rank > 1 else OMIT,
        )

    return generate


WINDOW = "kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True"
POOL_1D_PAGE = Call(
    input=Tensor(np.arange(1, 8, dtype="float32").reshape(1, 1, 7), "float32"),
    kernel_size=3,
    stride=2,
)
LAYER_PAGE = Call(
    input=Tensor(np.array([[[[1, 0, 1], [0, 1, 1]]]], "float32"), "float32"),
    kernel_size=1,
    stride=1,
)
F = "torch.nn.functional"
case(f"{F}.avg_pool1d", f"(input, {WINDOW})", examples={"from MindSpore's page": POOL_1D_PAGE})(
    average_pool(1)
)
case(f"{F}.avg_pool2d", f"(input, {WINDOW}, divisor_override=None)")(average_pool(2))
case(f"{F}.avg_pool3d", f"(input, {WINDOW}, divisor_override=None)")(average_pool(3))
case(
    "torch.nn.AvgPool2d",
    f"({WINDOW}, divisor_override=None)(input)",
    examples={"from MindSpore's page": LAYER_PAGE},
)(average_pool(2))

for name, divisor in (("avg_pool1d", False), ("avg_pool2d", True), ("avg_pool3d", True)):
    port(
        f"{F}.{name}",
        f"mindspore.ops.{name}",
        fix=f"mindspore.ops.{name}(input, kernel_size, stride or kernel_size, padding, ceil_mode, "
        f"count_include_pad{', divisor_override or 0' * divisor})",
    )
    port(
        f"{F}.{name}",
        f"paddle.nn.functional.{name}",
        fix=f"paddle.nn.functional.{name}(input, kernel_size, stride, padding, "
        "ceil_mode=ceil_mode, exclusive=not count_include_pad"
        f"{', divisor_override=divisor_override' * divisor})",
    )
port(
    "torch.nn.AvgPool2d",
    "mindspore.nn.AvgPool2d",
    fix="mindspore.nn.AvgPool2d(kernel_size, stride or kernel_size, 'pad', padding, ceil_mode, "
    "count_include_pad, divisor_override)(input)",
)
port(
    "torch.nn.AvgPool2d",
    "paddle.nn.AvgPool2D",
    fix="paddle.nn.AvgPool2D(kernel_size, stride, padding, ceil_mode, not count_include_pad, "
    "divisor_override)(input)",
)
