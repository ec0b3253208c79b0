"""Normalisation by the statistics of a batch, a layer, a group or neighbouring channels."""

from typing import Any

from opdiff.declare import (
    MILLION,
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    extra,
    fills,
    invalid,
    policy,
    port,
)

from .common import F, weights

STANDARDISED = policy.Policy(
    "standardised",
    "The result has unit variance, and an element near the mean has the rounding of the others.",
    scale=1.0,
)
# Near 1 and near 1e-3 the variance is below the usual eps, so its size and place show.
VALUES = (
    *(fills.DISTINCT, fills.TIES, fills.NEAR_ONE, fills.NEAR_HUNDRED, fills.SMALL),
    *(fills.TINY, fills.INFINITY, fills.NAN_INSIDE),
)
# The call updates these two tensors in place.
RUNNING_STATISTICS = """
{"output": result, **{name: after[name] for name in after if name.startswith("running_")}}
"""


def features(draw: Draw, channels: int, degenerate: bool = True) -> Tensor:
    """An input whose second axis has this many channels, however far the others are reduced."""
    menu: dict[str, Any] = {
        "is 4-d": (2, 3, 5),
        "is 3-d": (3, 5),
        "is 5-d": (2, 2, 3, 2),
        "has a batch of one": (1, 3, 5),
        "has as many positions as channels": (2, channels),
        "has a long axis": (2, 131),
    }
    if degenerate:
        menu |= {"is 2-d": (5,), "has one position": (3, 1, 1)}
        menu["has an empty batch"] = edge((0, 3, 5))
    dtype = draw.dtype("input", dtypes.FLOATS)
    batch, *others = draw.shape("input", menu, least=2)
    return draw.tensor("input", dtype=dtype, shape=(batch, channels, *others), values=VALUES)


def parameter_dtype(draw: Draw, x: Tensor) -> str:
    """Mixed-precision models keep these parameters in float32."""
    if x.dtype not in ("float16", "bfloat16"):
        return x.dtype
    menu = {"has the input's dtype": x.dtype, "is float32": "float32"}
    return str(draw.pick("each parameter.dtype", menu, "dtype"))


def affine(draw: Draw, dtype: str, shape: Shape, *names: str) -> dict[str, Any]:
    def one(name: str) -> Any:
        wrong = weights(draw, name, dtype, (*shape[:-1], shape[-1] + 1))
        menu = {"is given": weights(draw, name, dtype, shape), "is left out": OMIT}
        return draw.pick(name, {**menu, "has the wrong length": invalid(wrong)})

    return {name: one(name) for name in names or ("weight", "bias")}


def eps(draw: Draw) -> Any:
    return draw.pick("eps", [OMIT, 1e-6, 1e-12, 1e-3, 0.5])


def running(draw: Draw, dtype: str, channels: int, absent: dict[str, Any]) -> dict[str, Any]:
    menu = {"is given": 1.0, "is below eps": 1e-6, **absent}
    factor = draw.pick("running_var", menu)
    if not isinstance(factor, float):
        return {"running_mean": factor, "running_var": factor}
    variance = draw.plain("running_var", "float64", (channels,)).data * factor
    return {
        "running_mean": weights(draw, "running_mean", dtype, (channels,)),
        "running_var": Tensor(dtypes.rounded(variance, dtype), dtype),
    }


def momentum(draw: Draw) -> Any:
    # At 0.5 it does not matter whether the old or the new value is the one that it weighs.
    return draw.pick("momentum", [OMIT, 0.1, 0.5, 1.0, 0.0])


@case(
    f"{F}.batch_norm",
    "(input, running_mean, running_var, weight=None, bias=None, training=False, momentum=0.1, "
    "eps=1e-05)",
    policy=STANDARDISED,
    view=RUNNING_STATISTICS,
)
def batch_norm(draw: Draw) -> Call:
    x = features(draw, 4)
    dtype, training = parameter_dtype(draw, x), draw.flag("training")
    return Call(
        input=x,
        **running(draw, dtype, 4, {"is None": None} if training is True else {}),
        **affine(draw, dtype, (4,)),
        training=training,
        momentum=momentum(draw),
        eps=eps(draw),
    )


