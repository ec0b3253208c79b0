"""Gradient clipping, and parameters as one vector."""

from collections.abc import Collection
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    case,
    dtypes,
    edge,
    fills,
    helper,
    invalid,
    policy,
    port,
    recipe,
)

from .trajectories import NO_GRADIENT

_UTILS = "torch.nn.utils"
_FILLS = (fills.DISTINCT, fills.ZEROS, fills.SMALL, fills.INFINITY, fills.NAN_INSIDE)
_LAYERS: dict[str, Any] = {
    "are a matrix and a vector": [(3, 4), (3,)],
    "are one matrix": [(3, 4)],
    "include a convolution's kernel": [(2, 3, 2, 2), (2,), (4, 2)],
    "include a 0-d tensor": [(3, 4), ()],
}


def _tensors(
    draw: Draw, name: str, among: tuple[str, ...], values: Collection[str]
) -> list[Tensor]:
    dtype = draw.dtype(name, among)
    shapes: list[Shape] = draw.pick(f"{name}.shapes", _LAYERS, "shape")
    first = Tensor(draw.array(name, dtype, shapes[0], values), dtype)
    return [first, *(draw.plain(f"{name}{at}", dtype, s) for at, s in enumerate(shapes[1:]))]


def _gradients(draw: Draw) -> list[Tensor]:
    return _tensors(draw, "gradients", ("float32", "float64"), _FILLS)


helper("""
def torch_holding(gradients):
    parameters = [torch.ones_like(gradient, requires_grad=True) for gradient in gradients]
    for parameter, gradient in zip(parameters, gradients):
        parameter.grad = gradient.clone()
    return parameters
""")
helper("""
def paddle_holding(gradients):
    parameters = [paddle.ones_like(gradient) for gradient in gradients]
    for parameter, gradient in zip(parameters, gradients):
        parameter.stop_gradient = False
        (parameter * gradient).sum().backward()
    return parameters
""")


@case(
    f"{_UTILS}.clip_grad_norm_",
    "(gradients, max_norm, norm_type=2.0, error_if_nonfinite=False, wants_norm=False)",
    script="""
    parameters = $lib_holding(gradients)
    norm = $api(parameters, max_norm, $rest)
    norm if wants_norm else [p.grad for p in parameters]
    """,
    no_gradient=NO_GRADIENT,
)
def clip_grad_norm(draw: Draw) -> Call:
    return Call(
        gradients=_gradients(draw),
        max_norm=draw.pick("max_norm", [1.5, 1, 100.0, 1e-4]),
        norm_type=draw.pick("norm_type", [OMIT, 1.0, 2, float("inf"), 3.0]),
        error_if_nonfinite=draw.flag("error_if_nonfinite"),
        wants_norm=draw.pick("the returned norm", {"is ignored": OMIT, "is used": True}),
    )


port(
    f"{_UTILS}.clip_grad_norm_",
    "mindspore.ops.clip_by_norm",
    call="$api(gradients, max_norm, $given(norm_type, error_if_nonfinite))",
)

_CLIPPED = "parameters = {lib}_holding(gradients)\n{call}\n[p.grad for p in parameters]"


@case(
    f"{_UTILS}.clip_grad_value_",
    "(gradients, clip_value)",
    script=_CLIPPED.format(lib="$lib", call="$api(parameters, clip_value)"),
    no_gradient=NO_GRADIENT,
)
def clip_grad_value(draw: Draw) -> Call:
    bounds = [1.3, 1, 100.0, 1e-3, edge(0.0)]
    return Call(gradients=_gradients(draw), clip_value=draw.pick("clip_value", bounds))


port(
    f"{_UTILS}.clip_grad_value_",
    "mindspore.ops.clip_by_value",
    call="$api(gradients, -clip_value, clip_value)",
)
recipe(
    f"{_UTILS}.clip_grad_value_",
    "paddle",
    _CLIPPED.format(
        lib="paddle",
        call="for p in parameters:\n    p.grad.detach().clip_(-clip_value, clip_value)",
    ),
)


@case(f"{_UTILS}.parameters_to_vector", "(parameters)", policy=policy.EXACT, forms=False)
def parameters_to_vector(draw: Draw) -> Call:
    first = draw.tensor("parameters", dtype=dtypes.ALL, values=(*fills.MOVED, fills.ZEROS))
    shapes = draw.pick("the others", {"are two": [(2, 3), (4,)], "are none": []}, "shape")
    others = [draw.plain(f"other{at}", first.dtype, shape) for at, shape in enumerate(shapes)]
    return Call(parameters=[first, *others])


@case(
    f"{_UTILS}.vector_to_parameters",
    "(vec, parameters)",
    script="$api(vec, parameters)\nparameters",
    policy=policy.EXACT,
    no_gradient="It overwrites the parameters' data, which no gradient passes through.",
)
def vector_to_parameters(draw: Draw) -> Call:
    parameters = _tensors(draw, "parameters", dtypes.FLOATS, (fills.DISTINCT,))
    lengths = {"fits": 0, "is too long": edge(2), "is too short": invalid(-1)}
    length = sum(p.data.size for p in parameters) + draw.pick("vec.length", lengths, "shape")
    vec = draw.moved("vec", dtype=parameters[0].dtype, shape=(length,))
    return Call(vec=vec, parameters=parameters)
