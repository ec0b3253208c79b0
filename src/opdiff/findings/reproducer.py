"""Writes a script that shows one divergence, with only numpy and the two frameworks."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

from opdiff.findings.divergence import Divergence
from opdiff.inputs.dtypes import Data
from opdiff.oracle.verdict import Aspect, Difference, Verdict
from opdiff.programs.dialects import TORCH, Dialect
from opdiff.programs.gradients import GRADIENTS
from opdiff.programs.literals import array_literal
from opdiff.programs.program import Program
from opdiff.workers.outcomes import Outcome, Output, Returned
from opdiff.workers.worker import TIME_LIMIT

_ENDING = """
print("agrees" if same else "diverges: {kind}")
sys.exit(0 if same else 1)
"""
_RAISES = """
print("torch:", reference())
try:
    print("{name}:", target())
    same = True
except Exception as error:
    print("{name} raises", repr(error))
    same = False
"""
_ACCEPTS = """
def rejects(name, call):
    try:
        print(name, "returns", call())
    except Exception as error:
        print(name, "raises", repr(error))
        return True
    return False


same = rejects("torch", reference) == rejects("{name}", target)
"""
_DIES = """
def survive():
    try:
        print("{name}:", target())
    except Exception as error:
        print("{name} raises", repr(error))


child = multiprocessing.get_context("fork").Process(target=survive)
child.start()
child.join({seconds})
print("the child", "still runs" if child.is_alive() else f"ended with code {{child.exitcode}}")
same = child.exitcode == 0
child.kill()
"""
_OUTLINE = """
def outline(value):
    if isinstance(value, dict):
        return {key: outline(item) for key, item in value.items()}
    return [outline(item) for item in value] if isinstance(value, (list, tuple)) else value is None


