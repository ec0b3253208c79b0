"""Ports and fixes of the activation layers."""

from opdiff.declare import port

from ..pointwise.unary import widened
from . import activations  # noqa: F401 (it declares the layers)
from .common import NN, WRITTEN_BACK

MS, MINT = "mindspore.nn", "mindspore.mint.nn"


def in_double(formula: str) -> str:
    """A MindSpore fix for a layer that takes `inplace`."""
    return f"{widened(f'y = ({formula})', copied=True)}\n{WRITTEN_BACK['mindspore']}"


def in_paddle(formula: str) -> str:
    """A Paddle fix for a layer that takes `inplace`. The gradient needs `x` as it was."""
    return f"x = input.clone()\ny = {formula}\n{WRITTEN_BACK['paddle']}"


# Its `approximate` is a boolean, which is true unless given.
IS_TANH = '{"none": False, "tanh": True}[approximate]'
port(
    f"{NN}.GELU",
    f"{MS}.GELU",
    call=f"$api($given(approximate={IS_TANH}))(input)",
    fix=widened(f"$api({IS_TANH})(x)"),
)
port(f"{NN}.LeakyReLU", f"{MS}.LeakyReLU", fix=in_double("$api(negative_slope)(x)"))
# It draws slopes in eval mode too.
port(
    f"{NN}.RReLU",
    f"{MS}.RReLU",
    fix=f"""\
layer = $api(lower, upper).set_train()
y = layer(input) if layer.training else mindspore.ops.leaky_relu(input, (lower + upper) / 2)
{WRITTEN_BACK["mindspore"]}""",
)

# MindSpore's kernels for the narrower dtypes lose digits.
port(f"{NN}.Tanh", (f"{MS}.Tanh", f"{MINT}.Tanh"), fix=widened("$api()(x)"))
port(f"{NN}.Tanhshrink", f"{MS}.Tanhshrink", fix=widened("$api()(x)"))
port(f"{NN}.Sigmoid", f"{MS}.Sigmoid", fix=widened("$api()(x)"))
port(f"{NN}.SiLU", (f"{MS}.SiLU", f"{MINT}.SiLU"), fix=in_double("x * mindspore.ops.sigmoid(x)"))

# The kernels take exp(x) - 1, which loses a small x. MindSpore's SeLU has a wrong gradient.
EXPONENTIAL = {
    "ELU": "{lib}.where(x > 0, x, alpha * {below}.expm1())",
    "CELU": "{lib}.where(x > 0, x, alpha * ({below} / alpha).expm1())",
    "SELU": "1.0507009873554805 * {lib}.where(x > 0, x, 1.6732632423543772 * {below}.expm1())",
}
for name, text in EXPONENTIAL.items():
    fix = in_paddle(text.format(lib="paddle", below="x.masked_fill(x > 0, 0)"))
    port(f"{NN}.{name}", f"paddle.nn.{name}", fix=fix)
for name, target in (("ELU", "ELU"), ("SELU", "SeLU")):
    below = "mindspore.ops.where(x > 0, mindspore.ops.zeros_like(x), x)"
    fix = in_double(EXPONENTIAL[name].format(lib="mindspore.ops", below=below))
    port(f"{NN}.{name}", f"{MS}.{target}", fix=fix)

# Its own gradient is NaN where exp(-x) overflows.
port(
    f"{NN}.SiLU",
    ("paddle.nn.SiLU", "paddle.nn.Silu"),
    fix=in_paddle("x * paddle.nn.functional.sigmoid(x)"),
)
port(f"{NN}.Hardshrink", "paddle.nn.Hardshrink", fix="input.masked_fill(input.abs() <= lambd, 0)")
port(f"{NN}.Softsign", "paddle.nn.Softsign", fix="input / (1 + input.abs()).astype(input.dtype)")

# The kernels take log(1 + u), which loses a small u. So does MindSpore's log1p.
SOFTPLUS = "(z.masked_fill(z < 0, 0) + paddle.where(z < 0, z, -z).exp().log1p())"
port(
    f"{NN}.Softplus",
    "paddle.nn.Softplus",
    fix=f"z = input * beta\npaddle.where(z > threshold, input, {SOFTPLUS} / beta)",
)
port(f"{NN}.LogSigmoid", "paddle.nn.LogSigmoid", fix=f"z = -input\n-{SOFTPLUS}")
port(
    f"{NN}.Mish",
    "paddle.nn.Mish",
    fix=f"z = input.clone()\ny = z * {SOFTPLUS}.tanh()\n{WRITTEN_BACK['paddle']}",
)
port(
    f"{NN}.LogSigmoid",
    f"{MS}.LogSigmoid",
    fix="""
    x = input.astype(mindspore.float64)
    u = mindspore.ops.where(x < 0, x, -x).exp()
    y = mindspore.ops.where(x < 0, x, mindspore.ops.zeros_like(x)) - 2 * (u / (2 + u)).atanh()
    y.astype(input.dtype)
    """,
)
