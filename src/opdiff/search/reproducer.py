"""Writes a script that shows one divergence, with only numpy and the two frameworks."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

from opdiff.inputs.dtypes import Data
from opdiff.language.translator import english
from opdiff.oracle.verdict import Aspect, Verdict
from opdiff.programs.dialects import Dialect
from opdiff.programs.literals import array_literal
from opdiff.programs.program import Program
from opdiff.record.finding import as_worded
from opdiff.search.divergence import Divergence
from opdiff.search.reproducer_check import Ending

_ENDING = """
print("agrees" if same else "diverges: {kind}")
sys.exit(0 if same else 1)
"""


@dataclass(frozen=True)
class Reproducer:
    title: str
    divergence: Divergence
    dialect: Dialect
    device: str
    reference: Program
    target: Program
    verdict: Verdict
    patience: float = 1
    inputs_file: str = ""

    def source(self) -> str:
        difference = self.verdict.differences[self.divergence.aspect]
        aspect, kind = difference.like or self.divergence.aspect, self.divergence.kind
        has_draws = bool(self.target.draws)
        ending = Ending(self.verdict, aspect, kind, self.dialect, has_draws, self.patience)
        dies = aspect in (Aspect.CRASH, Aspect.HANG)
        variables = dict(self.dialect.devices[self.device].variables)
        imports = ["import multiprocessing"] * dies + ["import os"] * bool(variables)
        imports += ["import sys", "", *[f"os.environ.update({variables})"] * bool(variables)]
        imports += ["import numpy as np"]
        # torch first: the other order can fail on a symbol that both libraries define.
        imports += ["import torch", f"import {self.dialect.name}"]
        imports += [*self.reference.imports, *self.target.imports]
        arrays = {**self.reference.arrays, **self.target.arrays}
        helpers = dict.fromkeys((*self.reference.helpers, *self.target.helpers))
        returned = difference.variable or "result"
        when = f"When: {english(as_worded(self.divergence.condition, kind))}."
        sections = [
            # `when` may come from a baseline file. On lines 1 and 2 it could declare an encoding.
            f"# {self.title}\n#",
            textwrap.fill(when, 96, initial_indent="# ", subsequent_indent="# "),
            "\n".join(dict.fromkeys(imports)) + "\n",
            "".join(f"{line}\n" for line in self._inputs(arrays)),
            *(f"\n{text}\n" for text in helpers),
            _function("reference", (), self.reference, returned),
            _function("target", self.dialect.start(self.device), self.target, returned),
            "\n" + ending.source(difference).strip("\n"),
        ]
        return "\n".join(filter(None, sections)) + _ENDING.format(kind=kind)

    def _inputs(self, arrays: Mapping[str, Data]) -> list[str]:
        if not self.inputs_file:
            return [f"{name} = {array_literal(data)}" for name, data in arrays.items()]
        load = f"stored = np.load({self.inputs_file!r})  # in the trace's output folder"
        return [load, *(f"{name} = stored[{name!r}]" for name in arrays)]


def _function(name: str, start: tuple[str, ...], program: Program, returned: str) -> str:
    *lines, last = (*start, *program.setup.splitlines(), *program.body.splitlines())
    if returned == "result" and last.startswith("result = "):
        lines.append(f"return {last.removeprefix('result = ')}")
    else:
        lines += [last, f"return {returned}"]
    return f"\ndef {name}():\n" + "".join(f"    {line}\n" for line in lines)
