"""Loading a state dict that torch wrote, judged by what the model then computes."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, Shape, Tensor, case, helper, invalid, symbol

from .models import code

# What is not loaded must be alike too.
helper("""
def torch_filled(model):
    for weight in model.parameters():
        weight.data.fill_(0.5)
    return model.eval()
""")
helper("""
def paddle_filled(model):
    for weight in model.parameters():
        if not weight.stop_gradient:
            weight.set_value(paddle.full_like(weight, 0.5))
    model.eval()
    return model
""")


def _model(text: str, **shapes: Shape) -> tuple[Any, dict[str, Shape]]:
    return code(f"$lib_filled($lib.nn.{text})"), shapes


MODELS = {
    "is a LayerNorm": _model("LayerNorm(4)", weight=(4,), bias=(4,)),
    "is a square Linear": _model("Linear(4, 4)", weight=(4, 4), bias=(4,)),
    "is a Linear that is not square": _model("Linear(4, 3)", weight=(3, 4), bias=(3,)),
    "has a square Linear as a child": _model(
        "Sequential($lib.nn.Linear(4, 4))", **{"0.weight": (4, 4), "0.bias": (4,)}
    ),
    "is a BatchNorm": (
        symbol(
            "BatchNorm to load into",
            torch="torch_filled(torch.nn.BatchNorm1d(4))",
            paddle="paddle_filled(paddle.nn.BatchNorm1D(4))",
        ),
        dict.fromkeys(("weight", "bias", "running_mean", "running_var"), (4,)),
    ),
}
RESULT = "model(input), list(missing), list(unexpected)"


def _state(draw: Draw, shapes: dict[str, Shape], strict: Any, assign: Any) -> dict[str, Tensor]:
    wrong = (lambda flaw: flaw) if strict is False else invalid
    flaws = {
        "fits": "",
        "lacks the bias": wrong("missing"),
        "has a key too many": wrong("unexpected"),
        "has a bias of another shape": invalid("shape"),
    }
    # torch would assign the float64 tensors, and then reject the float32 input.
    flaw = draw.pick("state_dict", flaws if assign is True else {**flaws, "is float64": "float64"})
    bias = next(key for key in shapes if key.endswith("bias"))
    shapes = {**shapes, **{"unexpected": {"extra": (2,)}, "shape": {bias: (7,)}}.get(flaw, {})}
    dtype = "float64" if flaw == "float64" else "float32"
    state = {key: draw.plain(key, dtype, shape) for key, shape in shapes.items()}
    if "running_mean" in state:
        state["num_batches_tracked"] = draw.plain("num_batches_tracked", "int64", ())
    return {key: x for key, x in state.items() if (key, flaw) != (bias, "missing")}


@case(
    "torch.nn.Module.load_state_dict",
    "(model, state_dict, input, strict=True, assign=False)",
    script=f"missing, unexpected = model.$name(state_dict, $rest)\n{RESULT}",
    no_gradient="The model is called only to show what was loaded.",
)
def load_state_dict(draw: Draw) -> Call:
    model, shapes = draw.pick("model", MODELS)
    strict, assign = draw.flag("strict"), draw.pick("assign", [OMIT, True])
    return Call(
        model=model,
        state_dict=_state(draw, shapes, strict, assign),
        input=draw.plain("input", "float32", (draw.pick("input.rows", [2, 5], "shape"), 4)),
        strict=strict,
        assign=assign,
    )
