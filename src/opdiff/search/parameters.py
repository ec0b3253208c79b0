"""Finds the parameters that both sides of a pair have, but that its case never varies."""

from typing import Any

from opdiff.catalogue.forms import is_method
from opdiff.catalogue.model import Pair
from opdiff.inputs.values import OMIT, Array, Call, Image, Tensor
from opdiff.programs.binding import Installed, renames_of
from opdiff.search.space import Space

_NOT_ABOUT_VALUES = {
    *("self", "out", "device", "layout", "memory_format", "pin_memory", "non_blocking"),
    *("requires_grad", "sparse", "sparse_grad", "generator", "_stacklevel"),
    *("size_average", "reduce"),
}
"""Placement, gradients, and deprecated spellings of `reduction`."""


def unvaried(pair: Pair, space: Space, torch: Installed, target: Installed) -> list[str]:
    case = pair.case
    # A layer is cast to its input's dtype.
    aside = {*_NOT_ABOUT_VALUES, *case.constants, *["dtype"] * case.has_weights}
    ours = sorted({*torch.names, *case.signature.names} - aside)
    renames = renames_of(pair, target, ours)
    shared = {name for name in ours if renames.get(name, name) in target.names}
    # torch names a positional parameter as it likes: `other` here, `vec2` there.
    passed = sum(parameter.by_position for parameter in case.signature.parameters)
    # A method's docstring leaves out its receiver.
    shared -= set(torch.positions[:passed] or torch.hinted[: passed - is_method(pair.torch_api)])
    optional = {p.name for p in case.signature.parameters if not p.by_position}
    calls = [sample.call for sample in dict.fromkeys(space.singles.values())]
    missed = set() if case.script or pair.target == "torch" else shared - set(case.signature.names)
    for name in set(case.signature.names) - set(case.constants):
        taken = {_fingerprint(call.arguments.get(name, OMIT)) for call in calls}
        if len(taken) < 2 or (name in optional and _fingerprint(OMIT) not in taken):
            missed.add(name)
    return sorted(missed)


def _fingerprint(value: Any) -> str:
    def plain(leaf: Any) -> Any:
        is_data = isinstance(leaf, Tensor | Array | Image)
        return (leaf.data.dtype, leaf.data.shape, hash(leaf.data.tobytes())) if is_data else leaf

    return repr(Call(value=[value]).map(plain).arguments)
