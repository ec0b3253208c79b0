"""Small models whose names, order and values are alike in every framework by construction."""

from collections.abc import Mapping, Sequence
from typing import Any

from opdiff.declare import Draw, helper, symbol

LIBRARIES = ("torch", "paddle", "mindspore")


def code(text: str) -> Any:
    """An argument given as source text, in which `$lib` is the framework."""
    return symbol(text, **{lib: text.replace("$lib", lib) for lib in LIBRARIES})


def codes(menu: Mapping[str, str], form: str = "{}") -> dict[str, Any]:
    return {label: code(form.format(text)) for label, text in menu.items()}


_SPELLINGS = {
    "torch": ("torch.tensor", "torch.nn.Parameter({}, trainable)", "Module", "forward"),
    "paddle": (
        "paddle.to_tensor",
        "paddle.base.framework.EagerParamBase.from_tensor({}, trainable=trainable)",
        "Layer",
        "forward",
    ),
    "mindspore": (
        "mindspore.Tensor",
        "mindspore.Parameter({}, requires_grad=trainable)",
        "Cell",
        "construct",
    ),
}
for lib, (tensor, parameter, base, forward) in _SPELLINGS.items():
    helper(f"""
    def {lib}_values(number, dtype="float32"):
        return {tensor}((np.array([0.1, -1.3, 0.7]) + number).astype(dtype))
    """)
    helper(f"""
    def {lib}_parameter(number, dtype="float32", trainable=True):
        return {parameter.format(f"{lib}_values(number, dtype)")}
    """)
    # No built-in layer, since their names and layouts differ.
    helper(f"""
    class {lib}_block({lib}.nn.{base}):
        def __init__(self, number, dtype="float32"):
            super().__init__()
            self.number = number
            self.weight = {lib}_parameter(number, dtype)
            self.bias = {lib}_parameter(number + 0.5, dtype)

        def {forward}(self, x, shift=0):
            return x * self.weight + self.bias + shift
    """)

helper("""
def $lib_model(feature="", dtype="float32"):
    blocks = [$lib_block(number, dtype) for number in range(4)]
    for block in blocks:
        block.register_buffer("mean", $lib_values(block.number + 0.25, dtype))
    model, stem, inner, head = blocks
    if feature != "no children":
        stem.inner = inner
        model.stem, model.head = stem, head
    if feature == "layer twice":
        model.again = stem
    if feature == "layer at two depths":
        head.again = inner
    if feature == "shared parameter":
        head.weight = stem.weight
    if feature == "frozen parameter":
        stem.bias = $lib_parameter(5, dtype, trainable=False)
    if feature == "absent parameter":
        stem.bias = None
    if feature == "shared buffer":
        head.register_buffer("mean", stem.mean)
    if feature == "integer buffer":
        stem.register_buffer("steps", $lib_values(70001, "int64"))
    if feature == "transient buffer":
        stem.register_buffer("cache", $lib_values(6, dtype), False)
    if feature == "tensor attribute":
        stem.table = $lib_values(7, dtype)
    return model
""")

_FEATURES = {
    "": "is nested",
    "no children": "has no children",
    "layer twice": "holds a layer under two names",
    "layer at two depths": "holds a layer under two parents",
    "shared parameter": "shares a parameter between layers",
    "frozen parameter": "has a frozen parameter",
    "absent parameter": "has a parameter that is None",
    "shared buffer": "shares a buffer between layers",
    "integer buffer": "has an integer buffer",
    "transient buffer": "has a buffer that is not persistent",
    "tensor attribute": "has a plain tensor as an attribute",
}
TREES = ("no children", "layer twice", "layer at two depths")
PARAMETERS = ("layer twice", "shared parameter", "frozen parameter", "absent parameter")
BUFFERS = ("layer twice", "shared buffer", "integer buffer", "transient buffer", "tensor attribute")


def models(features: Sequence[str], dtype: str = "float32") -> dict[str, Any]:
    """The plain model, and one for each feature, so that a finding names the feature."""
    return {
        _FEATURES[feature]: code(f'$lib_model("{feature}", "{dtype}")')
        for feature in ("", *features)
    }


def rows(draw: Draw, name: str = "input") -> Any:
    """What a block takes."""
    return draw.plain(name, "float32", draw.pick(f"{name}.shape", ROWS, "shape"))


ROWS = {"is 2-d": (2, 3), "is 1-d": (3,)}
