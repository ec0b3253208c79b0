"""Modules, parameters and autograd in MindSpore, which its tables do not pair with torch's."""

from opdiff.declare import Call, Draw, case, policy, port, recipe

from ..tensors.autograd import leaf
from .models import codes
from .modes import SWITCHED
from .registration import ADDED
from .traversal import NAMED, NUMBERED

port(
    "torch.nn.Module",
    "mindspore.nn.Cell",
    call="""
    class Model($api):
        def __init__(self):
            super().__init__()
            self.extra = attribute
            self.inner = mindspore_block(1)
            self.scale = mindspore_parameter(3)

        def construct(self, x, shift=0):
            return self.inner(x) * self.scale + shift

    model = Model()
    change(model)
    trained = [key for key, x in model.parameters_and_names() if x.requires_grad]
    model(input, shift=2), list(model.state_dict()), trained, model.training
    """,
)

# The case's child overrides `train`, which a port would rename with the calls.
OVERRIDING = """
class Contrary(mindspore_block):
    def set_train(self, mode=True):
        super().set_train(mode)
        self.training = not mode
        return self

if hasattr(model.head, "train"):
    model.head = Contrary(3)"""
ON_CELL = {
    "parameters": ("get_parameters", "list(model.$name($given(expand=recurse)))"),
    "named_parameters": (
        "parameters_and_names",
        "list(model.$name($given(name_prefix=prefix, expand=recurse), $rest))",
    ),
    "children": ("cells", NUMBERED),
    "named_children": ("name_cells", "[(key, x.number) for key, x in model.$name().items()]"),
    "modules": ("cells_and_names", "[layer.number for _, layer in model.$name()]"),
    "named_modules": (
        "cells_and_names",
        NAMED.replace("$rest", "$given(cells=memo, name_prefix=prefix), $rest"),
    ),
    "train": ("set_train", OVERRIDING + SWITCHED.format("model.$name($given(mode))")),
    "eval": ("set_train", OVERRIDING + SWITCHED.format("model.$name(False)")),
    "add_module": ("insert_child_to_cell", ADDED.format("module", "module")),
    "register_buffer": (
        "register_buffer",
        ADDED.format("tensor", "tensor").rstrip() + ", list(model.named_buffers())",
    ),
}
for name, (counterpart, call) in ON_CELL.items():
    port(
        f"torch.nn.Module.{name}",
        f"mindspore.nn.Cell.{counterpart}",
        call=call.replace("$lib", "mindspore"),
    )

# MindSpore differentiates functions, so a backward pass is a call that returns the gradient.
recipe(
    "torch.Tensor.backward",
    "mindspore",
    """
    y, backward = mindspore.vjp(lambda x: x * x, input)
    weights = mindspore.Tensor(1, y.dtype) if gradient is None else gradient
    sum(backward(weights)[0] for _ in range(passes))
    """,
    shown="""
    import mindspore


    def loss_and_gradients(loss_of, parameters, *inputs):
        # The gradients are returned, and no `.grad` is set.
        return mindspore.value_and_grad(loss_of, None, parameters)(*inputs)
    """,
)
# It records only inside `grad`, and keeps both the switch and the flag under private names.
recipe(
    "torch.no_grad",
    "mindspore",
    """
    seen = []
    def forward(x):
        if usage == "context":
            with mindspore._no_grad():
                inside = x * 2
        else:
            inside = mindspore._no_grad()(lambda: x * 2)()
        after = x * 2
        seen.extend([inside, inside._requires_grad, after._requires_grad])
        return after
    (mindspore.grad(forward) if outside else forward)(input)
    tuple(seen)
    """,
)
port(
    "torch.Tensor.detach",
    "mindspore.ops.stop_gradient",
    call="""
    if tracked:
        input.requires_grad_()
    cut = $api(input)
    cut, cut._requires_grad, input._requires_grad
    """,
)
port(
    "torch.Tensor.detach",
    "mindspore.ops.stop_gradient",
    call="""
    input._requires_grad = tracked
    cut = $api(input)
    cut, bool(cut._requires_grad), bool(input._requires_grad)
    """,
    before="2.8",
)

STEPS = codes(
    {"does nothing": "x", "doubles it": "x * 2", "compares it": "x > 0"},
    "lambda x: {}",
)


@case(
    "torch.Tensor.requires_grad",
    "(input, tracked, step)",
    policy=policy.EXACT,
    script="input.requires_grad = tracked\nstep(input).requires_grad",
)
def requires_grad(draw: Draw) -> Call:
    tracked = draw.pick("tracked", [True, False])
    return Call(input=leaf(draw), tracked=tracked, step=draw.pick("step", STEPS))


port(
    "torch.Tensor.requires_grad",
    "paddle.Tensor.stop_gradient",
    call="input.stop_gradient = not tracked\nnot step(input).stop_gradient",
)
recipe(
    "torch.Tensor.requires_grad",
    "mindspore",
    """
    seen = []
    def forward(x):
        y = step(x)
        seen.append(bool(y._requires_grad) and y.is_floating_point())
        return x
    (mindspore.grad(forward) if tracked else forward)(input)
    seen[0]
    """,
    shown="""
    def set_requires_grad(parameter, requires_grad):
        # Only a Parameter has the flag. Inputs are chosen by `grad_position` of mindspore.grad.
        parameter.requires_grad = requires_grad
    """,
)
