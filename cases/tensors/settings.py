"""Global settings, judged by their effect. Each script restores what it changes."""

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    DType,
    case,
    dtypes,
    exclude,
    invalid,
    policy,
    port,
    symbol,
)


def default_dtype(draw: Draw) -> Call:
    wrong = {"is int64": invalid(DType("int64"))}
    return Call(d=draw.pick("d", {f"is {name}": DType(name) for name in dtypes.FLOATS} | wrong))


UNDER_DEFAULT_DTYPE = """
previous = $lib.get_default_dtype()
{}
try:
    result = {}
finally:
    $lib.set_default_dtype(previous)
result
"""
# The setting shows in what is created while it holds.
CREATED = "$lib.ones([2]), $lib.full([2], 0.5), $lib.eye(2), $lib.ones([2], dtype=$lib.int64) / 2"
case("torch.set_default_dtype", "(d)", script=UNDER_DEFAULT_DTYPE.format("$api(d)", CREATED))(
    default_dtype
)
case(
    "torch.get_default_dtype",
    "(d)",
    script=UNDER_DEFAULT_DTYPE.format("$lib.set_default_dtype(d)", "$api()"),
)(default_dtype)

TENSOR_TYPES = [
    symbol(f"{kind}Tensor", torch=f"torch.{kind}Tensor", paddle=f"paddle.{dtype}")
    for kind, dtype in {"Double": "float64", "Float": "float32", "Half": "float16"}.items()
]


@case(
    "torch.set_default_tensor_type",
    "(t)",
    script=UNDER_DEFAULT_DTYPE.format("$api(t)", "$lib.ones([2]), $lib.tensor([0.5])"),
)
def default_tensor_type(draw: Draw) -> Call:
    return Call(t=draw.pick("t", TENSOR_TYPES))


# The text around the numbers is each framework's own, so only the numbers shown are compared.
PRINTED = r"""
import re
$api($given(precision, threshold, edgeitems, sci_mode))
try:
    text = str(input)
finally:
    $api({})
np.array([float(number) for number in re.findall(r"-?\d+\.\d*(?:e[-+]\d+)?", text)])
"""


@case(
    "torch.set_printoptions",
    "(input, precision, threshold=None, edgeitems=None, sci_mode=None)",
    policy=policy.EXACT,
    script=PRINTED.format('profile="default"'),
)
def print_options(draw: Draw) -> Call:
    shape = draw.pick("input.shape", {"is 2-d": (3, 8), "is 1-d": (9,)}, "shape")
    return Call(
        input=draw.plain("input", "float32", shape),
        precision=draw.pick("precision", [2, 1, 5]),
        threshold=draw.pick("threshold", [OMIT, 5, 9]),
        edgeitems=draw.pick("edgeitems", [OMIT, 1, 2]),
        sci_mode=draw.flag("sci_mode"),
    )


port(
    "torch.set_printoptions",
    "paddle.set_printoptions",
    call=PRINTED.format("precision=8, threshold=1000, edgeitems=3, sci_mode=False"),
)

# Whether autocast can be turned on depends on the device, so only its resting state is compared.
case("torch.is_autocast_enabled", "(device_type=None, /)")(
    lambda draw: Call(device_type=draw.pick("device_type", [OMIT, "cpu", "cuda"]))
)
case("torch.get_autocast_gpu_dtype", "()")(lambda draw: Call())

exclude(
    (
        "torch.get_num_threads",
        "torch.set_num_threads",
        "torch.get_num_interop_threads",
        "torch.set_num_interop_threads",
    ),
    "The number of threads is the machine's state, and changes no result.",
)
