"""`torch.autograd`: gradients, Jacobians and Hessians of small polynomials."""

from functools import partial
from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Shape,
    Tensor,
    alone,
    case,
    dtypes,
    fills,
    invalid,
    policy,
    port,
    recipe,
)

from ..tensors.autograd import EITHER, SWITCHED, WIDE, switched
from .models import code, codes

IS_A_GRADIENT = "The result is itself a gradient."
SHAPES = {"is 1-d": (3,), "is 2-d": (2, 3), "is 0-d": ()}

case(
    "torch.autograd.enable_grad",
    "(input, usage, outside)",
    script=SWITCHED.format(switch="$api()", otherwise="$api(double)()"),
)(lambda draw: switched(draw, "bare decorator"))
case(
    ("torch.autograd.set_grad_enabled", "torch.autograd.grad_mode.set_grad_enabled"),
    "(input, mode, usage, outside)",
    script=SWITCHED.format(switch="$api(mode)", otherwise="[$api(mode), double()][1]"),
)(lambda draw: switched(draw, "function", mode=draw.pick("mode", EITHER)))


def point(draw: Draw, name: str = "x") -> Tensor:
    return draw.plain(name, draw.dtype(name, WIDE), draw.pick(f"{name}.shape", SHAPES, "shape"))


def any_point(draw: Draw, name: str = "x") -> Tensor:
    """For what takes one backward pass, and so can afford long inputs."""
    shapes = {**SHAPES, "has a size-1 axis": (1, 3)}
    values = (fills.DISTINCT, fills.ZEROS, fills.NAN_INSIDE)
    return draw.tensor(name, dtype=(*dtypes.FLOATS, "complex64"), shape=shapes, values=values)


def like(draw: Draw, name: str, x: Tensor, shape: Shape | None = None) -> Tensor:
    return draw.plain(name, x.dtype, x.shape if shape is None else shape)


WRAPPED = "data.requires_grad_(tracked)\n{}\nx, x.requires_grad, data.requires_grad"


@case(
    "torch.autograd.Variable",
    "(data, tracked, requires_grad=False)",
    policy=policy.EXACT,
    script=WRAPPED.format("x = $api(data, $rest)"),
)
def variable(draw: Draw) -> Call:
    tracked, requires_grad = draw.pick("tracked", EITHER), draw.flag("requires_grad")
    return Call(data=point(draw, "data"), tracked=tracked, requires_grad=requires_grad)


recipe(
    "torch.autograd.Variable",
    "paddle",
    WRAPPED.format("x = data.detach()\nx.stop_gradient = not requires_grad"),
)

OUTPUTS = {
    "are one tensor": ("x * x * y", 1),
    "are a sum": ("(x * x * y).sum()", 0),
    "are two tensors": ("[x * x * y, x * y * y]", 2),
    "do not depend on y": ("x * x * x", 1),
}
FUNCTIONS = codes({label: text for label, (text, _) in OUTPUTS.items()}, "lambda x, y: {}")


def differentiated(draw: Draw, weights: str) -> tuple[dict[str, Any], bool]:
    """The arguments that `backward` and `grad` share, and whether the outputs depend on y."""
    x, label = any_point(draw), draw.pick("the outputs", {label: label for label in OUTPUTS})
    count = OUTPUTS[label][1]
    given = [like(draw, f"{weights}{at}", x, None if count else ()) for at in range(count or 1)]
    menu = {
        "are given": given if count == 2 else given[0],
        "are left out": invalid(OMIT) if count and x.ndim else OMIT,
    }
    retain_graph, create_graph = draw.flag("retain_graph"), draw.flag("create_graph")
    kept = (create_graph if retain_graph is OMIT else retain_graph) is True
    return {
        "x": x,
        "y": like(draw, "y", x),
        "function": FUNCTIONS[label],
        "passes": draw.pick("passes", [1, 2 if kept else invalid(2)]),
        weights: draw.pick(weights, menu),
        "retain_graph": retain_graph,
        "create_graph": create_graph,
    }, label != "do not depend on y"


@case(
    "torch.autograd.backward",
    "(x, y, function, passes, grad_tensors=None, retain_graph=None, create_graph=False)",
    script="""
    outputs = function(x.requires_grad_(), y.requires_grad_())
    for _ in range(passes):
        $api(outputs, $rest)
    x.grad, y.grad
    """,
    no_gradient=IS_A_GRADIENT,
)
def backward(draw: Draw) -> Call:
    return Call(**differentiated(draw, "grad_tensors")[0])


