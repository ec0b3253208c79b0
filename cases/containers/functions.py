"""Custom autograd functions. No backward here is the true derivative, so it shows that it ran."""

import textwrap
from collections.abc import Callable, Collection
from functools import partial

from opdiff.declare import Call, Draw, case, invalid, port, recipe

from .differentiation import IS_A_GRADIENT, like, point
from .models import codes

EITHER = [True, False]
CONTEXT = "torch.autograd.function.FunctionCtx"


def in_paddle(script: str) -> str:
    """Paddle's own names for the base class and for reading what was saved."""
    script = script.replace("$lib.autograd.Function", "paddle.autograd.PyLayer")
    return textwrap.dedent(script).replace("ctx.saved_tensors", "ctx.saved_tensor()")


def custom(
    api: str, signature: str, script: str, constants: dict[str, str] | None = None
) -> Callable[[Callable[[Draw], Call]], Callable[[Draw], Call]]:
    port(api, "paddle.autograd.PyLayer*", call=in_paddle(script))
    return case(api, signature, script=script, constants=constants, no_gradient=IS_A_GRADIENT)


APPLIED = """
class Custom({}):
    @staticmethod
    def forward(ctx, x, factor):
        ctx.is_tensor = not isinstance(factor, float)
        return compute(x, factor)

    @staticmethod
    def backward(ctx, grad):
        return grad * 3, grad * 5 if ctx.is_tensor else None

x.requires_grad_()
if tracked:
    other.requires_grad_()
y = Custom.apply(x, other)
(y * y).sum().backward()
y, x.grad, other.grad if tracked else None
"""
FORWARDS = codes(
    {"returns a new tensor": "x * factor", "returns its input": "x", "returns a view": "x[...]"},
    "lambda x, factor: {}",
)
NEW_TENSOR = FORWARDS["returns a new tensor"]


def applied(draw: Draw, varied: Collection[str] = ("forward", "backward")) -> Call:
    x = point(draw)
    others = {
        "requires a gradient": (like(draw, "other", x), True),
        "requires no gradient": (like(draw, "other", x), False),
        "is a number": (2.5, False),
    }
    other = draw.pick("other", others) if "backward" in varied else others["requires a gradient"]
    compute = draw.pick("forward", FORWARDS) if "forward" in varied else NEW_TENSOR
    return Call(x=x, other=other[0], tracked=other[1], compute=compute)


APPLIED_TO = "(x, other, tracked, compute)"
custom("torch.autograd.Function", APPLIED_TO, APPLIED.format("$api"))(applied)
SUBCLASSED = APPLIED.format("$lib.autograd.Function")
for name, fixed in {"forward": "tracked", "backward": "compute"}.items():
    constants = {fixed: "It concerns the other method, which has a case of its own."}
    declare = custom(f"torch.autograd.Function.{name}", APPLIED_TO, SUBCLASSED, constants)
    declare(partial(applied, varied=[name]))
# Paddle wants one gradient for each tensor, and None where the tensor needs none.
recipe(
    "torch.autograd.Function.backward",
    "paddle",
    """
    class Custom(paddle.autograd.PyLayer):
        @staticmethod
        def forward(ctx, x, factor):
            ctx.needs = [not t.stop_gradient for t in (x, factor) if paddle.is_tensor(t)]
            return compute(x, factor)

        @staticmethod
        def backward(ctx, grad):
            found = zip((grad * 3, grad * 5), ctx.needs)
            return tuple(gradient if needed else None for gradient, needed in found)

    x.requires_grad_()
    if tracked:
        other.requires_grad_()
    y = Custom.apply(x, other)
    (y * y).sum().backward()
    y, x.grad, other.grad if tracked else None
    """,
)

READS = codes(
    {
        "takes a number that forward stored": "ctx.number",
        "takes a tensor that forward stored": "ctx.doubled",
        "takes needs_input_grad": "ctx.needs_input_grad[0] * 7.0",
    },
    "lambda ctx: {}",
)


@custom(
    CONTEXT,
    "(x, read)",
    """
    class Custom($lib.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.number, ctx.doubled = 3.0, x * 2
            return x * x

        @staticmethod
        def backward(ctx, grad):
            return grad * read(ctx)

    Custom.apply(x.requires_grad_()).sum().backward()
    x.grad
    """,
)
def context(draw: Draw) -> Call:
    return Call(x=point(draw), read=draw.pick("read", READS))


SAVED = codes(
    {"is the input": "[x]", "is the input and output": "[x, y]", "includes None": "[None, y]"},
    "lambda x, y: {}",
)


@custom(
    f"{CONTEXT}.save_for_backward",
    "(x, saved, overwritten)",
    """
    class Custom($lib.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            y = x * x
            ctx.save_for_backward(*saved(x, y))
            return y

        @staticmethod
        def backward(ctx, grad):
            seen.extend(t if t is None else t.clone() for t in ctx.saved_tensors)
            return grad * seen[-1]

    seen, hidden = [], x.requires_grad_() * 2
    y = Custom.apply(hidden)
    if overwritten:
        hidden.add_(x.detach())
    y.sum().backward()
    seen, x.grad
    """,
)
def save_for_backward(draw: Draw) -> Call:
    menu = {"is left alone": False, "is changed in place before the backward pass": invalid(True)}
    return Call(x=point(draw), saved=draw.pick("saved", SAVED), overwritten=draw.pick("x", menu))


TWO_OUTPUTS = """
class Custom($lib.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        first, second = x * 2, x * x
        {}
        return first, second

    @staticmethod
    def backward(ctx, of_first, of_second):
        seen.append(of_second)
        return of_first * 3 if of_second is None else of_first * 3 + of_second * 5

seen = []
first, second = Custom.apply(x.requires_grad_())
(first * second if uses_both else first).sum().backward()
second.requires_grad, seen, x.grad
"""


@custom(
    f"{CONTEXT}.mark_non_differentiable",
    "(x, marked, uses_both)",
    TWO_OUTPUTS.format("ctx.mark_non_differentiable(*[second] * marked)"),
)
def mark_non_differentiable(draw: Draw) -> Call:
    marked, uses_both = draw.pick("marked", EITHER), draw.pick("uses_both", EITHER)
    return Call(x=point(draw), marked=marked, uses_both=uses_both)


@custom(
    f"{CONTEXT}.set_materialize_grads",
    "(x, value, uses_both)",
    TWO_OUTPUTS.format("ctx.set_materialize_grads(value)"),
)
def set_materialize_grads(draw: Draw) -> Call:
    value, uses_both = draw.pick("value", [False, True]), draw.pick("uses_both", [False, True])
    return Call(x=point(draw), value=value, uses_both=uses_both)
