"""Sets the uses in some files against one target's baselines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict

from opdiff.answers.stored import newest_for_each
from opdiff.record.baseline import BaselineFile
from opdiff.record.causes import why_of
from opdiff.record.finding import GRAVEST_FIRST, Finding
from opdiff.record.model import RAN, PairResult
from opdiff.tools.scan.cases import Cases
from opdiff.tools.scan.choices import Choices
from opdiff.tools.scan.conditions import Chance, Conditions
from opdiff.tools.scan.ported import in_torchs_terms, may_lurk
from opdiff.tools.scan.results import Alert, Gap, InitialWeights, Lack, Place, Scan
from opdiff.tools.scan.sources import Unit, Unparsed, read_units
from opdiff.tools.scan.uses import Usage, Vocabulary, sets_modes, uses_in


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
        self._chosen: dict[tuple[str, str], Choices] = {}
        self._initial: dict[str, set[str]] = {}
        self._met: dict[str, list[_Met]] = {}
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
            if self._choices(use.api, use.ported).weighed or self._is_in_library(use):
                scan.checked += 1
                self._judge(use, place, scan)
            elif all(use.ignored):
                gap = gaps.setdefault(use.api, Gap(use.api, *self._lack(use.api), True, []))
                gap.uncertain &= use.uncertain
                gap.places.append(place)
        scan.findings.sort(
            key=lambda a: (GRAVEST_FIRST.index(a.severity), a.file, a.cell or 0, a.line, a.column)
        )
        scan.initial_weights = [InitialWeights(f, sorted(a)) for f, a in self._initial.items()]
        scan.gaps = sorted(gaps.values(), key=lambda gap: (gap.lack, gap.torch_api))
        return scan

    def _choices(self, api: str, ported: str) -> Choices:
        if (api, ported) not in self._chosen:
            pairs = self._columns[api].by_api.get(api, [])
            own = [p for p in pairs if ported in ("", p.target_api) or p.is_in_library]
            self._chosen[api, ported] = Choices(own)
        return self._chosen[api, ported]

    def _is_in_library(self, use: Usage) -> bool:
        return not use.ported and bool(self._choices(use.api, "").ranked)

    def _judge(self, use: Usage, place: Place, scan: Scan) -> None:
        choices = self._choices(use.api, use.ported)
        use = in_torchs_terms(use, choices.ranked[0]) if use.ported else use
        met = self._met_by(use)
        troubled = {item.pair.target_api for item in met if item.needs_change}
        warned = choices.to_warn_of(troubled)
        is_told = False
        for item in met:
            is_shown = self._whole or (item.matters and item.pair.target_api in warned)
            if any(not ids or item.finding.id in ids for ids in use.ignored):
                scan.ignored += is_shown
            elif item.is_initial:
                if item.matters and item.pair.target_api in warned:
                    self._initial.setdefault(place.file, set()).add(use.api)
            elif is_shown:
                scan.findings.append(_alert(use, place, item, choices.others(item.pair, troubled)))
                is_told |= item.needs_change and item.pair.target_api in warned
            else:
                scan.hidden += 1
        if is_told or (all(use.ignored) and not troubled & warned and choices.respells(use)):
            scan.answers.append(choices.answer(use, place, troubled, is_told))

    def _met_by(self, use: Usage) -> list["_Met"]:
        call = repr((use.api, use.ported, use.positional, use.keywords, use.is_open))
        if call not in self._met:
            pairs = self._choices(use.api, use.ported).weighed
            found = (
                (p, f) for p in pairs for f in p.findings if not use.ported or may_lurk(f, use)
            )
            weighed = (_Met(p, f, *self._chance(use, p, f)) for p, f in found)
            self._met[call] = [item for item in weighed if item.chance]
        return self._met[call]

    def _lack(self, api: str) -> tuple[Lack, str]:
        pairs = self._columns[api].by_api.get(api, [])
        named = [pair for pair in pairs if not pair.is_ours]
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

    def _chance(self, use: Usage, pair: PairResult, finding: Finding) -> tuple[Chance, str]:
        case = self._cases.of(use.api)
        if case is None:
            return Chance.POSSIBLE, finding.when
        if use.api not in self._conditions:
            self._conditions[use.api] = Conditions(
                case, use.api, pair.torch_signatures, self._code.sets_modes
            )
        return self._conditions[use.api].chance(finding, use)


class _Met(NamedTuple):
    pair: PairResult
    finding: Finding
    chance: Chance
    when: str

    @property
    def is_initial(self) -> bool:
        return self.finding.phase == "initial"

    @property
    def matters(self) -> bool:
        """An error announces itself, so only a likely one is worth a warning."""
        finding = self.finding
        if finding.kind == "accepts" or finding.torch_rejects or finding.marginal:
            return False
        return self.chance >= (Chance.POSSIBLE if finding.severity == "silent" else Chance.LIKELY)

    @property
    def needs_change(self) -> bool:
        return self.matters and self.finding.severity != "edge"


def _alert(use: Usage, place: Place, met: _Met, instead: list[str]) -> Alert:
    finding = met.finding
    return Alert(
        **asdict(place),
        torch_api=use.api,
        target_api=met.pair.target_api,
        id=finding.id,
        kind=finding.kind,
        severity=finding.severity,
        when=met.when,
        summary=finding.summary,
        why=why_of(met.pair, finding),
        chance=met.chance.name.lower(),
        uncertain=use.uncertain,
        fix=finding.fix.code if finding.fix else None,
        instead=instead,
    )
