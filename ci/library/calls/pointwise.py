"""Elementwise maths, operators and activations."""

from table import timed, untimed

F = "nn.functional"
WRITES = "Torch's call also overwrites its input, which costs a copy for the backward pass too."
WRITES_AFTER = "Torch's call also overwrites its input, and the CPU has no kernel that does."

for name in [
    "abs",
    "cos",
    "exp",
    "expm1",
    "floor",
    "log",
    "log2",
    "round",
    "rsqrt",
    "sigmoid",
    "sign",
    "sin",
    "sqrt",
    "tanh",
]:
    timed(name, "(x)", paddle=f".{name}(x)", mindspore=f".ops.{name}(x)")
timed("isfinite", "(x)", paddle=".isfinite(x)", mindspore=".ops.isfinite(x)", backward=False)
timed("bitwise_not", "(mask)", mindspore="~mask", backward=False)

timed("add", "(x, y)", paddle="x + y")
timed("mul", "(x, y)", paddle="x * y")
timed("multiply", "(x, y)", paddle="x * y", mindspore="x * y")
timed("div", "(x, 0.9)", paddle="x / 0.9", mindspore="x / 0.9")
timed("pow", "(x, 3.0)", paddle="x**3.0", mindspore=".mint.pow(x, 3.0)")
timed("clamp", "(x, min=0.5)", paddle=".clip(x, min=0.5)", mindspore=".mint.clamp(x, min=0.5)")
timed("bitwise_and", "(mask, mask)", paddle="mask & mask", backward=False)
timed("lt", "(x, y)", paddle="x < y", backward=False)
timed("gt", "(x, 0.5)", paddle="x > 0.5", backward=False)
PADDED = {"tokens": "integers(V, B, T, H)"}
timed("ne", "(tokens, 1)", paddle="tokens != 1", backward=False, **PADDED)
untimed("promote_types", "It takes only dtypes.")

# The product stands for an earlier result, since a leaf may not be overwritten.
for name, paddle, mindspore in (
    ("add_", "scale_(1.0, 0.9)", "+"),
    ("mul_", "scale_(0.9)", "*"),
    ("div_", "scale_(1 / 0.9)", "/"),
):
    timed(
        name,
        "(x * y, 0.9)",
        paddle=f"(x * y).{paddle}",
        mindspore=f"(x * y) {mindspore} 0.9",
        why_mindspore=WRITES_AFTER,
    )
timed("clamp_", "(x * y, -2.0, 2.0)", paddle="(x * y).clip_(-2.0, 2.0)")
timed(
    "erfinv_",
    "(x.tanh())",
    mindspore=".ops.erfinv(x.tanh())",
    backward=False,
    why_mindspore="The kernel is wrong near 1, so that is composed. Models call it to initialise.",
)

for name in ("gelu", "glu", "relu", "silu", "softplus"):
    timed(f"{F}.{name}", "(x)", paddle=f".{F}.{name}(x)", mindspore=f".ops.{name}(x)")
timed("softmax", "(x, -1)", paddle=f".{F}.softmax(x, -1)", mindspore=".ops.softmax(x, -1)")
timed(f"{F}.softmax", "(x, -1)", paddle=f".{F}.softmax(x, -1)", mindspore=".ops.softmax(x, -1)")
timed(
    f"{F}.log_softmax",
    "(hidden, -1)",
    paddle=f".{F}.log_softmax(hidden, -1)",
    mindspore=".ops.log_softmax(hidden, -1)",
    why_paddle="The kernel clips at -64, so it is composed, with two more tensors in memory.",
)

for name in ("GLU", "Sigmoid", "Tanh"):
    timed(f"nn.{name}", "()(x)", paddle=f".nn.{name}()(x)", mindspore=f".nn.{name}()(x)")
timed("nn.GELU", "()(x)", paddle=".nn.GELU()(x)", mindspore=".nn.GELU(approximate=False)(x)")
timed("nn.Hardsigmoid", "()(x)", paddle=".nn.Hardsigmoid()(x)", mindspore=".nn.HSigmoid()(x)")
for name, native in {
    "ReLU": "ReLU",
    "ReLU6": "ReLU6",
    "SiLU": "SiLU",
    "Hardswish": "HSwish",
}.items():
    timed(
        f"nn.{name}",
        "(inplace=True)(x * y)",
        paddle=f".nn.{name}()(x * y)",
        mindspore=f".nn.{native}()(x * y)",
        why_paddle=WRITES,
        why_mindspore=WRITES,
    )
