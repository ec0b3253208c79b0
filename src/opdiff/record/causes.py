"""Gathers the findings that have one cause: by cases/causes.csv, or else by what they share."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from opdiff.catalogue.tables import read_table
from opdiff.language.options import WITH_OUT
from opdiff.language.text import Condition, Text, text, verbatim
from opdiff.language.translator import english
from opdiff.record.finding import Finding
from opdiff.record.model import Member, PairResult, SharedCause

_PARTICULARS = r"\[\w+\]|For '\w+'|(?i:b?float|u?int|complex)\d*\b|\b[Bb]ool\b|\bdouble\b|-?\d+"
_SAYS_LITTLE = r"argument|Failed calling|^\w+: .{0,40}$"
"""Errors that unrelated faults share."""
_OF_THE_FRAMEWORK = (WITH_OUT, ".base", ".writes", ".order")
"""Choices whose findings come of how a framework works, whichever the operation."""

Sign = tuple[str, ...]
Found = tuple[PairResult, Finding]


def shared_causes(pairs: Sequence[PairResult]) -> list[SharedCause]:
    """The gravest first. One with a single pair is listed only if it is explained."""
    return [c for c in causes_of(pairs) if c.why or len({m.key for m in c.members}) > 1]


def causes_of(pairs: Sequence[PairResult]) -> list[SharedCause]:
    groups: dict[Sign, list[Found]] = defaultdict(list)
    for pair in (pair for pair in pairs if not pair.is_ours):
        for finding in pair.findings:
            why = why_of(pair, finding)
            sign = ("explained", why) if why else _sign_of(pair, finding)[0]
            groups[(pair.target, *sign)].append((pair, finding))
    causes = [_cause(sign, members) for sign, members in groups.items()]
    return sorted(causes, key=lambda cause: (cause.rank, cause.id))


def why_of(pair: PairResult, finding: Finding) -> str:
    """The English of the first row that fits, which is its key in the catalogue too."""
    clauses = next(iter(finding.conditions), {})
    options = {f"{name} {label}" for name, labels in clauses.items() for label in labels}
    options |= {*clauses} or {"always"}
    kinds = {"", "initial" if finding.phase == "initial" else finding.kind}
    for row in _explained(pair.torch_api, pair.target_api):
        # A row without options speaks of ordinary calls. A corner may have another cause.
        fits = (
            options.issuperset(row["options"].split(" & "))
            if row["options"]
            else finding.is_ordinary
        )
        if fits and not kinds.isdisjoint(row["kinds"].split(" ")):
            return row["why"]
    return ""


@cache
def _explained(torch_api: str, target_api: str) -> list[dict[str, str]]:
    def fits(name: str, patterns: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in patterns.split())

    rows = (row for row in _rows() if fits(target_api, row["target_apis"]))
    return [row for row in rows if fits(torch_api, row["torch_apis"])]


@cache
def _rows() -> list[dict[str, str]]:
    return read_table("causes.csv")


def _sign_of(pair: PairResult, finding: Finding) -> tuple[Sign, Text]:
    """What the findings of one cause have in common, and that in words."""
    difference = finding.difference or verbatim(finding.summary)
    choices, kind = finding.witness.choices, finding.kind
    operation = pair.operation or pair.torch_api
    # The functions and layers of one operation, in any number of dimensions.
    stem = re.sub(r"_|\dd$|^lazy", "", operation.rpartition(".")[2].lower())
    if finding.phase == "initial":
        return (stem, "initial"), text("{a}: {b}", a=operation, b=finding.worded)
    if kind == "dtype":
        title = text("the result is {a}: {b}", a=difference, b=finding.worded)
    elif general := {n: [x] for n, x in choices.items() if n.endswith(_OF_THE_FRAMEWORK)}:
        title = text("{words}", words=Condition([general]))
        return (kind, *(label for (label,) in general.values())), title
    elif kind == "raises" and not re.search(_SAYS_LITTLE, error := english(difference)):
        return (kind, re.sub(_PARTICULARS, "", error)[:90]), difference
    elif kind == "mutation" and "overwritten" in finding.witness.call:
        title = Text("a view in one framework is a copy in the other")
    elif (
        kind in ("value", "nonfinite")
        and pair.family.startswith("reducing")
        and any("empty" in label for label in choices.values())
    ):
        title = Text("reductions of empty input")
    else:
        title = text("{a}: {b}", a=operation, b=finding.worded)
        clauses = next(iter(finding.conditions), {})
        if arguments := sorted(name for name in clauses if name in choices and "." not in name):
            # One option that is mishandled shows in several kinds, and one repair cures them all.
            grade = f"{finding.severity == 'loud'} {finding.reach == 'unusual'} {bool(finding.fix)}"
            return (stem, *arguments, grade), title
        return (stem, kind, finding.when), title
    return (kind, english(title)), title


def _cause(sign: Sign, members: list[Found]) -> SharedCause:
    members.sort(key=lambda member: (member[1].rank, member[0].undocumented))
    pair, finding = members[0]
    why = why_of(pair, finding)
    title = Text(why) if why else _sign_of(pair, finding)[1]
    hitting = (f for _, f in members if (f.severity == "edge") == (finding.severity == "edge"))
    return SharedCause(
        id=hashlib.sha256(repr(sign).encode()).hexdigest()[:12],
        target=pair.target,
        kind=finding.kind,
        severity=finding.severity,
        title=english(title),
        heading=title,
        members=[Member(p.torch_api, p.target_api, f.id) for p, f in members],
        reach=finding.reach,
        models=len({model for f in hitting for model in f.models}),
        why=why,
    )
