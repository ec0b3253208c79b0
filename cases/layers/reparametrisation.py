"""Weight and spectral normalisation of another layer."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Tensor, Use, Weights, case, dtypes, fills, port, symbol

UTILS = "torch.nn.utils"


def wrapped(torch_name: str, paddle_name: str, sizes: str, fan_in: int) -> Any:
    """Paddle's layer starts as torch's does, or its initialisation would be blamed on the hook."""
    uniform = f"paddle.nn.initializer.Uniform(-{fan_in**-0.5:.4f}, {fan_in**-0.5:.4f})"
    return symbol(
        f"a {torch_name} layer",
        torch=f"torch.nn.{torch_name}({sizes})",
        paddle=f"paddle.nn.{paddle_name}({sizes}, weight_attr={uniform}, bias_attr={uniform})",
    )


CONV = wrapped("Conv1d", "Conv1D", "4, 6, 3", 12)
TRANSPOSED = wrapped("ConvTranspose1d", "Conv1DTranspose", "4, 6, 3", 18)
# Square, so that torch's tensors can be loaded whichever axis Paddle takes.
LINEAR = wrapped("Linear", "Linear", "5, 5", 5)


def held(lib: str, built: str) -> str:
    """The key tells the weights of a Linear layer, which Paddle transposes, from the others."""
    container = {"torch": "torch.nn.ModuleDict", "paddle": "paddle.nn.LayerDict"}[lib]
    return f"""
kind = "linear" if isinstance(module, {lib}.nn.Linear) else "conv"
layer = {container}({{kind: {built}}})
layer[kind](input)
"""


# What a hook computes is a plain attribute in torch, and a buffer in Paddle.
COMPUTED = (r"\w+\.(weight|bias)",)
WEIGHT_NORM = Weights(
    {
        r"linear\.(weight_v|weight)": r"linear.\1.T",
        r"linear\.parametrizations\.weight\.original1": "linear.weight_v.T",
        r"(\w+)\.parametrizations\.(\w+)\.original0": r"\1.\2_g",
        r"(\w+)\.parametrizations\.(\w+)\.original1": r"\1.\2_v",
    },
    spare=COMPUTED,
)
SPECTRAL_NORM = Weights(
    {
        r"linear\.(weight_orig|parametrizations\.weight\.original)": "linear.weight_orig.T",
        r"conv\.parametrizations\.weight\.original": "conv.weight_orig",
        r"(\w+)\.parametrizations\.weight\.0\._(\w)": r"\1.weight_\2",
    },
    spare=COMPUTED,
)


def module(draw: Draw) -> Any:
    menu = {"is a convolution": CONV, "is a transposed convolution": TRANSPOSED}
    return draw.pick("module", {**menu, "is a square Linear layer": LINEAR})


def signal(draw: Draw) -> Tensor:
    return draw.tensor("input", dtype=dtypes.FLOATS, shape=(2, 4, 5), values=(fills.DISTINCT,))


@case(
    (f"{UTILS}.weight_norm", f"{UTILS}.parametrizations.weight_norm"),
    "(module, name='weight', dim=0)(input)",
    script=held("torch", "$api(module, $given(name, dim))"),
    weights=True,
)
def weight_norm(draw: Draw) -> Call:
    inner, name = module(draw), draw.pick("name", [OMIT, "weight", "bias"])
    axes = [] if name == "bias" else [1] if inner is LINEAR else [1, 2]
    dim = draw.pick("dim", [OMIT, 0, None, -1, *axes])
    return Call(module=inner, name=name, dim=dim, input=signal(draw))


port(
    (f"{UTILS}.weight_norm", f"{UTILS}.parametrizations.weight_norm"),
    "paddle.nn.utils.weight_norm",
    call=held("paddle", "$api(module, $given(name, dim))"),
    weights=WEIGHT_NORM,
)

# The weights are loaded before the removal, which must fold them into one.
REMOVAL = """
layer = $lib.nn.utils.weight_norm(module, $given(name, dim))
plain = $api(layer, $given(name))
{"output": plain(input), "weight": plain.weight.detach(), "bias": plain.bias.detach()}
"""


@case(
    f"{UTILS}.remove_weight_norm",
    "(module, name='weight', dim=0)(input)",
    script=REMOVAL,
    weights=True,
)
def remove_weight_norm(draw: Draw) -> Call:
    menu = {"is a convolution": CONV, "is a transposed convolution": TRANSPOSED}
    inner, name = draw.pick("module", menu), draw.pick("name", [OMIT, "weight", "bias"])
    dim = draw.pick("dim", [OMIT, None, *([] if name == "bias" else [1, 2])])
    return Call(module=inner, name=name, dim=dim, input=signal(draw))


@case(
    (f"{UTILS}.spectral_norm", f"{UTILS}.parametrizations.spectral_norm"),
    "(module, name='weight', n_power_iterations=1, eps=1e-12, dim=None)(input)",
    script=held("torch", "$api(module, $rest)"),
    weights=True,
    uses=Use,
)
def spectral_norm(draw: Draw) -> Call:
    return Call(
        module=module(draw),
        name=draw.pick("name", [OMIT, "weight"]),
        n_power_iterations=draw.pick("n_power_iterations", [OMIT, 3]),
        eps=draw.pick("eps", [OMIT, 1e-4, 10.0]),
        dim=draw.pick("dim", [OMIT, 0, 1]),
        input=signal(draw),
    )


port(
    f"{UTILS}.spectral_norm",
    "paddle.nn.utils.spectral_norm",
    call=held("paddle", "$api(module, $rest)"),
    weights=SPECTRAL_NORM,
)
port(
    f"{UTILS}.parametrizations.spectral_norm",
    "paddle.nn.utils.spectral_norm",
    call=held("paddle", "$api(module, $rest)"),
    weights=SPECTRAL_NORM,
)
