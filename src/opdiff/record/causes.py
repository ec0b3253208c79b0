"""Gathers the findings of different pairs that have one cause."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence

from opdiff.record.model import GRAVEST_FIRST, Finding, Member, PairResult, SharedCause

_PLACE = re.compile(r"^\w+(\[[^\]]*\])+: ")
_PARTICULARS = re.compile(
    r"\[\w+\]|For '\w+'|(?i:b?float|u?int|complex)\d*\b|\b[Bb]ool\b|\bdouble\b|-?\d+"
)
_SAYS_LITTLE = re.compile(r"argument|Failed calling|^\w+: .{0,40}$")
"""Errors that unrelated faults share."""


def shared_causes(pairs: Sequence[PairResult]) -> list[SharedCause]:
    groups: dict[tuple[str, ...], list[tuple[PairResult, Finding]]] = defaultdict(list)
    titles: dict[tuple[str, ...], str] = {}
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


def _sign_of(pair: PairResult, finding: Finding) -> tuple[str, str]:
    """What the findings of one cause have in common, and that in words."""
    summary = _PLACE.sub("", finding.summary)
    choices = finding.witness.choices
    if finding.kind == "dtype":
        title = f"the result is {summary}: {finding.when}"
    elif finding.phase == "initial":
        title = "a new layer's weights have another distribution"
    elif finding.kind == "raises" and not _SAYS_LITTLE.search(summary):
        return _PARTICULARS.sub("", summary)[:90], summary
    elif finding.kind == "mutation" and "overwritten" in finding.witness.call:
        title = "a view in one framework is a copy in the other"
    elif (
        finding.kind in ("value", "nonfinite")
        and pair.family.startswith("reducing")
        and any("empty" in label for label in choices.values())
    ):
        title = "reductions of empty input"
    else:
        title = f"{pair.operation or pair.torch_api}: {finding.when}"
    return title, title


def _cause(
    key: tuple[str, ...], title: str, members: list[tuple[PairResult, Finding]]
) -> SharedCause:
    members.sort(key=lambda m: (GRAVEST_FIRST.index(m[1].severity), m[0].undocumented))
    pair, finding = members[0]
    return SharedCause(
        id=hashlib.sha256(repr(key).encode()).hexdigest()[:12],
        target=pair.target,
        kind=finding.kind,
        severity=finding.severity,
        title=title,
        members=[Member(p.torch_api, p.target_api, f.id) for p, f in members],
    )
