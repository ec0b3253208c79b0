"""Gathers the findings of different pairs that have one cause."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence

from opdiff.language.text import Text, text, verbatim
from opdiff.language.translator import english
from opdiff.record.finding import GRAVEST_FIRST, Finding
from opdiff.record.model import Member, PairResult, SharedCause

_PARTICULARS = r"\[\w+\]|For '\w+'|(?i:b?float|u?int|complex)\d*\b|\b[Bb]ool\b|\bdouble\b|-?\d+"
_SAYS_LITTLE = r"argument|Failed calling|^\w+: .{0,40}$"
"""Errors that unrelated faults share."""


def shared_causes(pairs: Sequence[PairResult]) -> list[SharedCause]:
    groups: dict[tuple[str, ...], list[tuple[PairResult, Finding]]] = defaultdict(list)
    titles: dict[tuple[str, ...], Text] = {}
    # A recipe is ours, so what it gets wrong is no cause of the vendor's.
    for pair in (pair for pair in pairs if pair.target_api):
        for finding in pair.findings:
            sign, title = _sign_of(pair, finding)
            key = (pair.target, finding.kind, sign)
            groups[key].append((pair, finding))
            titles.setdefault(key, title)
    causes = [
        _cause(key, titles[key], members)
        for key, members in groups.items()
        if len({id(pair) for pair, _ in members}) > 1
    ]
    return sorted(causes, key=lambda c: (GRAVEST_FIRST.index(c.severity), -len(c.members), c.id))


def _sign_of(pair: PairResult, finding: Finding) -> tuple[str, Text]:
    """What the findings of one cause have in common, and that in words."""
    difference = finding.difference or verbatim(finding.summary)
    choices = finding.witness.choices
    if finding.kind == "dtype":
        title = text("the result is {a}: {b}", a=difference, b=finding.worded)
    elif finding.phase == "initial":
        title = Text("a new layer's weights have another distribution")
    elif finding.kind == "raises" and not re.search(_SAYS_LITTLE, error := english(difference)):
        return re.sub(_PARTICULARS, "", error)[:90], difference
    elif finding.kind == "mutation" and "overwritten" in finding.witness.call:
        title = Text("a view in one framework is a copy in the other")
    elif (
        finding.kind in ("value", "nonfinite")
        and pair.family.startswith("reducing")
        and any("empty" in label for label in choices.values())
    ):
        title = Text("reductions of empty input")
    else:
        title = text("{a}: {b}", a=pair.operation or pair.torch_api, b=finding.worded)
    return english(title), title


def _cause(
    key: tuple[str, ...], title: Text, members: list[tuple[PairResult, Finding]]
) -> SharedCause:
    members.sort(key=lambda m: (GRAVEST_FIRST.index(m[1].severity), m[0].undocumented))
    pair, finding = members[0]
    return SharedCause(
        id=hashlib.sha256(repr(key).encode()).hexdigest()[:12],
        target=pair.target,
        kind=finding.kind,
        severity=finding.severity,
        title=english(title),
        heading=title,
        members=[Member(p.torch_api, p.target_api, f.id) for p, f in members],
    )
