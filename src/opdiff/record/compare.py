"""What changed between two runs. Only an input that ran can say that a finding is fixed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from opdiff.errors import OpdiffError
from opdiff.record.baseline import Baseline, KnownPair, PairKey
from opdiff.record.gate import RAN, SHIFTS
from opdiff.record.lifetimes import outcome_in
from opdiff.record.matching import is_known, same_kind
from opdiff.record.model import Finding, KnownFinding


class Change(Struct, kw_only=True):
    """A finding that came, went or changed. For a pair's status, its fields are empty."""

    torch_api: str
    target: str
    target_api: str
    id: str = ""
    kind: str = ""
    severity: str = ""
    when: str = ""
    summary: str = ""
    note: str = ""
    """What changed, or how far the change is proven."""
    fails: bool = False
    """It is for the worse, and does not shift from run to run."""
    side: Literal["old", "new"] = "new"
    """The run that the finding is from."""
    reproducer: str = ""


class Sides(Struct):
    old: str
    new: str
    pairs: int
    """Those that both have."""
    left_out: int
    """Those that only one has."""


class Changes(Struct, kw_only=True):
    compared: dict[str, Sides] = {}
    new: list[Change] = []
    fixed: list[Change] = []
    changed: list[Change] = []
    unconfirmed: list[Change] = []
    """No longer reported, but not shown to be fixed."""

    @property
    def fails(self) -> bool:
        return any(change.fails for change in (*self.new, *self.changed))


def changes_between(old: Mapping[str, Baseline], new: Mapping[str, Baseline]) -> Changes:
    targets = [target for target in new if target in old]
    if not targets:
        names = (" and ".join(side) or "nothing" for side in (old, new))
        raise OpdiffError("the runs share no target: one has {}, the other {}".format(*names))
    changes = Changes()
    for target in targets:
        before, after = old[target].pairs, new[target].pairs
        shared = sorted(before.keys() & after.keys())
        left_out = len(before.keys() ^ after.keys())
        changes.compared[target] = Sides(
            old[target].title, new[target].title, len(shared), left_out
        )
        for key in shared:
            _PairChanges(target, key, before[key], after[key], changes).collect()
    return changes


@dataclass(frozen=True)
class _PairChanges:
    target: str
    key: PairKey
    old: KnownPair
    new: KnownPair
    into: Changes

    def collect(self) -> None:
        old, new = self.old, self.new
        if old.status != new.status and not {old.status, new.status} <= set(RAN):
            stopped = old.status in RAN and new.status != "excluded"
            note = f"was {old.status}, now {new.status}"
            self.into.changed.append(self._change(None, note, fails=stopped))
        olds = {finding.id: finding for finding in old.findings}
        arrivals = []
        for finding in new.findings:
            if (was := olds.pop(finding.id, None)) is None:
                arrivals.append(finding)
            elif (was.severity, was.slight) != (finding.severity, finding.slight):
                self._succeed(finding, [was])
        heirs = {id: self._heir(finding, arrivals) for id, finding in olds.items()}
        for finding in arrivals:
            if forebears := [olds[id] for id, heir in heirs.items() if heir is finding]:
                self._succeed(finding, forebears)
            else:
                self._arrive(finding)
        for id, finding in olds.items():
            if heirs[id] is None:
                self._leave(finding)

    def _heir(self, was: KnownFinding, arrivals: Sequence[KnownFinding]) -> KnownFinding | None:
        """The new finding that is the old one under another condition."""
        alike = [f for f in arrivals if same_kind(f.kind, was.kind) and f.phase == was.phase]
        if outcome_in(self.new, was) == "agrees":
            # Mended in part, unless the new finding's own input used to agree.
            rest = (f for f in alike if is_known(f, [was]) and outcome_in(self.old, f) != "agrees")
            return next(rest, None)
        related = (f for f in alike if is_known(f, [was]) or is_known(was, [f]))
        return next(related, None)

    def _succeed(self, finding: KnownFinding, forebears: Sequence[KnownFinding]) -> None:
        was = "; ".join(
            f"{f.kind} ({f.severity}{', slight' * f.slight}): {f.when}" for f in forebears
        )
        worse = not is_known(finding, self.old.findings)
        self.into.changed.append(self._change(finding, f"was {was}", fails=worse))

    def _arrive(self, finding: KnownFinding) -> None:
        outcome = outcome_in(self.old, finding)
        if outcome and same_kind(outcome, finding.kind):
            note = "its input differed before too, under another finding"
            self.into.changed.append(self._change(finding, note))
            return
        if outcome is None and is_known(finding, self.old.findings):
            self.into.changed.append(self._change(finding, "a wider finding covered it before"))
            return
        if self.old.status not in RAN:
            note = f"the pair was {self.old.status} before"
        elif outcome:
            note = f"its input {'agreed' if outcome == 'agrees' else f'gave {outcome}'} before"
        else:
            note = "the old run has no verdict on this very input"
        self.into.new.append(self._change(finding, note, fails=True))

    def _leave(self, finding: KnownFinding) -> None:
        outcome = outcome_in(self.new, finding)
        if outcome == "agrees":
            self.into.fixed.append(self._change(finding, "its input ran and agreed"))
        elif outcome:
            now = "still differs" if same_kind(outcome, finding.kind) else f"now gives {outcome}"
            self.into.changed.append(self._change(finding, f"its input {now}"))
        else:
            ran = self.new.status in RAN
            why = "the new run has no verdict on its input" if ran else f"now {self.new.status}"
            self.into.unconfirmed.append(self._change(finding, why))

    def _change(self, finding: KnownFinding | None, note: str, fails: bool = False) -> Change:
        torch_api, target_api = self.key
        change = Change(
            torch_api=torch_api, target=self.target, target_api=target_api, note=note, fails=fails
        )
        if finding is None:
            return change
        change.id, change.kind, change.severity = finding.id, finding.kind, finding.severity
        change.when, change.summary = finding.when, finding.summary
        change.side = "new" if any(finding is own for own in self.new.findings) else "old"
        is_marginal = isinstance(finding, Finding) and finding.marginal
        if fails and (is_marginal or finding.erratic or self.old.unsteady or self.new.unsteady):
            change.fails = False
            change.note += f"; {SHIFTS}"
        if isinstance(finding, Finding):
            change.reproducer = finding.reproducer
        return change
