"""Switching a module: its mode, its gradients and its dtype."""

from opdiff.declare import (
    OMIT,
    Call,
    Draw,
    DType,
    by_processor,
    case,
    edge,
    exclude,
    helper,
    policy,
    port,
)

from .methods import method
from .models import PARAMETERS, TREES, code, models

FLAG = [OMIT, True, False]

# How torch code keeps a BatchNorm frozen, or a dropout on for Monte Carlo sampling.
helper("""
def $lib_model_with_override():
    class Contrary($lib_block):
        def train(self, mode=True):
            super().train(mode)
            self.training = not mode
            return self

    model = $lib_model()
    model.head = Contrary(3)
    return model
""")
SWITCHED = """
for layer in (model, model.stem, model.stem.inner, model.head):
    layer.training = before
returned = {}
[x.training for x in (model, model.stem, model.stem.inner, model.head)], returned is model
"""
MODES = {
    "model": {
        **models(TREES[1:]),
        "has a child that overrides train": code("$lib_model_with_override()"),
    },
    "before": {"is eval mode": False, "is training mode": True},
}
method(
    "train",
    "(model, before, mode=True)",
    SWITCHED.format("model.train($rest)"),
    {**MODES, "mode": FLAG},
)
method(
    "eval",
    "(model, before)",
    SWITCHED.format("model.eval()"),
    {**MODES, "before": {"is training mode": True, "is eval mode": False}},
)

method(
    "requires_grad_",
    "(model, requires_grad=True)",
    """
    returned = model.requires_grad_($rest)
    x = $lib_values(1).requires_grad_()
    sum((x * weight).sum() for weight in model.parameters()).backward()
    [(weight.requires_grad, weight.grad) for weight in model.parameters()], returned is model
    """,
    {"model": models(PARAMETERS[2:]), "requires_grad": FLAG},
)

CLEARED = """
def backward():
    sum((weight * weight).sum() for weight in model.parameters()).backward()
if history != "new":
    backward()
if history == "frozen":
    model.head.weight.requires_grad_(False)
{}
if history == "resumed":
    backward()
[weight.grad for weight in model.parameters()]
"""
method(
    "zero_grad",
    "(model, history, set_to_none=True)",
    CLEARED.format("model.$name($rest)"),
    {
        "model": models(PARAMETERS[1:3]),
        "history": {
            "is one backward pass": "trained",
            "is no backward pass": "new",
            "is a backward pass before and after": "resumed",
            "freezes a parameter after the backward pass": "frozen",
        },
        "set_to_none": FLAG,
    },
    on_layer="$given(set_to_zero=not set_to_none)",
)

CAST = "returned = {}\nlist(model.state_dict().items()), returned is model"
CAST_MODELS = ("integer buffer", "shared parameter", "frozen parameter")
for name, dtype in {
    "half": "float16",
    "bfloat16": "bfloat16",
    "float": "float32",
    "double": "float64",
}.items():
    start = "float64" if name == "float" else "float32"
    method(
        name,
        "(model)",
        CAST.format("model.$name($rest)"),
        {"model": {**models(CAST_MODELS, start), "is float16": models((), "float16")["is nested"]}},
        on_layer=f'dtype="{dtype}"',
    )
by_processor(
    "torch.nn.Module.bfloat16",
    "paddle.nn.Module.bfloat16",
    "dtype",
    "With AVX2 alone, Paddle warns and keeps float32.",
)
method(
    "cpu",
    "(model)",
    CAST.format("model.$name($rest)"),
    {"model": models(CAST_MODELS)},
    on_layer='device="cpu"',
)
exclude(
    ("torch.nn.Module.cuda", "torch.nn.Module.xpu"),
    "It moves a model to an accelerator, and torch, the reference, runs on the CPU.",
)

DTYPES = [DType(name) for name in ("float16", "float64", "bfloat16", "float32")]
method(
    "type",
    "(model, dst_type)",
    CAST.format("model.$name(dst_type)"),
    {"model": models(CAST_MODELS), "dst_type": [*DTYPES, edge(DType("complex64"))]},
)

TO_MODELS = models(CAST_MODELS)


@case(
    "torch.nn.Module.to",
    "(model, by_position, device=None, dtype=None, non_blocking=False)",
    policy=policy.EXACT,
    script=CAST.format(
        "model.to(dtype) if by_position else model.to($given(device, dtype, non_blocking))"
    ),
)
def to(draw: Draw) -> Call:
    model, dtype = draw.pick("model", TO_MODELS), draw.pick("dtype", [*DTYPES, OMIT])
    if dtype is not OMIT and draw.pick("by_position", [False, True]):
        return Call(model=model, by_position=True, dtype=dtype)
    device, non_blocking = draw.pick("device", [OMIT, "cpu"]), draw.flag("non_blocking")
    return Call(
        model=model, by_position=False, device=device, dtype=dtype, non_blocking=non_blocking
    )


port(
    "torch.nn.Module.to",
    "paddle.nn.Layer.to",
    call=CAST.format("model.to($given(device, dtype, blocking=not non_blocking))"),
)
