"""What a module lists and finds: parameters, buffers, children and its state."""

from opdiff.declare import OMIT, invalid, recipe

from .methods import method
from .models import BUFFERS, PARAMETERS, TREES, code, codes, models

FLAG = [OMIT, True, False]
PREFIX = [OMIT, "net"]
LISTED = "list(model.$name($rest))"
NUMBERED = "[layer.number for layer in model.$name($rest)]"
NAMED = "[(key, layer.number) for key, layer in model.$name($rest)]"

for kind, features in {"parameters": PARAMETERS, "buffers": BUFFERS}.items():
    method(
        kind,
        "(model, recurse=True)",
        LISTED,
        {"model": models(features), "recurse": FLAG},
        on_layer="$given(include_sublayers=recurse)",
    )
    method(
        f"named_{kind}",
        "(model, prefix='', recurse=True, remove_duplicate=True)",
        LISTED,
        {"model": models(features), "prefix": PREFIX, "recurse": FLAG, "remove_duplicate": FLAG},
        on_layer="$given(prefix, include_sublayers=recurse, remove_duplicate=remove_duplicate)",
    )

method("children", "(model)", NUMBERED, {"model": models(TREES)})
method("named_children", "(model)", NAMED, {"model": models(TREES)})
method("modules", "(model)", NUMBERED, {"model": models(TREES)}, on_layer="include_self=True")
method(
    "named_modules",
    "(model, memo=None, prefix='', remove_duplicate=True)",
    NAMED,
    {
        "model": models(TREES[1:]),
        # Arguments are written after the line that assigns `model`.
        "memo": {"is left out": OMIT, "holds a child": code("{model.stem}")},
        "prefix": PREFIX,
        "remove_duplicate": FLAG,
    },
    on_layer="include_self=True, $given(prefix, remove_duplicate, layers_set=memo)",
)
method(
    "apply",
    "(model)",
    """
    visited = []
    returned = model.apply(lambda layer: visited.append(layer.number))
    visited, returned is model
    """,
    {"model": models(TREES)},
)

_LOOKUPS = {
    "get_parameter": ("", "stem.inner.weight", "bias", "stem.mean", "parameters"),
    "get_buffer": ("", "stem.inner.mean", "mean", "stem.weight", "buffers"),
    "get_submodule": (".number", "stem.inner", "", "stem.weight", "sublayers"),
}
for name, (read, deep, own, other_kind, listed) in _LOOKUPS.items():
    targets = {
        "is nested": deep,
        "is the model's own": own,
        "goes through a second name": deep.replace("stem", "again"),
        "is of another kind": invalid(other_kind),
        "does not exist": invalid("stem.nothing"),
    }
    method(
        name,
        "(target)",
        f'$lib_model("layer twice").$name(target){read}',
        {"target": targets},
    )
    itself = ", include_self=True" * (listed == "sublayers")
    recipe(
        f"torch.nn.Module.{name}",
        "paddle",
        f"""
        model = paddle_model("layer twice")
        dict(model.named_{listed}(remove_duplicate=False{itself}))[target]{read}
        """,
    )

STATE = "[(key, read(x)) for key, x in model.state_dict({}).items()]"
method(
    "state_dict",
    "(model, read, destination=None, prefix='', keep_vars=False)",
    STATE.format("$rest"),
    {
        "model": models((*PARAMETERS, *BUFFERS[1:])),
        "read": codes(
            {"takes the values": "x", "takes requires_grad": "x.requires_grad"}, "lambda x: {}"
        ),
        "destination": {"is left out": OMIT, "has an entry": code('{"first": $lib_values(9)}')},
        "prefix": [OMIT, "net."],
        "keep_vars": FLAG,
    },
    on_layer="$given(destination, structured_name_prefix=prefix, keep_vars=keep_vars)",
)
