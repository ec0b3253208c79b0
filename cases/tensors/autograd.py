"""Which tensors record gradients, judged by the flags and the gradients that follow."""

from typing import Any

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    Tensor,
    case,
    dtypes,
    fills,
    invalid,
    policy,
    port,
    recipe,
    symbol,
)

from .common import described, is_plain, shared

# The arithmetic around the call must have a kernel everywhere.
WIDE = ("float32", "float64")
SMALL = {"is 2-d": (3, 4), "is 1-d": (5,), "is 0-d": ()}
EITHER = [False, True]


def leaf(draw: Draw) -> Tensor:
    values = (fills.DISTINCT, fills.ZEROS)
    return draw.tensor("input", dtype=WIDE, shape=SMALL, values=values)


SWITCHED = """
x = input.requires_grad_()
def double():
    return x * 2
with $lib.set_grad_enabled(outside):
    if usage == "context":
        with {switch}:
            inside = double()
    elif usage == "decorator":
        inside = {switch}(double)()
    else:
        inside = {otherwise}
    after = double()
inside, inside.requires_grad, after.requires_grad
"""


def switched(draw: Draw, third_usage: str, **more: Any) -> Call:
    usage = draw.pick("usage", ["context", "decorator", third_usage])
    outside = draw.pick("outside", {"records gradients": True, "records none": False})
    return Call(input=leaf(draw), usage=usage, outside=outside, **more)


for api in ("torch.no_grad", "torch.enable_grad"):
    case(
        api,
        "(input, usage, outside)",
        script=SWITCHED.format(switch="$api()", otherwise="$api(double)()"),
    )(lambda draw: switched(draw, "bare decorator"))
case(
    "torch.set_grad_enabled",
    "(input, mode, usage, outside)",
    script=SWITCHED.format(switch="$api(mode)", otherwise="[$api(mode), double()][1]"),
)(lambda draw: switched(draw, "function", mode=draw.pick("mode", EITHER)))

INFERRING = """
x = input.requires_grad_()
with {}:
    inside = x * 2
inside, inside.requires_grad, (x * 2).requires_grad
"""


@case("torch.inference_mode", "(input, mode=True)", script=INFERRING.format("$api(mode)"))
def inference_mode(draw: Draw) -> Call:
    return Call(input=leaf(draw), mode=draw.flag("mode"))


recipe("torch.inference_mode", "paddle", INFERRING.format("paddle.set_grad_enabled(not mode)"))


@case(
    "torch.is_grad_enabled",
    "(outer, inner)",
    script="""
    with $lib.set_grad_enabled(outer):
        with $lib.set_grad_enabled(inner):
            inside = $api()
        between = $api()
    inside, between, $api()
    """,
)
def is_grad_enabled(draw: Draw) -> Call:
    return Call(outer=draw.pick("outer", EITHER), inner=draw.pick("inner", EITHER))


ORIGINS = {
    label: symbol(f"tensor that {label}", torch=f"lambda x: {code}", paddle=f"lambda x: {code}")
    for label, code in {
        "is an input": "x",
        "requires a gradient": "x.requires_grad_()",
        "is computed without a gradient": "x * 2",
        "is computed with a gradient": "x.requires_grad_() * 2",
        "is detached": "(x.requires_grad_() * 2).detach()",
    }.items()
}
INFERRED = symbol(
    "tensor that is computed for inference",
    torch="torch.inference_mode()(lambda x: x * 2)",
    paddle="paddle.no_grad()(lambda x: x * 2)",
)


@case("torch.Tensor.is_leaf", "(input, make)", script="make(input).is_leaf")
def is_leaf(draw: Draw) -> Call:
    return Call(input=leaf(draw), make=draw.pick("the tensor", ORIGINS))


@case(
    ("torch.is_inference", "torch.Tensor.is_inference"),
    "(input, make)",
    script="x = make(input)\n$api(x)",
)
def is_inference(draw: Draw) -> Call:
    origins = {"is computed for inference": INFERRED, **ORIGINS}
    return Call(input=leaf(draw), make=draw.pick("the tensor", origins))


port("torch.is_inference", "paddle.*", call="make(input).stop_gradient")


def maybe_tracked(draw: Draw) -> Call:
    dtype, shape = draw.dtype("input"), draw.shape("input")
    # Never transposed: that makes a view, which torch cannot detach in place.
    x = Tensor(draw.array("input", dtype, shape, fills.MOVED, signed=False), dtype)
    tracked = x.dtype in dtypes.FLOATS and draw.pick("tracked", EITHER)
    overwritten = shared(draw, "input") if is_plain(x) and not tracked else None
    return Call(input=x, tracked=tracked).then_overwrite(overwritten)


