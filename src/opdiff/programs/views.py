"""A view: numpy code that takes from a result the part that torch specifies.

A program with a view returns both. The raw result is judged by structure, shape and dtype, and
the view by value.
"""

import re
from collections.abc import Sequence

from opdiff.catalogue.signature import Signature
from opdiff.inputs.values import Call
from opdiff.programs.dialects import Dialect
from opdiff.programs.literals import Literals
from opdiff.programs.spellings import Templated

RAW, VIEWED = "returned", "compared"

_AS_NUMPY = """\
def as_numpy(x):
    if isinstance(x, (list, tuple)):
        return [as_numpy(item) for item in x]
    if not isinstance(x, {name}.Tensor):
        return x
    return {widened} if "bfloat16" in str(x.dtype).lower() else {plain}"""
# A view may fail on a result of the wrong shape, which is not an error of the API.
APPLIED = f"""\
try:
    seen = view(as_numpy(result))
except Exception:
    seen = None
result = {{"{RAW}": result, "{VIEWED}": seen}}"""


def definitions(
    view: str, signature: Signature, call: Call, dialect: Dialect, tensors: Sequence[str]
) -> list[str]:
    """Lines that define `as_numpy`, `view`, and `after`: the tensors as the call left them."""
    literals = Literals(dialect, tensors_as_arrays=True)
    *steps, expression = Templated(signature, view).write(call, literals)
    as_numpy = _AS_NUMPY.format(
        name=dialect.name,
        widened=dialect.bfloat16_to_numpy.format("x"),
        plain=dialect.to_numpy.format("x"),
    )
    body = (*literals.setup, *steps, f"return {expression}")
    lines = [as_numpy, "def view(result):", *(f"    {line}" for line in body)]
    if re.search(r"\bafter\[", view):
        entries = ", ".join(f'"{name}": as_numpy({name})' for name in tensors)
        lines.append(f"after = {{{entries}}}")
    return lines
