"""The reference's outcome as a program that only returns it.

A reproducer runs under one interpreter. Where the target is another torch, that interpreter
cannot also be the reference, so the reference's side is played back.
"""

from dataclasses import replace
from typing import Any

from opdiff.inputs import dtypes
from opdiff.inputs.values import Array, DType, Image, Tensor
from opdiff.programs.dialects import TORCH
from opdiff.programs.literals import Literals
from opdiff.programs.program import Program
from opdiff.workers.outcomes import Outcome, Output, Returned


def recorded(program: Program, outcome: Outcome) -> Program:
    literals = Literals(TORCH)
    lines = ["# What the reference gave. Run this script under the target's interpreter."]
    if isinstance(outcome, Returned):
        result = literals.write("recorded", _value(outcome.output))
        lines += [*literals.setup, f"result = {result}"]
        if program.receiver in outcome.changed:
            lines.insert(-1, f"{program.receiver} = {result}")
    else:
        lines.append(f"raise RuntimeError({str(outcome)!r})")
    return replace(program, arrays={**program.arrays, **literals.arrays}, body="\n".join(lines))


def _value(output: Output) -> Any:
    if output.items is not None:
        items = {key: _value(item) for key, item in output.items.items()}
        return items if output.form == "dict" else list(items.values())
    if output.draws is not None:
        return [_value(replace(output, data=draw, draws=None)) for draw in output.draws]
    if output.text == "NoneType":
        return None
    if output.data is None:
        return DType(output.text) if output.text in dtypes.ALL else output.text
    if output.form == "number":
        return output.data.item()
    if output.form == "tensor":
        return Tensor(output.data, output.dtype)
    return Image(output.data) if output.form == "image" else Array(output.data)