CUT = """
x = input.requires_grad_().clone() if tracked else input
cut = {}
cut, cut.requires_grad, x.requires_grad
"""
for apis, cut in {
    ("torch.Tensor.detach", "torch.detach"): "$api(x)",
    ("torch.Tensor.detach_",): "x.detach_()",
    ("torch.Tensor.data",): "x.data",
}.items():
    case(apis, "(input, tracked)", policy=policy.EXACT, script=CUT.format(cut))(maybe_tracked)
# MindSpore keeps the flag under a private name, and has no `clone` on the CPU.
port(
    "torch.Tensor.data",
    "mindspore.Tensor.data",
    call="""
    if tracked:
        input.requires_grad_()
    cut = input.data
    cut, cut._requires_grad, input._requires_grad
    """,
)
recipe("torch.detach", "paddle", CUT.format("x.detach()"))


REQUIRED = "x = $api(input) if requires_grad is None else $api(input, requires_grad)\n"


@case(
    "torch.Tensor.requires_grad_",
    "(input, requires_grad=None)",
    policy=policy.EXACT,
    script=REQUIRED + "x, input.requires_grad",
)
def requires_grad_(draw: Draw) -> Call:
    menu = {f"is {dtype}": dtype for dtype in (*dtypes.FLOATS, *dtypes.COMPLEX)}
    dtype = draw.pick("input.dtype", {**menu, "is int64": invalid("int64")}, "dtype")
    return Call(input=described(draw, dtype=dtype), requires_grad=draw.flag("requires_grad"))


port(
    "torch.Tensor.requires_grad_",
    "paddle.Tensor.stop_gradient",
    call="""
    input.stop_gradient = requires_grad is False
    input, not input.stop_gradient
    """,
)
port(
    "torch.Tensor.requires_grad_",
    "mindspore.Tensor.requires_grad_",
    call=REQUIRED + "x, input._requires_grad",
)


@case(
    "torch.Tensor.backward",
    "(input, gradient=None, passes=1, options={})",
    script="""
    x = input.requires_grad_()
    y = x * x
    for _ in range(passes):
        y.backward(gradient, **options)
    x.grad
    """,
)
def backward(draw: Draw) -> Call:
    x = leaf(draw)
    gradients = {
        "has the result's shape": draw.plain("gradient", x.dtype, x.shape),
        "is left out": invalid(OMIT) if x.ndim else OMIT,
        "has another shape": invalid(draw.plain("gradient", x.dtype, (7,))),
    }
    options = {
        "are left out": OMIT,
        "retain the graph": {"retain_graph": True},
        "free the graph": {"retain_graph": False},
        "create a graph": {"create_graph": True},
    }
    gradient, chosen = draw.pick("gradient", gradients), draw.pick("options", options)
    kept = chosen is not OMIT and any(chosen.values())
    passes = draw.pick("passes", [OMIT, 2 if kept else invalid(2)])
    return Call(input=x, gradient=gradient, passes=passes, options=chosen)


@case(
    "torch.Tensor.grad",
    "(input, passes)",
    script="""
    x = input.requires_grad_()
    for _ in range(passes):
        (x * x).sum().backward()
    x.grad
    """,
)
def grad(draw: Draw) -> Call:
    return Call(input=leaf(draw), passes=draw.pick("passes", [1, 2, 0]))


@case(
    "torch.Tensor.retain_grad",
    "(input, passes)",
    script="""
    y = input.requires_grad_() * 3
    $api(y)
    for _ in range(passes):
        (y * y).sum().backward(retain_graph=True)
    y.grad, input.grad
    """,
)
def retain_grad(draw: Draw) -> Call:
    return grad(draw)


HOOKS = {
    label: symbol(f"hook that {label}", torch=code, paddle=code, mindspore=code)
    for label, code in {
        "scales the gradient": "lambda grad: grad * 3",
        "returns None": "lambda grad: None",
    }.items()
}
HOOKED = """
def loss(x):
    y = x * 2
    handle = y.register_hook(hook)
    if removed:
        handle.remove()
    return (y * y).sum()
"""


@case(
    "torch.Tensor.register_hook",
    "(input, hook, removed)",
    script=HOOKED + "loss(input.requires_grad_()).backward()\ninput.grad",
)
def register_hook(draw: Draw) -> Call:
    return Call(
        input=leaf(draw), hook=draw.pick("hook", HOOKS), removed=draw.pick("removed", EITHER)
    )


port(
    "torch.Tensor.register_hook",
    "mindspore.Tensor.register_hook",
    call=HOOKED + "mindspore.grad(loss)(input)",
)
