"""All the work for one pair: check it, search it if that does not settle it, and compare."""

from collections.abc import Sequence

from msgspec.structs import replace

from opdiff.catalogue.model import Pair
from opdiff.check.blame import assign_faults
from opdiff.check.checking import Check
from opdiff.check.corpus import Corpus, Input
from opdiff.check.expectations import Known, is_under, stray_findings
from opdiff.check.findings import Findings
from opdiff.check.fingerprints import sealed
from opdiff.check.grades import Grades
from opdiff.check.variation import allow_what_varies
from opdiff.check.witnesses import replayed
from opdiff.language.translator import english
from opdiff.oracle.verdict import Aspect
from opdiff.programs.binding import Installed
from opdiff.programs.spellings import Bound
from opdiff.record import outcomes
from opdiff.record.compare import note_changes
from opdiff.record.finding import Finding
from opdiff.record.matching import input_id
from opdiff.record.model import RAN, PairResult
from opdiff.run.entries import blank_result
from opdiff.run.pair_check import PairCheck
from opdiff.search import support
from opdiff.search.covering import Depth
from opdiff.search.divergence import KINDS, kind_of
from opdiff.search.fixes import FixCheck, summed_up
from opdiff.search.pair_search import PairSearch, SearchOptions
from opdiff.search.parameters import unvaried
from opdiff.search.reference import Reference
from opdiff.search.search import Lead, Search
from opdiff.search.trials import Trials
from opdiff.workers.pool import WorkerPool