@case(
    f"{F}.instance_norm",
    "(input, running_mean=None, running_var=None, weight=None, bias=None, use_input_stats=True, "
    "momentum=0.1, eps=1e-05)",
    policy=STANDARDISED,
    view=RUNNING_STATISTICS,
)
def instance_norm(draw: Draw) -> Call:
    x = features(draw, 4, degenerate=False)
    own = draw.flag("use_input_stats")
    tracks = own is False or draw.pick("running_mean", {"is left out": False, "is given": True})
    return Call(
        input=x,
        **running(draw, x.dtype, 4, {}) if tracks else {},
        **affine(draw, x.dtype, (4,)),
        use_input_stats=own,
        momentum=momentum(draw),
        eps=eps(draw),
    )


@case(
    (f"{F}.group_norm", "torch.group_norm"),
    "(input, num_groups, weight=None, bias=None, eps=1e-05)",
    policy=STANDARDISED,
)
def group_norm(draw: Draw) -> Call:
    x = features(draw, 6)
    menu = {"is 2": 2, "is 3": 3, "is 1": 1, "is the number of channels": 6}
    groups = draw.pick("num_groups", {**menu, "does not divide the channels": invalid(4)})
    parameters = affine(draw, parameter_dtype(draw, x), (6,))
    return Call(input=x, num_groups=groups, **parameters, eps=eps(draw))


def trailing_axes(draw: Draw, *parameters: str) -> Call:
    menu = {
        "is 3-d": (2, 3, 4),
        "is 2-d": (3, 5),
        "is 1-d": (5,),
        "is 4-d": (2, 3, 2, 5),
        "is square": (3, 3),
        "has a size-1 last axis": (3, 1),
        "has a long axis": (2, 131),
        "is a million long on its last axis": extra((1, MILLION)),
        "has an empty batch": edge((0, 3, 4)),
    }
    x = draw.tensor("input", dtype=dtypes.FLOATS, shape=menu, values=(*VALUES, fills.HUGE))
    shapes: dict[str, Any] = {"is the last axis": x.shape[-1:], "is a list": list(x.shape[-1:])}
    if x.ndim > 1:
        shapes |= {"is the last two axes": x.shape[-2:], "is the whole input": x.shape}
    shapes["does not match"] = invalid((x.shape[-1] + 1,))
    shape = draw.pick("normalized_shape", shapes)
    given = affine(draw, parameter_dtype(draw, x), tuple(shape), *parameters)
    return Call(input=x, normalized_shape=shape, **given, eps=eps(draw))


@case(
    (f"{F}.layer_norm", "torch.layer_norm"),
    "(input, normalized_shape, weight=None, bias=None, eps=1e-05)",
    policy=STANDARDISED,
)
def layer_norm(draw: Draw) -> Call:
    return trailing_axes(draw, "weight", "bias")


@case(f"{F}.rms_norm", "(input, normalized_shape, weight=None, eps=None)")
def rms_norm(draw: Draw) -> Call:
    return trailing_axes(draw, "weight")


# It takes the axes from the weight, which it requires.
port(
    f"{F}.rms_norm",
    "mindspore.ops.rms_norm",
    call="""
    gamma = mindspore.ops.ones(tuple(normalized_shape), input.dtype) if weight is None else weight
    $api(input, gamma) if eps is None else $api(input, gamma, eps)
    """,
)


@case(f"{F}.local_response_norm", "(input, size, alpha=0.0001, beta=0.75, k=1.0)")
def local_response_norm(draw: Draw) -> Call:
    sizes = {"is 3": 3, "is 2": 2, "is 4": 4, "is 1": 1, "exceeds the channels": 9}
    x = features(draw, 6, degenerate=False)
    return Call(
        # torch fails on 5-d input that is not contiguous, though that input is valid.
        input=Tensor(x.data, x.dtype, x.transposed and x.ndim < 5),
        size=draw.pick("size", {**sizes, "is 0": invalid(0)}),
        alpha=draw.pick("alpha", [OMIT, 0.5, 0.0]),
        beta=draw.pick("beta", [OMIT, 0.5, 2.0]),
        k=draw.pick("k", [OMIT, 2.0, edge(0.0)]),
    )
