"""A pair's findings in one run: the known ones confirmed, and those that a search adds."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from opdiff.catalogue.model import Pair
from opdiff.check.checking import Check
from opdiff.check.corpus import Corpus, Input
from opdiff.check.expectations import Expectations, Known, aspects_of, is_under, stray_findings
from opdiff.check.variation import resembles
from opdiff.check.witnesses import confirmed
from opdiff.language.text import Condition, Phase, Text, text
from opdiff.oracle.verdict import Aspect
from opdiff.record.finding import Allowance, Finding
from opdiff.record.matching import is_known, same_kind
from opdiff.record.outcomes import ANY, input_key, is_damage, is_worse
from opdiff.search import history
from opdiff.search.cause import Cause
from opdiff.search.describe import write_finding
from opdiff.search.divergence import Divergence
from opdiff.search.region import Region
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Raised


class Findings:
    """A finding keeps its id for as long as its input shows it."""

    def __init__(
        self, pair: Pair, corpus: Corpus, check: Check, known: Known | None, is_draft: bool
    ) -> None:
        self._pair = pair
        self._corpus = corpus
        self._check = check
        self._known = known
        self._is_draft = is_draft
        self._before = {finding.id: finding for finding in (known.pair.findings if known else ())}
        self._is_unsteady = bool(known and known.pair.unsteady)
        self._confirmed: dict[str, Finding] = {}
        self._found: dict[str, Finding] = {}
        self.flukes: list[Text] = []
        self.unvouched: list[str] = []

    def confirm_known(self) -> bool:
        """False if one that should repeat has not."""
        are_all_there = True
        varying = self._known.pair.outcomes.get(ANY, "").split() if self._known else []
        check, is_same_build = self._check, bool(self._known and self._known.same_build)
        damaged = {i.key: is_damage(check.seen[i]) for i in check.seen.keys() - check.changed}
        for id, known in self._before.items():
            key = input_key(known.phase, known.witness.call)
            is_luck = self._is_unsteady and damaged.get(key)
            may_hide = bool(known.allowance or known.marginal or key in varying or is_luck)
            is_kept = may_hide and is_same_build
            if (is_kept and check.is_quick) or (key in check.recognised and not may_hide):
                self._confirmed[id] = replace(known)
            elif finding := confirmed(known, self._pair, self._corpus, self._check):
                self._confirmed[id] = finding
            elif is_kept:
                self._confirmed[id] = replace(known, torch_rejects=self._is_rejected(known))
            elif known.kind == "crash" and is_same_build and not check.changed:
                # Nothing has changed, so whether it dies is a matter of luck.
                self._confirmed[id] = replace(known, erratic=True, allowance="stray memory")
            elif not may_hide:
                are_all_there = False
        return are_all_there

    def _is_rejected(self, known: Finding) -> bool:
        """A claim allows anything on such input, and format 1 did not always say."""
        item = self._corpus.stored(known.phase, known.witness)
        trials = self._check.bench.trials(known.phase)
        if item is None or trials is None:
            return known.torch_rejects
        return isinstance(trials.expected(item.sample), Raised)

    def has_known(self, kind: str, phase: str, is_kink: bool) -> bool:
        known = (f for f in self._confirmed.values() if (f.circumstance == "kink") == is_kink)
        return any(same_kind(f.kind, kind) and f.phase == phase for f in known)

    def all(self) -> list[Finding]:
        """What a search has found under another condition takes the id of the one that it is."""
        kept = {id: finding for id, finding in self._confirmed.items() if id not in self._found}
        found = []
        for finding in self._found.values():
            same = [f for f in kept.values() if is_known(finding, [f]) and not f.allowance]
            is_news = finding.id in self.unvouched
            if same and finding.id not in self._before and not is_news:
                # Only a change in what the inputs give makes the narrower condition the truer.
                finding = replace(finding, id=same[0].id) if self._check.changed else same[0]
                del kept[finding.id]
            found.append(finding)
        return [*found, *kept.values()]

    def causes(self) -> dict[Phase, list[Cause]]:
        """The confirmed findings, as a search would hold them."""
        causes: dict[Phase, list[Cause]] = defaultdict(list)
        for finding in self._confirmed.values():
            item = self._corpus.stored(finding.phase, finding.witness)
            if item and finding.circumstance != "model call":
                names = aspects_of(finding).split() + ["value"] * (finding.kind == "nonfinite")
                names += ["nonfinite"] * (finding.kind == "gradient" and names[0] == "value")
                causes[finding.phase] += [
                    Cause(Aspect(name), Region(options, finding.exceptions), item.sample)
                    for options in (*finding.conditions, *finding.variants)
                    for name in names
                ]
        return causes

    def add(
        self, trials: Trials, divergence: Divergence, varying: Sequence[Input], gates: bool = True
    ) -> None:
        """Unless the baseline has its very id, fresh processes must repeat it.

        It `gates` unless it comes of an input that the baseline never ran.
        """
        if divergence.aspect is Aspect.MUTATION and trials.leaves_the_same(divergence.witness):
            return
        finding = write_finding(self._pair, trials, divergence, trials.verdict(divergence.witness))
        if stored := self._before.get(finding.id):
            finding.erratic, finding.allowance = stored.erratic, stored.allowance
        elif not self._is_draft:
            item = Input(divergence.phase, divergence.witness, "")
            if self._is_detour(finding, item):
                return
            verdict = trials.confirm(divergence.witness)
            if not verdict.shows(divergence.aspect):
                self._add_with_history(trials, divergence, finding)
                return
            first, finding = finding, write_finding(self._pair, trials, divergence, verdict)
            finding.erratic = finding.kind not in ("distribution", "raises") and (
                finding.summary != first.summary or finding.phase == "repeated backward"
            )
            finding.allowance = self._allowance(finding, item, varying)
            self.unvouched += [finding.id] * (not gates)
            if gates and self._would_fail(finding) and not self._repeats(divergence, finding):
                self.flukes.append(finding.flaw.text)
                return
        self._found.setdefault(finding.id, finding)

    def _is_detour(self, finding: Finding, item: Input) -> bool:
        """Stray memory steers a search, which then comes to a known fault by another way."""
        if not self._is_unsteady or self._check.changed:
            return False
        alike = [f for f in self._confirmed.values() if same_kind(f.kind, finding.kind)]
        return is_under((f for f in alike if f.slight <= finding.slight), item)

    def _allowance(self, finding: Finding, item: Input, varying: Sequence[Input]) -> Allowance:
        stray = stray_findings(self._before.values(), self._corpus)
        is_stray = finding.erratic and (item.risk > 0 or finding.phase == "repeated backward")
        if is_stray or resembles(varying, item.sample, item.phase):
            return "stray memory"
        is_luck = finding.erratic or (finding.is_fatal and bool(varying or self._is_unsteady))
        if is_luck and (is_under(stray, item) or not self._check.evidence):
            return "stray memory"
        if self._known:
            excused = Expectations(self._pair, self._corpus, self._known).by_processor(item.sample)
            if not is_worse(aspects_of(finding).split()[0], {excused}):
                return "processor"
        return ""

    def _would_fail(self, finding: Finding) -> bool:
        """By itself: where an input has failed already, one more finding changes nothing."""
        is_harmless = finding.marginal or finding.circumstance == "kink"
        is_excused = finding.allowance or is_harmless or self._check.evidence
        is_new = bool(self._known) and not is_known(finding, list(self._before.values()))
        return is_new and not is_excused and finding.kind != "hang"

    def _repeats(self, divergence: Divergence, finding: Finding) -> bool:
        for bench in self._check.alone(self._is_unsteady):
            trials = bench.trials(finding.phase, finding.tensor)
            if not trials or not trials.verdict(divergence.witness).shows(divergence.aspect):
                return False
        return True

    def _add_with_history(self, trials: Trials, divergence: Divergence, seen: Finding) -> None:
        """One such finding stands for all, since a stale kernel blurs every condition."""
        self.flukes.append(text("{a}: {b}", a=Text(seen.kind), b=seen.worded))
        condition = Condition(phase=divergence.phase, circumstance="earlier call")
        has_one = any(finding.condition == condition for finding in self._found.values())
        if has_one or divergence.phase not in ("forward", "backward"):
            return
        if found := history.after_one_call(trials, divergence):
            own = (divergence.aspect, divergence.witness, divergence.severity, condition)
            finding = write_finding(
                self._pair, trials, Divergence(*own, earlier=found[0]), found[1]
            )
            finding.erratic, finding.allowance = True, "earlier call"
            if stored := self._before.get(finding.id):
                finding.severity, finding.slight = stored.severity, stored.slight
            self._found.setdefault(finding.id, finding)
