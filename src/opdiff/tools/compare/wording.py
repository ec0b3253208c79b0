"""The sentences of a comparison."""

from opdiff.language.text import Text, text

SUBJECTS = {
    "forward": "Its output",
    "buffers": "Its running statistics",
    "loss": "The loss",
    "backward": "Its gradient",
    "clipping": "The gradient that reaches the optimizer",
    "update": "The optimizer's update",
}
KINDS = {
    "value": "{a}: off by {b} of the largest element, which is more than rounding.",
    "systematic": "{a}: off by only {b}, but all one way, as with a wrong epsilon.",
    "nonfinite": "{a}: NaN or infinity on one side only.",
    "shape": "{a}: it has another shape than torch's.",
    "distribution": "{a}: it drops another share of its input than torch's.",
    "stopped": "The gradient stops here, and does not in torch.",
    "not cleared": "The gradients of the last step were not cleared before this backward pass.",
    "training": "The model is called in eval mode, and torch's in training mode.",
    "eval": "The model is called in training mode, and torch's in eval mode.",
    "transposed": "The script has loaded this layer's {name} transposed.",
    "weight shape": "Its {name} has another shape than torch's.",
    "spare weight": "It has a {name}, and torch's layer has none.",
    "lacking weight": "It has no {name}, and torch's layer has one.",
}
NOTES = {
    "data": "{place}: the two scripts feed the model different data. It was given torch's.",
    "labels": "{place}: the two losses are of different data, so they were not compared.",
    "random": "{place}: it draws random numbers in torch, so its values were not compared.",
    "uncalled": "{place}: {name} is called in torch, but not here.",
    "by shape": "Matched by shape, since the names differ: {name}.",
    "by order": "Matched by their order, since the names differ and the shapes are equal: {name}.",
    "ambiguous": "Under that order the port differs, so it may be wrong. Settle it with --map.",
    "lacking": "The port has nothing for torch's {name}. If it has, name it with --map.",
    "spare": "torch has nothing for the port's {name}. If it has, name it with --map.",
    "no model": "The port never called a model with weights, so torch's {name} was not compared.",
    "fewer": "torch's script has {a} {name} that could be compared, and the port {b}.",
    "failed": "The port's script failed with status {name}.",
    "cut short": "The recording reached --max-mb, so not every module or step was compared.",
}
COMPARED = (
    "Compared: modules {modules}, passes {passes}, losses {losses}, gradients {gradients}, "
    "updates {updates}."
)
OWN_SLIP = "No known finding explains it, so it is likely the port's own slip."
ROUNDING = (
    "Errors up to {a} of the largest element are rounding, and no bug. The largest here is {b}."
)


def summary_of(phase: str, kind: str, size: float, tensor: str) -> Text:
    return text(KINDS[kind], a=Text(SUBJECTS.get(phase, "")), b=f"{size:.1e}", name=tensor)
