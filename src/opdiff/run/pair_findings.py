"""Turns what a pair's check has left unexplained into findings, and grades them."""

from dataclasses import replace

from opdiff.check.checking import Check
from opdiff.check.corpus import Input
from opdiff.check.findings import Findings
from opdiff.check.grades import Grades
from opdiff.check.variation import allow_what_varies
from opdiff.oracle.verdict import Aspect
from opdiff.record import outcomes
from opdiff.record.finding import Finding
from opdiff.record.model import PairResult
from opdiff.run.pair_setup import PairSetup
from opdiff.search.covering import Depth
from opdiff.search.divergence import KINDS, kind_of
from opdiff.search.pair_search import PairSearch
from opdiff.search.search import Lead
from opdiff.search.trials import Trials


class PairFindings:
    def __init__(
        self, setup: PairSetup, check: Check, findings: Findings, inputs: list[Input]
    ) -> None:
        self._setup = setup
        self._check = check
        self._findings = findings
        self._inputs = inputs
        self._grades = Grades(setup.pair, setup.corpus, check.bench)
        self._new = [item for item in check.seen if item.key not in setup.stored]
        self._is_ungraded = not all(finding.reach for finding in setup.before.findings)

    def search(self, result: PairResult) -> Trials:
        setup, check = self._setup, self._check
        if setup.known and not setup.is_same_build:
            # Another build must show again that an input varies.
            anew = (item for item in check.seen if outcomes.ANY in check.allowed[item.key])
            check.allowed |= {item.key: {check.seen[item]} for item in anew}
        varying = [item for item in self._inputs if self._varies(item)]
        is_known = check.is_quick and setup.is_same_build
        if setup.options.depth is not Depth.SINGLES and not is_known:
            varying = allow_what_varies(check, setup.pool, setup.before.unsteady, check.seen)
        leads = self._leads(self._inputs)
        forward = check.bench.moved_to(setup.pool.main).forward
        if check.is_quick and not setup.before.unsteady:
            forward.ahead |= check.bench.forward.ahead
        options = setup.options
        if setup.before.bare and not options.is_wanted:
            # It was searched once and has its findings. What it lacks is its table of kernels.
            options = replace(options, depth=Depth.SINGLES)
        for trials, divergence in PairSearch(forward, options, result).run(leads):
            # An extra option is in the corpus, so a change on it fails the run as an input.
            self._findings.add(trials, divergence, varying, gates=not divergence.witness.extras)
        result.searched = self._is_ungraded = True
        return forward

    def extend(self, result: PairResult) -> None:
        """Explains what the corpus has gained since the baseline, with no search beyond it."""
        setup, check = self._setup, self._check
        if not (self._new or self._is_ungraded):
            return
        varying = allow_what_varies(check, setup.pool, setup.before.unsteady, set(self._new))
        due = self._inputs if self._is_ungraded else self._new
        if leads := self._leads([item for item in due if not self._varies(item)]):
            setup.pool.main.isolate()
            search = PairSearch(check.bench.forward, setup.options, result)
            novel = list(filter(self._is_novel, leads))
            for trials, divergence in search.extend(leads, self._findings.causes(), novel):
                self._findings.add(trials, divergence, varying, gates=False)

    def graded(self) -> list[Finding]:
        """The baseline's grades stand while there is no new finding and no new call of a model."""
        findings, seen = self._findings, self._check.seen
        of_models = [
            i for i, outcome in seen.items() if i.sample.models and outcomes.differs(outcome)
        ]
        if not (self._is_ungraded or findings.unvouched or set(of_models) & set(self._new)):
            return findings.all()
        for item in of_models:
            for trials, divergence in self._grades.unexplained(item, findings.all()):
                findings.add(trials, divergence, [], gates=False)
        return self._grades.graded(findings.all(), of_models)

    def _is_novel(self, lead: Lead) -> bool:
        kinds = (kind_of(a, lead.sample, lead.phase) for a in lead.aspects - {Aspect.KINK})
        return not all(self._findings.has_known(kind, lead.phase, False) for kind in kinds)

    def _varies(self, item: Input) -> bool:
        return outcomes.ANY in self._check.allowed.get(item.key, ())

    def _leads(self, inputs: list[Input]) -> list[Lead]:
        """A model's call has no options, so the sample that is most like it stands in."""
        leads = (self._lead(item) for item in inputs if item.phase != "initial")
        return [
            lead._replace(sample=self._grades.twin(lead.sample)) if lead.sample.models else lead
            for lead in leads
            if lead.aspects
        ]

    def _lead(self, item: Input) -> Lead:
        """What the input shows, but for what it did in the baseline too and a finding tells of."""
        differing = outcomes.aspects_in(self._check.seen.get(item, outcomes.AGREES))
        is_as_before = item.key in self._setup.stored and item not in self._check.changed

        def is_told(aspect: Aspect) -> bool:
            kind = kind_of(aspect, item.sample, item.phase)
            return is_as_before and self._findings.has_known(
                kind, item.phase, aspect is Aspect.KINK
            )

        aspects = (aspect for aspect in KINDS if aspect.value in differing and not is_told(aspect))
        return Lead(item.phase, item.sample, frozenset(aspects))
