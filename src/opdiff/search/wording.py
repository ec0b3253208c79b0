"""Conditions and outcomes in plain words."""

from collections.abc import Mapping, Sequence
from itertools import groupby, takewhile

import numpy as np

from opdiff.inputs import dtypes
from opdiff.inputs.dtypes import Data
from opdiff.inputs.values import Array, Call, Image, Tensor
from opdiff.oracle.verdict import NO_OUTPUT, Aspect
from opdiff.record.masking import masked
from opdiff.record.model import Phase
from opdiff.search.region import Labels
from opdiff.workers.outcomes import Died, Outcome, Output, Raised

_SHOWN_ELEMENTS = 60
_PHASES = {
    "backward": "in the backward pass",
    "repeated backward": "some calls after the backward pass",
    "initial": "in the initial weights",
}
_DTYPE_GROUPS = {
    "is floating-point": frozenset(f"is {dtype}" for dtype in dtypes.FLOATS),
    "is integer": frozenset(f"is {dtype}" for dtype in dtypes.INTEGERS),
    "is complex": frozenset(f"is {dtype}" for dtype in dtypes.COMPLEX),
}


def subject(choice_name: str) -> str:
    return choice_name.partition(".")[0]


def when(conditions: Sequence[Mapping[str, Sequence[str]]]) -> str:
    """Several conditions are mirror images: they differ in the subject of one clause."""
    first = conditions[0]
    clauses = []
    for name, labels in first.items():
        mirrors = [n for c in conditions[1:] if name not in c for n in c if n not in first]
        clauses.append((" or ".join(map(subject, (name, *mirrors))), _any_of(labels)))
    sentences = [
        f"{who} {_and([predicate for _, predicate in about])}"
        for who, about in groupby(clauses, key=lambda clause: clause[0])
    ]
    return _and(sentences)


def in_phase(condition: str, aspect: Aspect, phase: Phase) -> str:
    """A wrong gradient's kind says so already; an error's does not."""
    if phase == "forward" or (phase == "backward" and aspect not in NO_OUTPUT):
        return condition
    return _PHASES[phase] if condition == "always" else f"{_PHASES[phase]}, {condition}"


def unless(exceptions: Labels) -> str:
    return "; ".join(f"{subject(name)} {_any_of(labels)}" for name, labels in exceptions.items())


def _and(parts: Sequence[str]) -> str:
    has_lists = any(" or " in part or " and " in part for part in parts)
    return (", and " if has_lists else " and ").join(parts)


def _any_of(labels: Sequence[str]) -> str:
    """("is int32", "is int64", "has ties") reads "is int32 or int64, or has ties"."""
    for name, members in _DTYPE_GROUPS.items():
        if members.issubset(labels):
            labels = list(dict.fromkeys(name if label in members else label for label in labels))
    by_verb: dict[str, list[list[str]]] = {}
    for words in map(str.split, labels):
        by_verb.setdefault(words[0], []).append(words)
    phrases = []
    for alike in by_verb.values():
        # Each keeps at least its last word.
        shared = list(
            takewhile(
                lambda w: len(set(w)) == 1 and "(" not in w[0],
                zip(*(a[:-1] for a in alike), strict=False),
            )
        )
        *most, last = (" ".join(words[len(shared) :]) for words in alike)
        endings = f"{', '.join(most)} or {last}" if most else last
        phrases.append(" ".join([*alike[0][: len(shared)], endings]))
    return (", or " if len(labels) > 2 else " or ").join(phrases)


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


def outcome_text(outcome: Outcome | None, with_values: bool = True) -> str:
    if isinstance(outcome, Raised):
        return f"raises {outcome if with_values else masked(str(outcome))}"
    if isinstance(outcome, Died):
        return f"the process {outcome.how}"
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
