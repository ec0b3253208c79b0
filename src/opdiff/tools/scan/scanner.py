"""Sets the uses in some files against one target's baselines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from msgspec import Struct

from opdiff.answers.advice import is_usable
from opdiff.answers.stored import newest_for_each
from opdiff.record.baseline import BaselineFile
from opdiff.record.finding import GRAVEST_FIRST, Finding, Kind, Severity
from opdiff.record.model import RAN, PairResult
from opdiff.tools.scan.cases import Cases
from opdiff.tools.scan.conditions import Chance, Conditions
from opdiff.tools.scan.sources import Unit, Unparsed, read_units
from opdiff.tools.scan.uses import Usage, Vocabulary, sets_modes, uses_in

Lack = Literal["no counterpart", "no kernel", "no case"]


class Place(Struct, frozen=True):
    file: str
    line: int
    column: int
    cell: int | None = None
    """In a notebook, from 1. The line is then the cell's."""
    end_column: int = 0
    line_hash: str = ""
    """Of the line's text, so that it is known again when it has moved."""

    def __str__(self) -> str:
        return f"{self.file}{f':cell {self.cell}' * bool(self.cell)}:{self.line}"


class Alert(Struct, kw_only=True):
    file: str
    line: int
    column: int
    cell: int | None
    end_column: int
    line_hash: str
    torch_api: str
    target_api: str
    id: str
    kind: Kind
    severity: Severity
    when: str
    summary: str
    chance: str
    uncertain: bool
    """A method, matched by its name alone."""
    fix: str | None
    instead: list[str]
    """Other counterparts, which have no warning for this call."""

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, self.column, self.cell, self.end_column, self.line_hash)


class Gap(Struct):
    torch_api: str
    lack: Lack
    reason: str
    uncertain: bool
    places: list[Place]


class Scan(Struct, kw_only=True):
    target: str
    version: str
    device: str
    files: int
    files_read: int
    """Those that parsed whole."""
    uses: int = 0
    checked: int = 0
    """The uses that have a counterpart which ran."""
    other_baselines: dict[str, list[str]] = {}
    """By title: the APIs that were judged on it, since the newest lacks them."""
    findings: list[Alert] = []
    gaps: list[Gap] = []
    unparsed: list[Unparsed] = []
    hidden: int = 0
    """Those that need rare input."""
    ignored: int = 0


@dataclass
class Code:
    uses: dict[str, list[Usage]] = field(default_factory=dict)
    """By file."""
    unparsed: list[Unparsed] = field(default_factory=list)
    sets_modes: bool = False


def read_code(files: Sequence[Path], vocabulary: Vocabulary) -> Code:
    code = Code()
    for file in files:
        read = list(read_units(file))
        units = [item for item in read if isinstance(item, Unit)]
        code.unparsed += [item for item in read if isinstance(item, Unparsed)]
        code.uses[str(file)] = uses_in(units, vocabulary)
        code.sets_modes = code.sets_modes or any(map(sets_modes, units))
    return code


