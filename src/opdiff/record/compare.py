"""What is new, fixed or changed, and what fails. The gate, `diff` and the page all ask here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from opdiff.errors import OpdiffError
from opdiff.language.text import Text, text
from opdiff.record import outcomes
from opdiff.record.finding import Allowance, Finding
from opdiff.record.matching import is_known, outcome_in, same_kind
from opdiff.record.measurement import Measurement
from opdiff.record.model import RAN, Change, Gone, PairResult, Results, Section

ALLOWANCES: dict[Allowance, str] = {
    "stray memory": "it lies where the target reads stray memory",
    "earlier call": "it needs an earlier call",
    "processor": "it depends on the processor",
}
_FATAL = frozenset({"crash", "hang"})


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

    @staticmethod
    def of(changes: Iterable[Change]) -> "Changes":
        gathered = Changes()
        for change in changes:
            getattr(gathered, change.section).append(change)
        return gathered

    @property
    def fails(self) -> bool:
        return any(change.fails for change in (*self.new, *self.changed))


def exit_status(results: Results) -> int:
    if not results.complete or any(pair.status == "harness-error" for pair in results.pairs):
        return 2
    return int(any(pair.fails for pair in results.pairs))


def changes_between(old: Mapping[str, Measurement], new: Mapping[str, Measurement]) -> Changes:
    """Both are by target."""
    targets = [target for target in new if target in old]
    if not targets:
        names = (" and ".join(side) or "nothing" for side in (old, new))
        raise OpdiffError("the runs share no target: one has {}, the other {}".format(*names))
    found, sides = [], {}
    for target in targets:
        before, after = (
            {key: pair for key, pair in side[target].pairs.items() if pair.has_outcome}
            for side in (old, new)
        )
        shared, left_out = sorted(before.keys() & after.keys()), len(before.keys() ^ after.keys())
        sides[target] = Sides(_title(old[target]), _title(new[target]), len(shared), left_out)
        found += [change for key in shared for change in compare(before[key], after[key])]
    changes = Changes.of(found)
    changes.compared = sides
    return changes


def _title(side: Measurement) -> str:
    own = side.identity
    build = f" ({side.commit})" if side.commit else ""
    mode = "" if own.mode == "eager" else f", {own.mode}"
    return f"{own.target} {own.version}{build} on {own.device}{mode}"


def compare(old: PairResult, new: PairResult) -> list[Change]:
    comparison = _Comparison(old, new)
    return [*comparison.of_status(), *comparison.of_inputs(), *comparison.of_findings()]


def note_changes(before: PairResult, result: PairResult) -> None:
    """Keeps in a run's pair how it compares with its baseline's."""
    result.changes = compare(before, result)
    new = {c.id for c in result.changes if c.side == "new" and (c.section == "new" or c.fails)}
    for finding in result.findings:
        finding.new = finding.id in new
    left = {change.id for change in result.changes if change.side == "old"}
    for known in (finding for finding in before.findings if finding.id in left):
        gave = outcome_in(result, known)
        result.gone.append(gone := Gone(known.id, known.kind, known.when, gave == "agrees"))
        if gave and gave != "agrees" and not same_kind(gave, known.kind):
            gone.now = gave


class _Comparison:
    def __init__(self, old: PairResult, new: PairResult) -> None:
        self._old, self._new = old, new

    @cached_property
    def _before(self) -> outcomes.Allowed:
        return outcomes.unpacked(self._old.outcomes)

    def of_status(self) -> Iterator[Change]:
        old, new = self._old, self._new
        if old.has_outcome and old.status != new.status and not {old.status, new.status} <= {*RAN}:
            note = text("was {a}, now {b}", a=Text(old.status), b=Text(new.status))
            stopped = old.status in RAN and new.status != "excluded"
            yield Change.of(new, "changed", note, fails=stopped, summary=new.reason)

    def of_inputs(self) -> Iterator[Change]:
        """One change stands for all the inputs that went the same way."""
        if self._new.status not in RAN or self._old.status not in RAN:
            return
        if not self._old.outcomes or self._old.outcomes == self._new.outcomes:
            return
        worse = defaultdict(list)
        for key, now in outcomes.unpacked(self._new.outcomes).items():
            before = self._before.get(key)
            if before and all(outcomes.is_worse(outcome, before) for outcome in now):
                worse[frozenset(before), frozenset(now)].append(key)
        for (was, has), keys in worse.items():
            template = "the input gave {a} before and gives {b} now"
            note = text(template, a=outcomes.described(was), b=outcomes.described(has))
            if len(keys) > 1:
                note = text("{a}, as do {n} more inputs", a=note, n=len(keys) - 1)
            shown = next(filter(None, map(self._new.evidence.get, keys)), None)
            change = Change.of(self._new, "changed", note, shown, fails=True)
            # It is an input, and no finding that the pair lists.
            change.id = ""
            is_fatal = not _FATAL.isdisjoint(has)
            change.regression = is_fatal or not any(map(outcomes.differs, was))
            yield change

    def of_findings(self) -> Iterator[Change]:
        olds = {finding.id: finding for finding in self._old.findings}
        arrivals = []
        for finding in self._new.findings:
            if (was := olds.pop(finding.id, None)) is None:
                arrivals.append(finding)
            elif was.slight != finding.slight or (was.reach and was.severity != finding.severity):
                yield self._succession(finding, [was])
        heirs = {id: self._heir(finding, arrivals) for id, finding in olds.items()}
        for finding in arrivals:
            forebears = [olds[id] for id, heir in heirs.items() if heir is finding]
            yield self._succession(finding, forebears) if forebears else self._arrival(finding)
        yield from (self._departure(olds[id]) for id, heir in heirs.items() if heir is None)

    def _heir(self, was: Finding, arrivals: Sequence[Finding]) -> Finding | None:
        """The new finding that is the old one under another condition."""
        alike = [f for f in arrivals if same_kind(f.kind, was.kind) and f.phase == was.phase]
        if outcome_in(self._new, was) == "agrees":
            # Mended in part, unless the new finding's own input used to agree.
            rest = (f for f in alike if is_known(f, [was]) and outcome_in(self._old, f) != "agrees")
            return next(rest, None)
        return next((f for f in alike if is_known(f, [was]) or is_known(was, [f])), None)

    def _succession(self, finding: Finding, forebears: Sequence[Finding]) -> Change:
        was = forebears[0].flaw.text
        for other in forebears[1:]:
            was = text("{a}; {b}", a=was, b=other.flaw.text)
        is_worse = not is_known(finding, self._old.findings)
        return self._of(finding, "changed", text("was {before}", before=was), is_worse)

    def _arrival(self, finding: Finding) -> Change:
        outcome = outcome_in(self._old, finding)
        before = self._before.get(outcomes.input_key(finding.phase, finding.witness.call))
        has_differed = before and not outcomes.is_worse(_aspect_of(finding), _bare(before))
        has_differed = has_differed and finding.circumstance != "kink"
        if (outcome and same_kind(outcome, finding.kind)) or (has_differed and outcome is None):
            note = Text("its input differed before too, under another finding")
            return self._of(finding, "changed", note)
        if outcome is None and not before and is_known(finding, self._old.findings):
            return self._of(finding, "changed", Text("a wider finding covered it before"))
        is_regression = False
        if self._old.status not in RAN:
            note = text("the pair was {a} before", a=Text(self._old.status))
        elif outcome == "agrees" or before == {outcomes.AGREES}:
            note, is_regression = Text("its input agreed before"), not finding.marginal
        elif outcome:
            note = text("its input gave {a} before", a=Text(outcome))
            is_regression = finding.is_fatal
        else:
            note = Text("the old run has no verdict on this very input")
            if finding.id in self._new.unvouched:
                return self._of(finding, "new", note)
            if self._old.unsteady and self._before and not any(self.of_inputs()):
                # It comes upon other old faults each time, and the corpus shows no change.
                steered = Text("stray memory steers the search of this pair")
                return self._of(finding, "new", text("{a}; {b}", a=note, b=steered))
        change = self._of(finding, "new", note, is_worse=True)
        change.regression = is_regression
        return change

    def _departure(self, finding: Finding) -> Change:
        """Only an input that ran can say that a finding is fixed."""
        outcome, status = outcome_in(self._new, finding), self._new.status
        section: Section = "changed" if outcome else "unconfirmed"
        if outcome == "agrees":
            section, note = "fixed", Text("its input ran and agreed")
        elif outcome and same_kind(outcome, finding.kind):
            note = Text("its input still differs")
        elif outcome:
            note = text("its input now gives {a}", a=Text(outcome))
        elif status in RAN:
            note = Text("the new run has no verdict on its input")
        else:
            note = text("now {a}", a=Text(status))
        change = Change.of(self._new, section, note, finding)
        change.side, change.regression = "old", outcome in _FATAL and not finding.is_fatal
        return change

    def _of(self, finding: Finding, section: Section, note: Text, is_worse: bool = False) -> Change:
        excuse = "the error is marginal" if finding.marginal else ALLOWANCES.get(finding.allowance)
        excuse = "the gradient is another valid one" if finding.circumstance == "kink" else excuse
        if is_worse and excuse:
            note = text("{a}; {b}", a=note, b=Text(excuse))
        return Change.of(self._new, section, note, finding, fails=is_worse and not excuse)


def _aspect_of(finding: Finding) -> str:
    if finding.slight:
        return "accuracy"
    return "value" if finding.kind == "gradient" else finding.kind


def _bare(allowed: set[str]) -> set[str]:
    """Without the names of the gradients' arguments."""
    return {" ".join(part.partition(":")[0] for part in outcome.split()) for outcome in allowed}