@case(
    "torch.autograd.grad",
    "(x, y, function, passes, both, grad_outputs=None, retain_graph=None, create_graph=False,"
    " only_inputs=True, allow_unused=None, materialize_grads=False)",
    script="""
    outputs = function(x.requires_grad_(), y.requires_grad_())
    for _ in range(passes):
        found = $api(outputs, [x, y] if both else x, $rest)
    second = $api(found[0].sum(), x) if found[0].requires_grad else None
    found, second, x.grad
    """,
    no_gradient=IS_A_GRADIENT,
)
def grad(draw: Draw) -> Call:
    arguments, uses_y = differentiated(draw, "grad_outputs")
    both = draw.pick("the inputs", {"are two tensors": True, "are one tensor": False})
    is_unused = both and not uses_y
    unused = [True, invalid(OMIT), invalid(False)] if is_unused else [OMIT, True, False]
    return Call(
        **arguments,
        both=both,
        only_inputs=draw.pick("only_inputs", [OMIT, alone(True)]),
        allow_unused=draw.pick("allow_unused", unused),
        materialize_grads=draw.pick("materialize_grads", [OMIT, alone(True)]),
    )


MAPS = {
    "maps each element": ("lambda x: x * x * x", 1),
    "mixes the elements": ("lambda x: x * x * x.sum()", 1),
    "returns a scalar": ("lambda x: (x * x).sum() * x.sum()", 1),
    "takes two tensors": ("lambda x, y: x * x * y.sum()", 2),
    "ignores its second tensor": ("lambda x, y: x * x * x", 2),
}
SCALARS = {
    "mixes the elements": ("lambda x: (x * x).sum() * x.sum()", 1),
    "takes two tensors": ("lambda x, y: (x * x).sum() * (y * y).sum()", 2),
    "is linear": ("lambda x: (x * 3).sum()", 1),
}
SYMBOLS = {text: code(text) for text, _ in (*MAPS.values(), *SCALARS.values())}


def at_a_point(
    draw: Draw, menu: dict[str, tuple[str, int]], is_matrix: bool = False
) -> tuple[Call, Tensor, bool]:
    """The call, its first input, and whether the function returns a scalar."""
    text, count = draw.pick("func", menu)
    x = (point if is_matrix else any_point)(draw, "inputs")
    inputs = x if count == 1 else (x, like(draw, "y", x, (4,)))
    is_scalar = text == MAPS["returns a scalar"][0] or not x.ndim
    return Call(func=SYMBOLS[text], inputs=inputs), x, is_scalar


FUNCTIONAL = "torch.autograd.functional."
for name, menu in {"jacobian": MAPS, "hessian": SCALARS}.items():
    case(FUNCTIONAL + name, "(func, inputs)", forms=False, no_gradient=IS_A_GRADIENT)(
        partial(lambda menu, draw: at_a_point(draw, menu, is_matrix=True)[0], menu)
    )

# Paddle's classes are lazy: indexing computes the matrix.
port(FUNCTIONAL + "jacobian", "paddle.incubate.autograd.Jacobian", call="$api(func, inputs)[:]")
port(FUNCTIONAL + "hessian", "paddle.incubate.autograd.Hessian", call="$api(func, inputs)[:]")


@case(FUNCTIONAL + "vjp", "(func, inputs, v=None)", forms=False, no_gradient=IS_A_GRADIENT)
def vjp(draw: Draw) -> Call:
    call, x, is_scalar = at_a_point(draw, MAPS)
    menu = {
        "is given": like(draw, "v", x, () if is_scalar else None),
        "is left out": OMIT if is_scalar else invalid(OMIT),
    }
    return Call(**call.arguments, v=draw.pick("v", menu))


@case(FUNCTIONAL + "jvp", "(func, inputs, v=None)", forms=False, no_gradient=IS_A_GRADIENT)
def jvp(draw: Draw) -> Call:
    call, x, _ = at_a_point(draw, MAPS)
    v, is_one = like(draw, "v", x), call.arguments["inputs"] is x
    menu = {
        "is given": v if is_one else (v, like(draw, "w", x, (4,))),
        "is left out": OMIT if is_one and not x.ndim else invalid(OMIT),
    }
    return Call(**call.arguments, v=draw.pick("v", menu))
