"""Subclassing `Module`, and adding children, parameters, buffers and hooks to one."""

from typing import Any

from opdiff.declare import OMIT, Call, Draw, case, invalid

from .methods import method
from .models import codes, rows

ATTRIBUTES = {
    "is a number": "2.5",
    "is a parameter": "$lib_parameter(2)",
    "is a frozen parameter": "$lib_parameter(2, trainable=False)",
    "is a layer": "$lib_block(2)",
    "is a tensor": "$lib_values(2)",
    "is a list of layers": "[$lib_block(2)]",
    "is None": "None",
}
CHANGES = codes(
    {
        "does nothing": "None",
        "deletes it": 'delattr(model, "extra")',
        "sets it to None": 'setattr(model, "extra", None)',
        "sets it to a parameter": 'setattr(model, "extra", $lib_parameter(4))',
    },
    "lambda model: {}",
)
EXTRAS = codes(ATTRIBUTES)


@case(
    "torch.nn.Module",
    "(input, attribute, change)",
    script="""
    class Model($api):
        def __init__(self):
            super().__init__()
            self.extra = attribute
            self.inner = $lib_block(1)
            self.scale = $lib_parameter(3)

        def forward(self, x, shift=0):
            return self.inner(x) * self.scale + shift

    model = Model()
    change(model)
    trained = [key for key, x in model.named_parameters() if x.requires_grad]
    model(input, shift=2), list(model.state_dict()), trained, model.training
    """,
)
def module(draw: Draw) -> Call:
    attribute, change = draw.pick("attribute", EXTRAS), draw.pick("change", CHANGES)
    return Call(input=rows(draw), attribute=attribute, change=change)


def names(taken: str, other_kind: str) -> dict[str, Any]:
    return {
        "is new": "extra",
        "is taken": taken,
        "belongs to something else": invalid(other_kind),
        "has a dot": invalid("a.b"),
        "is empty": invalid(""),
    }


ADDED = """
model = $lib_model()
model.$name(name, {}, $rest)
list(model.state_dict().items()), getattr(model, name) is {}
"""
for api in ("add_module", "register_module"):
    method(
        api,
        "(name, module)",
        ADDED.format("module", "module"),
        {
            "name": names("stem", "weight"),
            "module": codes({"is a layer": "$lib_block(8)", "is None": "None"}),
        },
    )
method(
    "register_parameter",
    "(name, param)",
    ADDED.format("param", "param"),
    {
        "name": names("weight", "stem"),
        "param": codes({k: v for k, v in ATTRIBUTES.items() if "parameter" in k or "None" in k}),
    },
)
method(
    "register_buffer",
    "(name, tensor, persistent=True)",
    ADDED.format("tensor", "tensor").rstrip() + ", list(model.named_buffers())",
    {
        "name": names("mean", "weight"),
        "tensor": codes(
            {
                "is float32": "$lib_values(8)",
                "is int64": '$lib_values(8, "int64")',
                "is None": "None",
                "is a parameter": "$lib_parameter(8)",
            }
        ),
        "persistent": [OMIT, True, False],
    },
    on_layer="$given(persistable=persistent)",
)

HOOKED = """
model, calls = $lib_block(1), []
def watched(layer, *passed):
    calls.append((layer is model, len(passed)))
    return hook(*passed)
model.$name({earlier})
handle = model.$name(watched, $rest)
if use == "removed":
    handle.remove()
if use == "failing":
    try:
        model(input, unknown=1)
    except TypeError:
        pass
model(input, shift=2), calls
"""
AFTER = codes(
    {
        "scales the output": "passed[-1] * 3",
        "returns the input": "passed[0][0]",
        "returns None": "None",
    },
    "lambda *passed: {}",
)
BEFORE = codes(
    {
        "returns a tuple": "(args[0] * 3,)",
        "returns a tensor": "args[0] * 3",
        "returns None": "None",
    },
    "lambda args: {}",
)
BEFORE_KEYWORDS = codes(
    {
        "returns a tuple": '(args[0] * 3,), {"shift": kwargs.get("shift", 0) * 5}',
        "returns None": "None",
    },
    "lambda args, kwargs: ({})",
)
USES = {"is one call": "called", "removes the hook first": "removed"}


@case(
    "torch.nn.Module.register_forward_hook",
    "(input, hook, use, prepend=False, with_kwargs=False, always_call=False)",
    script=HOOKED.format(earlier="lambda layer, args, output: output + 1"),
)
def forward_hook(draw: Draw) -> Call:
    return Call(
        input=rows(draw),
        hook=draw.pick("hook", AFTER),
        use=draw.pick("use", {**USES, "has a call that raises": "failing"}),
        **{name: draw.flag(name) for name in ("prepend", "with_kwargs", "always_call")},
    )


@case(
    "torch.nn.Module.register_forward_pre_hook",
    "(input, hook, use, prepend=False, with_kwargs=False)",
    script=HOOKED.format(earlier="lambda layer, args: args[0] + 1"),
)
def forward_pre_hook(draw: Draw) -> Call:
    with_kwargs = draw.flag("with_kwargs")
    return Call(
        input=rows(draw),
        hook=draw.pick("hook", BEFORE_KEYWORDS if with_kwargs is True else BEFORE),
        use=draw.pick("use", USES),
        prepend=draw.flag("prepend"),
        with_kwargs=with_kwargs,
    )
