"""Puts a call into a compiled function."""

import re
from collections.abc import Collection, Sequence

from opdiff.catalogue.model import Pair
from opdiff.programs.dialects import Dialect

_ASSIGNED = re.compile(r"(\w+) = ")
_NAME = re.compile(r"(?<![\w.'\"])\w+(?![\w='\"])")


def obstacle(pair: Pair) -> str:
    """Why the pair is not compiled, or "". A compiler's error must never be about our own code."""
    if pair.case.script or pair.port.call:
        return "its call is code of opdiff's, and only a plain call is compiled"
    if pair.case.policy.is_random:
        return "random operations are not compiled"
    if pair.torch_api.startswith(("torchvision.transforms", "torch.utils.")):
        return "data loading is not compiled"
    return ""


def compiled(
    dialect: Dialect, steps: Sequence[str], tensors: Collection[str], count: int = 1
) -> list[str]:
    """Only the last `count` steps are compiled. A layer is built outside, as it is in a model."""
    lines, (*inner, expression) = steps[:-count], steps[-count:]
    built = {match[1] for match in map(_ASSIGNED.match, lines) if match}
    used = dict.fromkeys(_NAME.findall(" ".join([*inner, expression])))
    arguments = ", ".join(name for name in used if name in tensors and name not in built)
    return [
        *lines,
        f"def call({arguments}):",
        *(f"    {line}" for line in (*inner, f"return {expression}")),
        f"{dialect.compile.format('call')}({arguments})",
    ]
