"""Ports and fixes of the activation layers."""

from opdiff.declare import port

from . import activations  # noqa: F401 (it declares the layers)
from .common import NN

# Its `approximate` is a boolean, which is true unless given.
IS_TANH = '{"none": False, "tanh": True}[approximate]'
port(f"{NN}.GELU", "mindspore.nn.GELU", call=f"$api($given(approximate={IS_TANH}))(input)")

# The gradient needs the input as it was, so each fix works on a copy.
WRITTEN_BACK = "paddle.assign(y, output=input) if inplace else y"

# The kernels take exp(x) - 1, which loses a small x.
BELOW = "x.masked_fill(x > 0, 0)"
EXPONENTIAL = {
    "ELU": f"paddle.where(x > 0, x, alpha * {BELOW}.expm1())",
    "CELU": f"paddle.where(x > 0, x, alpha * ({BELOW} / alpha).expm1())",
    "SELU": f"1.0507009873554805 * paddle.where(x > 0, x, 1.6732632423543772 * {BELOW}.expm1())",
}
for name, text in EXPONENTIAL.items():
    port(f"{NN}.{name}", f"paddle.nn.{name}", fix=f"x = input.clone()\ny = {text}\n{WRITTEN_BACK}")

# The kernel takes log(1 + u), which loses a small u.
SOFTPLUS = "(z.masked_fill(z < 0, 0) + paddle.where(z < 0, z, -z).exp().log1p())"
port(
    f"{NN}.Mish",
    "paddle.nn.Mish",
    fix=f"z = input.clone()\ny = z * {SOFTPLUS}.tanh()\n{WRITTEN_BACK}",
)
