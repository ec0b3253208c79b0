"""Inputs and outcomes as they are shown."""

import numpy as np

from opdiff.inputs.dtypes import Data
from opdiff.inputs.values import Array, Call, Image, Tensor
from opdiff.oracle.verdict import Difference
from opdiff.record.masking import masked
from opdiff.workers.outcomes import Died, Outcome, Output, Raised, Returned

_SHOWN_ELEMENTS = 60


def call_text(call: Call, body: str, with_values: bool = True) -> str:
    """The inputs, in the order in which the call takes them, and the code."""
    lines = []
    for name, value in call.arguments.items():
        for leaf in Call(value=value).leaves():
            if isinstance(leaf, Tensor | Array | Image):
                dtype = leaf.dtype if isinstance(leaf, Tensor) else leaf.data.dtype
                lines.append(f"{name}: {dtype} {leaf.data.shape}")
                if with_values:
                    lines.append(_elements_text(leaf.data))
    return "\n".join([*lines, body])


def arguments_text(call: Call) -> str:
    """The inputs alone, where the code that passed them is not known."""
    plain = [
        f"{name} = {value!r}"
        for name, value in call.arguments.items()
        if not any(isinstance(leaf, Tensor | Array | Image) for leaf in Call(value=value).leaves())
    ]
    return call_text(call, "\n".join(plain)).rstrip()


def _elements_text(data: Data) -> str:
    return np.array2string(
        data, threshold=_SHOWN_ELEMENTS, separator=", ", formatter={"all": str}, max_line_width=70
    )


def evidence(outcome: Outcome | None, difference: Difference) -> str:
    """The outcome, or the input concerned, and the element that differs."""
    shown = outcome_text(outcome)
    if difference.variable:
        return f"{difference.variable} after the call: {shown}"
    leaf = outcome.output.at(difference.path) if isinstance(outcome, Returned) else None
    if leaf and leaf.data is not None and 0 < len(difference.index) == leaf.data.ndim:
        place = "".join(f"[{key!r}]" for key in difference.path) + str(list(difference.index))
        return f"{shown}\nat {place}: {leaf.data[difference.index]!s}"
    return shown


def outcome_text(outcome: Outcome | None, with_values: bool = True) -> str:
    if isinstance(outcome, Raised):
        return f"raises {outcome if with_values else masked(str(outcome))}"
    if isinstance(outcome, Died):
        return str(outcome)
    return _output_text(outcome.output, with_values) if outcome else "not run"


def _output_text(output: Output, with_values: bool) -> str:
    if output.items is not None:
        items = output.items.items()
        return "\n".join(f"[{key!r}] {_output_text(x, with_values)}" for key, x in items) or "()"
    if output.data is None:
        return f"{output.form} {output.text if with_values else masked(output.text)}"
    outline = f"{output.form} {output.dtype} {output.data.shape}"
    if not with_values:
        return outline
    if output.draws is None:
        return f"{outline}\n{_elements_text(output.data)}"
    return f"{outline}, first draws\n{_elements_text(output.draws[:4])}"