class Scanner:
    def __init__(
        self,
        code: Code,
        baselines: Sequence[BaselineFile],
        cases: Cases,
        whole: bool,
    ) -> None:
        """`baselines` are one target's, oldest first. With `whole`, rare input counts too."""
        self._code = code
        self._identity = baselines[-1].identity
        apis = {use.api for uses in code.uses.values() for use in uses}
        self._columns = newest_for_each(baselines, apis)
        self._cases = cases
        self._whole = whole
        self._conditions: dict[str, Conditions] = {}
        self._met: dict[str, list[tuple[PairResult, Finding, Chance, str]]] = {}
        """By call: what is known of its arguments seldom differs from line to line."""

    def scan(self) -> Scan:
        uses, unparsed = self._code.uses, self._code.unparsed
        own = self._identity
        scan = Scan(
            target=own.target,
            version=own.version,
            device=own.device,
            files=len(uses),
            files_read=len(uses.keys() - {item.file for item in unparsed}),
            unparsed=unparsed,
        )
        for api, column in sorted(self._columns.items()):
            if column.identity != own:
                scan.other_baselines.setdefault(column.title, []).append(api)
        gaps: dict[str, Gap] = {}
        for file, use in ((name, own) for name in uses for own in uses[name]):
            scan.uses += 1
            place = Place(file, use.line, use.column, use.cell, use.end_column, use.line_hash)
            marks = use.ignored
            if pairs := self._counterparts(use.api):
                scan.checked += 1
                for alert, is_shown in self._alerts(use, place, pairs):
                    is_ignored = any(not ids or alert.id in ids for ids in marks)
                    scan.ignored += is_ignored and is_shown
                    scan.hidden += not is_ignored and not is_shown
                    scan.findings += [alert] * (is_shown and not is_ignored)
            elif all(marks):
                gap = gaps.setdefault(use.api, Gap(use.api, *self._lack(use.api), True, []))
                gap.uncertain &= use.uncertain
                gap.places.append(place)
        scan.findings.sort(
            key=lambda a: (GRAVEST_FIRST.index(a.severity), a.file, a.cell or 0, a.line, a.column)
        )
        scan.gaps = sorted(gaps.values(), key=lambda gap: (gap.lack, gap.torch_api))
        return scan

    def _counterparts(self, api: str) -> list[PairResult]:
        """The documented ones that run. Where there is none, those of the same name."""
        ran = [p for p in self._columns[api].by_api.get(api, []) if p.target_api and is_usable(p)]
        return [pair for pair in ran if not pair.undocumented] or ran

    def _lack(self, api: str) -> tuple[Lack, str]:
        pairs = self._columns[api].by_api.get(api, [])
        named = [pair for pair in pairs if pair.target_api]
        if lacking := [p.target_api for p in named if p.status in (*RAN, "unsupported")]:
            return (
                "no kernel",
                f"{', '.join(lacking)} cannot run on {self._columns[api].identity.device}",
            )
        if any(pair.status in RAN for pair in pairs):
            return "no counterpart", f"`opdiff explain {api}` gives a recipe"
        if untried := [pair for pair in pairs if pair.status != "missing"]:
            return "no case", untried[0].reason or f"it is {untried[0].status}"
        if named:
            return "no counterpart", named[0].reason
        if api in self._cases.apis:
            return "no counterpart", "no table names one"
        return "no case", "no table lists it"

    def _alerts(
        self, use: Usage, place: Place, pairs: Sequence[PairResult]
    ) -> Iterator[tuple[Alert, bool]]:
        call = repr((use.api, use.positional, use.keywords, use.is_open))
        if call not in self._met:
            weighed = ((p, f, *self._chance(use, p, f)) for p in pairs for f in p.findings)
            self._met[call] = [item for item in weighed if item[2]]
        met = self._met[call]
        troubled = {pair.target_api for pair, f, chance, _ in met if _matters(f, chance)}
        for pair, finding, chance, when in met:
            alert = Alert(
                file=place.file,
                line=place.line,
                column=place.column,
                cell=place.cell,
                end_column=place.end_column,
                line_hash=place.line_hash,
                torch_api=use.api,
                target_api=pair.target_api,
                id=finding.id,
                kind=finding.kind,
                severity=finding.severity,
                when=when,
                summary=finding.summary,
                chance=chance.name.lower(),
                uncertain=use.uncertain,
                fix=finding.fix.code if finding.fix else None,
                instead=[
                    p.target_api for p in pairs if p.target_api not in troubled and p is not pair
                ],
            )
            yield alert, self._whole or _matters(finding, chance)

    def _chance(self, use: Usage, pair: PairResult, finding: Finding) -> tuple[Chance, str]:
        case = self._cases.of(use.api)
        if case is None:
            return Chance.POSSIBLE, finding.when
        if use.api not in self._conditions:
            self._conditions[use.api] = Conditions(
                case, use.api, pair.torch_signatures, self._code.sets_modes
            )
        return self._conditions[use.api].chance(finding, use)


def _matters(finding: Finding, chance: Chance) -> bool:
    """An error announces itself, so only a likely one is worth a warning."""
    if finding.kind == "accepts" or finding.torch_rejects or finding.marginal:
        return False
    return chance >= (Chance.POSSIBLE if finding.severity == "silent" else Chance.LIKELY)