class PairRun:
    def __init__(
        self,
        pair: Pair,
        corpus: Corpus,
        reference: Reference,
        pool: WorkerPool,
        options: SearchOptions,
        known: Known | None = None,
    ) -> None:
        self._pair = pair
        self._corpus = corpus
        self._reference = reference
        self._pool = pool
        self._options = options
        self._known = known
        self._result = blank_result(pair, "untested")
        self._before = known.pair if known else blank_result(pair, "untested")
        self._checking = PairCheck(pair, corpus, reference, pool, options, known)
        self._is_same_build = bool(known and known.same_build)

    def run(self, elsewhere: Sequence[Finding] = ()) -> PairResult:
        """`elsewhere` are the pair's findings in other versions and runs, whose inputs run too."""
        result = self._result
        if installed := self._look_up():
            self._measure(installed, [*self._before.findings, *elsewhere])
        result.limits = [english(gap) for gap in result.gaps]
        result.intermittent = [english(fluke) for fluke in result.flukes]
        result.baseline_status = self._known.pair.status if self._known else None
        if self._checking.implied:
            expected, plain = self._checking.implied
            self._before = replace(self._before, outcomes=expected.implied(plain, result.dtypes))
        if result.has_outcome:
            note_changes(self._before, result)
        return result

    def _look_up(self) -> Installed | None:
        pair, result, worker = self._pair, self._result, self._pool.main
        if not self._reference.installed.exists:
            result.lacks = "reference"
            result.reason = f"the reference has no {pair.torch_api}; is its package installed?"
            return None
        worker.start()
        worker.unrepeated_deaths.clear()
        if any(finding.kind == "hang" for finding in self._before.findings):
            worker.known_hangs.add((pair.torch_api, pair.target_api))
        installed = worker.describe(pair.target_api) if pair.target_api else Installed(True)
        result.torch_signatures = list(self._reference.installed.signatures)
        result.target_signatures = list(installed.signatures)
        if not installed.exists:
            result.status, result.likely_name = "missing", installed.likely_name
            result.reason = english(result.reason_text)
            return None
        if not pair.target_api and not pair.port.call:
            result.reason = "the table names no counterpart, nor have we a recipe"
            return None
        result.unvaried = unvaried(pair, self._corpus.space, self._reference.installed, installed)
        result.no_gradient = pair.case.no_gradient
        return installed

    def _measure(self, installed: Installed, stored: list[Finding]) -> None:
        result, before = self._result, self._before
        check, inputs = self._checking.run(installed, stored)
        result.computed_on = self._checking.computed_on
        forward = check.bench.forward
        self._note_port(forward)
        plainest = support.plainest_verdict(forward, self._corpus.space)
        refusal = plainest.differences.get(Aspect.REFUSED)
        findings = Findings(self._pair, self._corpus, check, self._known, self._options.is_draft)
        if inputs:
            has_lost = not findings.confirm_known()
            has_new_kernel = before.status == "unsupported" and not refusal
            is_unknown = before.status not in (*RAN, "unsupported") or before.bare
            self._replay(check, stored)
            grades = Grades(self._pair, self._corpus, check.bench)
            new = [item for item in inputs if item.key not in self._checking.stored]
            is_graded = all(finding.reach for finding in before.findings) and not new
            if self._options.is_wanted or is_unknown or has_new_kernel or has_lost or check.changed:
                forward = self._search(check, findings, inputs, grades)
            else:
                self._take_over(check)
                if not is_graded:
                    self._extend(check, findings, inputs, new, grades)
            result.findings = findings.all()
            if result.searched or not is_graded:
                self._grade(check, findings, inputs, grades)
            self._finish(check, findings, forward)
        result.status = "diverges" if result.findings else "agrees"
        if refusal and not result.findings:
            # Whatever ran was a shortcut around the missing kernel, which proves no agreement.
            result.status, result.reason = "unsupported", english(refusal.summary)
        result.outcomes = outcomes.packed(check.allowed)
        result.fingerprints = sealed(check.fingerprints, result, self._checking.grounds(forward))
        if result.unsteady:
            self._pool.main.isolate()

    def _note_port(self, port: Trials) -> None:
        pair, result, spelling = self._pair, self._result, port.side.spelling
        if pair.case.has_weights:
            result.weights = pair.port.weights.changes(self._reference.weight_names)
        result.renames = dict(spelling.renames) if isinstance(spelling, Bound) else {}
        body = port.side.call_text(self._corpus.space.plainest.call)
        result.call = body.replace("result = ", "") if "\n" not in body else body

    def _replay(self, check: Check, stored: list[Finding]) -> None:
        earlier = {input_id(finding): finding.kind for finding in self._before.findings}
        for id, finding in {input_id(finding): finding for finding in stored}.items():
            gave = self._before.replayed.get(id) or earlier.get(id)
            if not (gave and check.has_recognised(finding)):
                gave = replayed(finding, self._corpus, check.bench)
            if gave:
                self._result.replayed[id] = gave

    def _search(
        self, check: Check, findings: Findings, inputs: list[Input], grades: Grades
    ) -> Trials:
        result, options, known = self._result, self._options, self._known
        if known and not known.same_build:
            # Another build must show again that an input varies.
            anew = (item for item in check.seen if outcomes.ANY in check.allowed[item.key])
            check.allowed |= {item.key: {check.seen[item]} for item in anew}
        varying = [item for item in inputs if outcomes.ANY in check.allowed.get(item.key, ())]
        if options.depth is not Depth.SINGLES and not (check.is_quick and self._is_same_build):
            varying = allow_what_varies(check, self._pool, self._before.unsteady, check.seen)
        leads = self._leads(check, findings, inputs, grades)
        forward = check.bench.moved_to(self._pool.main).forward
        if check.is_quick and not self._before.unsteady:
            forward.ahead |= check.bench.forward.ahead
        for trials, divergence in PairSearch(forward, options, result).run(leads):
            # An extra option is in the corpus, so a change on it fails the run as an input.
            findings.add(trials, divergence, varying, gates=not divergence.witness.extras)
        result.searched = True
        return forward

    def _extend(
        self,
        check: Check,
        findings: Findings,
        inputs: list[Input],
        new: list[Input],
        grades: Grades,
    ) -> None:
        """Explains what the corpus has gained since the baseline, with no search beyond it."""
        varying = allow_what_varies(check, self._pool, self._before.unsteady, set(new))
        steady = [item for item in inputs if outcomes.ANY not in check.allowed.get(item.key, ())]
        leads = self._leads(check, findings, steady, grades)
        self._pool.main.isolate()
        search = PairSearch(check.bench.forward, self._options, self._result)
        for trials, divergence in search.extend(leads, findings.causes()):
            findings.add(trials, divergence, varying, gates=False)

    def _grade(self, check: Check, findings: Findings, inputs: list[Input], grades: Grades) -> None:
        seen = ((item, check.seen.get(item, outcomes.AGREES)) for item in inputs)
        of_models = [item for item, gave in seen if item.sample.models and outcomes.differs(gave)]
        for item in of_models:
            for trials, divergence in grades.unexplained(item, findings.all()):
                findings.add(trials, divergence, [], gates=False)
        self._result.findings = grades.graded(findings.all(), of_models)

    def _leads(
        self, check: Check, findings: Findings, inputs: list[Input], grades: Grades
    ) -> list[Lead]:
        """A model's call has no options, so the sample that is most like it stands in."""
        leads = [lead for item in inputs if (lead := self._lead(check, findings, item)).aspects]
        return [
            lead._replace(sample=grades.twin(lead.sample)) if lead.sample.models else lead
            for lead in leads
            if lead.phase != "initial"
        ]

    def _lead(self, check: Check, findings: Findings, item: Input) -> Lead:
        """What the input shows, but for what it did in the baseline too and a finding tells of."""
        differing = outcomes.aspects_in(check.seen.get(item, outcomes.AGREES))
        aspects = {aspect for aspect in KINDS if aspect.value in differing}
        if item.key in self._checking.stored and item not in check.changed:
            kinds = {aspect: kind_of(aspect, item.sample, item.phase) for aspect in aspects}
            aspects = {
                aspect
                for aspect, kind in kinds.items()
                if not findings.has_known(kind, item.phase, aspect is Aspect.KINK)
            }
        return Lead(item.phase, item.sample, frozenset(aspects))

    def _take_over(self, check: Check) -> None:
        """Nothing has changed, so what the baseline's search saw of the kernels still holds."""
        result, before, forward = self._result, self._before, check.bench.forward
        result.dtypes, result.gaps, result.examples = before.dtypes, before.gaps, before.examples
        if check.is_quick:
            result.compared, result.gradients_compared = before.compared, before.gradients_compared
            result.notes = before.notes
            return
        checked = Search(self._corpus.space, forward)
        result.compared = support.compared(checked, before.dtypes)
        result.notes = support.note_counts(checked)
        result.computed_on = support.places(checked)
        if backward := check.bench.trials("backward"):
            result.gradients_compared = support.gradients_compared(backward)

    def _finish(self, check: Check, findings: Findings, forward: Trials) -> None:
        pair, result, corpus = self._pair, self._result, self._corpus
        result.unvouched = findings.unvouched
        stray = stray_findings(result.findings, corpus)
        for item in check.seen.keys() - check.changed:
            if item.sample is not corpus.space.plainest and is_under(stray, item):
                check.allowed[item.key] = {outcomes.ANY}
        result.evidence = check.evidence
        deaths = (died.text for died in self._pool.main.unrepeated_deaths)
        flukes = {english(fluke): fluke for fluke in (*check.flukes, *findings.flukes, *deaths)}
        result.flukes = list(flukes.values())
        # A fix is several statements, and a compiled run compiles only one.
        self._try_fix(check, forward if pair.port.fix and not self._options.compiles else None)
        assign_faults(result.findings, corpus, forward, self._pool.on_cpu)
        if not pair.target_api:
            flaws = [finding.flaw for finding in result.findings]
            result.recipe = summed_up(pair.port.call or "", flaws, result.compared)
        own = set(map(input_id, result.findings))
        result.replayed = {key: gave for key, gave in result.replayed.items() if key not in own}
        may_vary = any(outcomes.ANY in allowed for allowed in check.allowed.values())
        has_strayed = may_vary or any(finding.allowance for finding in result.findings)
        was_unsteady = self._is_same_build and self._before.unsteady
        result.unsteady = has_strayed or was_unsteady or bool(result.flukes)

    def _try_fix(self, check: Check, port: Trials | None) -> None:
        result = self._result
        is_same = self._is_same_build and (check.is_quick or not result.searched)
        if is_same and check.is_quick and not (result.searched or result.unvouched):
            return
        earlier = next((f.fix for f in self._before.findings if f.fix and is_same), None)
        fixes = FixCheck(self._pair, port, self._options.depth, earlier) if port else None
        for finding in result.findings:
            shown = self._corpus.stored(finding.phase, finding.witness)
            finding.fix = fixes.fix_for(shown.sample, finding.phase) if fixes and shown else None