"""
_FREQUENCY = """
def frequency(draws):
    draws = np.real(draws).reshape(len(draws), -1).astype(float)
    draws = np.nan_to_num(draws, nan=1e9, posinf=1e9, neginf=-1e9)
    return np.mean({event})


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

    @property
    def aspect(self) -> Aspect:
        return self.verdict.differences[self.divergence.aspect].like or self.divergence.aspect

    def source(self) -> str:
        difference = self.verdict.differences[self.divergence.aspect]
        dies = self.aspect in (Aspect.CRASH, Aspect.HANG)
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
        when = f"When: {self.divergence.when}."
        sections = [
            # `when` may come from a baseline file. On lines 1 and 2 it could declare an encoding.
            f"# {self.title}\n#",
            textwrap.fill(when, 96, initial_indent="# ", subsequent_indent="# "),
            "\n".join(dict.fromkeys(imports)) + "\n",
            "".join(f"{line}\n" for line in self._inputs(arrays)),
            *(f"\n{text}\n" for text in helpers),
            _function("reference", (), self.reference, returned),
            _function("target", self.dialect.start(self.device), self.target, returned),
            "\n" + self._check(difference).strip("\n"),
        ]
        ending = _ENDING.format(kind=self.divergence.kind)
        return "\n".join(filter(None, sections)) + ending

    def _inputs(self, arrays: Mapping[str, Data]) -> list[str]:
        if not self.inputs_file:
            return [f"{name} = {array_literal(data)}" for name, data in arrays.items()]
        load = f"stored = np.load({self.inputs_file!r})  # in the trace's output folder"
        return [load, *(f"{name} = stored[{name!r}]" for name in arrays)]

    def _check(self, difference: Difference) -> str:
        name = "target" if self.dialect is TORCH else self.dialect.name
        match self.aspect:
            case Aspect.CRASH | Aspect.HANG:
                return _DIES.format(name=name, seconds=f"{TIME_LIMIT * self.patience:g}")
            case Aspect.RAISES:
                return _RAISES.format(name=name)
            case Aspect.ACCEPTS:
                return _ACCEPTS.format(name=name)
        helper, expected, actual, same = self._comparison(difference)
        return (
            f"{helper}expected = {expected}\nactual = {actual}\n"
            f'print("torch:", expected)\nprint("{name}:", actual)\nsame = {same}'
        )

    def _comparison(self, difference: Difference) -> tuple[str, str, str, str]:
        """A helper function, what to take from each side, and the test of the two."""
        first = "[0]" if self.target.draws else ""
        place = first + "".join(f"[{key!r}]" for key in difference.path)
        ours, theirs = f"reference(){place}", f"target(){place}"
        equal = "actual == expected"
        if self.aspect is Aspect.STRUCTURE and self.divergence.kind == "gradient":
            take = f"[{GRADIENTS!r}].get({difference.path[-1]!r})"
            return "", f"reference(){take}", f"target(){take}", "actual is not None"
        if self.aspect is Aspect.STRUCTURE:
            return _OUTLINE, ours, theirs, "outline(actual) == outline(expected)"
        if self.aspect is Aspect.FORM:
            return "", f"type({ours}).__name__", f"type({theirs}).__name__", equal
        if self.aspect is Aspect.MUTATION:
            ours, theirs = (f"np.array({side}.tolist())" for side in (ours, theirs))
            return "", ours, theirs, "np.array_equal(actual, expected, equal_nan=True)"

        sides = [
            (ours, TORCH, _leaf(self.verdict.expected, difference), "reference()"),
            (theirs, self.dialect, _leaf(self.verdict.actual, difference), "target()"),
        ]
        if sides[0][2].form == "str":
            return "", ours, theirs, equal
        if sides[0][2].data is None:
            ours, theirs = (f'str({side}).split(".")[-1].lower()' for side in (ours, theirs))
            return "", ours, theirs, equal
        if self.aspect is Aspect.DTYPE:
            ours, theirs = (_dtype_name(code, leaf) for code, _, leaf, _ in sides)
            return "", ours, theirs, equal
        close = f"abs(actual - expected) <= {difference.tolerance:.2g}"
        if self.target.draws:
            ours, theirs = (
                f"[{_to_numpy('draw', dialect, leaf)} for draw in {call}]"
                for _, dialect, leaf, call in sides
            )
            if self.aspect is Aspect.SHAPE:
                return "", f"{{d.shape for d in {ours}}}", f"{{d.shape for d in {theirs}}}", equal
            helper = _FREQUENCY.format(event=difference.event)
            return helper, f"frequency({ours})", f"frequency({theirs})", close

        ours, theirs = (_to_numpy(code, dialect, leaf) for code, dialect, leaf, _ in sides)
        if self.aspect is Aspect.DISTRIBUTION:
            helper = _FREQUENCY.format(event=difference.event)
            return helper, f"frequency({ours})", f"frequency({theirs})", close
        if self.aspect is Aspect.SHAPE:
            return "", f"{ours}.shape", f"{theirs}.shape", equal
        at = f"[{', '.join(map(str, difference.index))}].item()" if difference.index else ".item()"
        if not any(
            leaf.data is not None and leaf.data.dtype.kind in "fc" for _, _, leaf, _ in sides
        ):
            return (
                "",
                ours,
                theirs,
                (
                    f"abs(actual{at} - expected{at}) <= {difference.tolerance:g}"
                    if difference.tolerance
                    else f"actual{at} == expected{at}"
                ),
            )
        # The oracle's envelope lies around the float64 result. torch is well inside it, so
        # half its width from torch still separates a right answer from this one.
        tolerance = f"rtol=0, atol={difference.tolerance / 2:.2g}"
        return (
            "",
            ours,
            theirs,
            f"np.isclose(actual{at}, expected{at}, {tolerance}, equal_nan=True)",
        )


def _function(name: str, start: tuple[str, ...], program: Program, returned: str) -> str:
    *lines, last = (*start, *program.setup.splitlines(), *program.body.splitlines())
    if returned == "result" and last.startswith("result = "):
        lines.append(f"return {last.removeprefix('result = ')}")
    else:
        lines += [last, f"return {returned}"]
    return f"\ndef {name}():\n" + "".join(f"    {line}\n" for line in lines)


def _leaf(outcome: Outcome | None, difference: Difference) -> Output:
    assert isinstance(outcome, Returned)
    leaf = outcome.output.at(difference.path)
    assert leaf is not None
    return leaf


def _to_numpy(code: str, dialect: Dialect, leaf: Output) -> str:
    if leaf.form != "tensor":
        return f"np.asarray({code})"
    return (dialect.bfloat16_to_numpy if leaf.dtype == "bfloat16" else dialect.to_numpy).format(
        code
    )


def _dtype_name(code: str, leaf: Output) -> str:
    if leaf.form != "tensor":
        return f"np.asarray({code}).dtype.name"
    return f'str({code}.dtype).split(".")[-1].lower()'
