"""torch._foreach_*: a function of one operand, applied to each tensor of a list.

The tables name the function of one tensor, so each port is a loop.
"""

import textwrap
from typing import Any

from opdiff.declare import SHAPES, Call, Draw, case, policy, port, recipe

from .special import ERFC, NOT_COMPLEX, WHOLE, in_float64
from .unary import AT_ONE, EXP_LIMITS, INSIDE_ONE, STEPS, UP_TO_ONE, operand

# The functions of one tensor have cases of their own, with every shape.
_SHAPES = {label: SHAPES[label] for label in ("is 2-d", "is 0-d", "is empty on its first axis")}
# Working on copies makes what was written the result, so that it is judged up to rounding.
_ON_COPIES = "copies = [tensor.clone() for tensor in tensors]\n{}\ncopies"
_EACH_COPY = _ON_COPIES.format("for input in copies:\n{}")


def declare(api: str, judged: policy.Policy, **options: Any) -> None:
    def generate(draw: Draw) -> Call:
        first = operand(draw, "tensors0", shape=_SHAPES, **options)
        others = {
            "has two tensors": [first.dtype],
            "has one tensor": [],
            "has a float64 tensor too": ["float64"],
        }
        span = options.get("span")
        rest = [draw.plain("tensors1", dtype, (5,), span) for dtype in draw.pick("tensors", others)]
        return Call(tensors=[first, *rest])

    script = _ON_COPIES.format("$api(copies)") if api.endswith("_") else "$api(tensors)"
    case(api, "(tensors)", policy=judged, script=script)(generate)


def foreach(name: str, judged: policy.Policy = policy.ROUNDING, **options: Any) -> None:
    """Declare the plain and the in-place form. `options` are those of `operand`."""
    api = f"torch._foreach_{name}"
    declare(api, judged, **options)
    declare(f"{api}_", judged, **options)
    port(api, "paddle.*", call="[$api(tensor) for tensor in tensors]")
    port(f"{api}_", "paddle.*", call=_EACH_COPY.format("    $api(input)"))


foreach("abs", mixed=True)
foreach("acos", span=INSIDE_ONE, landmarks=UP_TO_ONE)
foreach("asin", span=INSIDE_ONE, landmarks=UP_TO_ONE)
foreach("atan")
foreach("ceil", policy.EXACT, landmarks=STEPS, mixed=True)
foreach("cos")
foreach("cosh", landmarks=EXP_LIMITS)
foreach("erf", dtype=NOT_COMPLEX)
foreach("exp", landmarks=EXP_LIMITS)
foreach("expm1", landmarks=EXP_LIMITS)
foreach("floor", policy.EXACT, landmarks=STEPS, mixed=True)
foreach("frac", landmarks=STEPS, mixed=True)
foreach("lgamma", dtype=NOT_COMPLEX, landmarks=WHOLE)
foreach("log", landmarks=AT_ONE)
foreach("log10", landmarks=AT_ONE)
foreach("log1p", landmarks=AT_ONE)
foreach("log2", landmarks=AT_ONE)
foreach("neg", policy.EXACT, mixed=True)
foreach("reciprocal")
foreach("round", policy.EXACT, landmarks=STEPS, mixed=True)
foreach("sigmoid", landmarks=EXP_LIMITS, mixed=True)
foreach("sin")
foreach("sinh", landmarks=EXP_LIMITS)
foreach("sqrt")
foreach("tan")
foreach("trunc", policy.EXACT, landmarks=STEPS, mixed=True)

declare("torch._foreach_zero_", policy.EXACT)
port("torch._foreach_zero_", "paddle.*", call=_EACH_COPY.format("    $api(input)"))

declare("torch._foreach_erfc", policy.ROUNDING, dtype=NOT_COMPLEX, mixed=True)
declare("torch._foreach_erfc_", policy.ROUNDING, dtype=NOT_COMPLEX, mixed=True)
_ERFC_IN_PLACE = _EACH_COPY.format(textwrap.indent(in_float64(ERFC, in_place=True), "    "))
recipe("torch._foreach_erfc_", "paddle", _ERFC_IN_PLACE)
*_STEPS, _RESULT = in_float64(ERFC).splitlines()
_ERFC_BODY = textwrap.indent("\n".join([*_STEPS, f"return {_RESULT}"]), "    ")
recipe(
    "torch._foreach_erfc",
    "paddle",
    f"def erfc(input):\n{_ERFC_BODY}\n[erfc(tensor) for tensor in tensors]",
)
