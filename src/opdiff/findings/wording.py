"""Conditions and outcomes in plain words."""

from collections.abc import Sequence
from itertools import groupby
from os.path import commonprefix

import numpy as np

from opdiff.plan.region import Labels
from opdiff.workers.outcomes import Died, Outcome, Output, Raised

_SHOWN_ELEMENTS = 60


def subject(choice_name: str) -> str:
    return choice_name.partition(".")[0]


def when(conditions: Sequence[Labels]) -> str:
    """Several conditions are mirror images: they differ in the subject of one clause."""
    first = conditions[0]
    clauses = []
    for name, labels in first.items():
        mirrors = [n for c in conditions[1:] if name not in c for n in c if n not in first]
        clauses.append(f"{' or '.join(map(subject, (name, *mirrors)))} {_any_of(labels)}")
    separator = ", and " if any(" or " in clause for clause in clauses) else " and "
    return separator.join(clauses)


def unless(exceptions: Labels) -> str:
    return "; ".join(f"{subject(name)} {_any_of(labels)}" for name, labels in exceptions.items())


def _any_of(labels: Sequence[str]) -> str:
    """("is int32", "is int64", "has ties") reads "is int32 or int64, or has ties"."""
    phrases = []
    sentences = [label.split(" ") for label in labels]
    verbs = [words[0] for words in sentences]
    sentences.sort(key=lambda words: verbs.index(words[0]))
    for _, group in groupby(sentences, key=lambda words: words[0]):
        alike = list(group)
        shared = min(len(commonprefix(alike)), *(len(words) - 1 for words in alike))
        *most, last = (" ".join(words[shared:]) for words in alike)
        endings = f"{', '.join(most)} or {last}" if most else last
        phrases.append(" ".join([*alike[0][:shared], endings]))
    return (", or " if len(labels) > 2 else " or ").join(phrases)


def outcome_text(outcome: Outcome | None) -> str:
    if isinstance(outcome, Raised):
        return f"raises {outcome}"
    if isinstance(outcome, Died):
        return f"the process {outcome.how}"
    return _output_text(outcome.output) if outcome else "not run"


def _output_text(output: Output) -> str:
    if output.items is not None:
        return (
            "\n".join(f"[{key!r}] {_output_text(item)}" for key, item in output.items.items())
            or "()"
        )
    if output.data is None:
        return f"{output.form} {output.text}"
    data = output.data if output.draws is None else output.draws[:4]
    values = np.array2string(
        data, threshold=_SHOWN_ELEMENTS, separator=", ", formatter={"all": str}, max_line_width=70
    )
    drawn = "" if output.draws is None else ", first draws"
    return f"{output.form} {output.dtype} {output.data.shape}{drawn}\n{values}"
