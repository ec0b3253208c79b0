"""All the work for one pair: check it, search it if that does not settle it, and compare."""

from collections.abc import Sequence

from msgspec.structs import replace

from opdiff.check.blame import assign_faults
from opdiff.check.checking import Check
from opdiff.check.expectations import is_under, stray_findings
from opdiff.check.findings import Findings
from opdiff.check.fingerprints import sealed
from opdiff.check.witnesses import replayed
from opdiff.language.translator import english
from opdiff.oracle.verdict import Aspect
from opdiff.programs.binding import Installed
from opdiff.programs.spellings import Bound
from opdiff.record import outcomes
from opdiff.record.compare import note_changes
from opdiff.record.finding import Finding, Fix
from opdiff.record.matching import input_id
from opdiff.record.model import RAN, PairResult
from opdiff.run.entries import blank_result
from opdiff.run.pair_check import PairCheck
from opdiff.run.pair_findings import PairFindings
from opdiff.run.pair_setup import PairSetup
from opdiff.search import support
from opdiff.search.fixes import FixCheck
from opdiff.search.parameters import unvaried
from opdiff.search.search import Search
from opdiff.search.trials import Trials


class PairRun:
    def __init__(self, setup: PairSetup) -> None:
        self._setup = setup
        self._result = blank_result(setup.pair, "untested")
        self._checking = PairCheck(setup)

    def run(self, elsewhere: Sequence[Finding], to_cure: Sequence[Finding]) -> PairResult:
        """The inputs of these run too: its findings in other runs, and other counterparts'."""
        result = self._result
        if installed := self._look_up():
            self._measure(installed, [*self._setup.before.findings, *elsewhere], to_cure)
        result.limits = [english(gap) for gap in result.gaps]
        result.intermittent = [english(fluke) for fluke in result.flukes]
        result.baseline_status = self._setup.known.pair.status if self._setup.known else None
        before = self._setup.before
        if self._checking.implied:
            expected, plain = self._checking.implied
            before = replace(before, outcomes=expected.implied(plain, result.dtypes))
        if result.has_outcome:
            note_changes(before, result)
        return result

    def _look_up(self) -> Installed | None:
        pair, result, worker = self._setup.pair, self._result, self._setup.pool.main
        if not self._setup.reference.installed.exists:
            result.lacks = "reference"
            result.reason = f"the reference has no {pair.torch_api}; is its package installed?"
            return None
        worker.start()
        worker.unrepeated_deaths.clear()
        if any(finding.kind == "hang" for finding in self._setup.before.findings):
            worker.known_hangs.add((pair.torch_api, pair.target_api))
        installed = worker.describe(pair.target_api) if pair.target_api else Installed(True)
        result.torch_signatures = list(self._setup.reference.installed.signatures)
        result.target_signatures = list(installed.signatures)
        if not installed.exists:
            result.status, result.likely_name = "missing", installed.likely_name
            result.reason = english(result.reason_text)
            return None
        if not pair.target_api and not pair.port.call:
            result.reason = "the table names no counterpart, nor have we a recipe"
            return None
        result.unvaried = unvaried(
            pair, self._setup.corpus.space, self._setup.reference.installed, installed
        )
        result.no_gradient = pair.case.no_gradient
        return installed

    def _measure(
        self, installed: Installed, stored: list[Finding], to_cure: Sequence[Finding]
    ) -> None:
        result, before = self._result, self._setup.before
        check, inputs = self._checking.run(installed, [*stored, *to_cure])
        result.computed_on = self._checking.computed_on
        forward = check.bench.forward
        self._note_port(forward)
        plainest = support.plainest_verdict(forward, self._setup.corpus.space)
        refusal = plainest.differences.get(Aspect.REFUSED)
        findings = Findings(
            self._setup.pair,
            self._setup.corpus,
            check,
            self._setup.known,
            self._setup.options.is_draft,
        )
        if inputs:
            has_lost = not findings.confirm_known()
            has_new_kernel = before.status == "unsupported" and not refusal
            is_unknown = before.status not in (*RAN, "unsupported") or before.bare
            self._replay(check, stored)
            rest = PairFindings(self._setup, check, findings, inputs)
            if (
                self._setup.options.is_wanted
                or is_unknown
                or has_new_kernel
                or has_lost
                or check.changed
            ):
                forward = rest.search(result)
            else:
                self._take_over(check)
                rest.extend(result)
            result.findings = rest.graded()
            self._finish(check, findings, forward)
        result.status = "diverges" if result.findings else "agrees"
        if refusal and not result.findings:
            # Whatever ran was a shortcut around the missing kernel, which proves no agreement.
            result.status, result.reason = "unsupported", english(refusal.summary)
        result.outcomes = outcomes.packed(check.allowed)
        result.fingerprints = sealed(check.fingerprints, result, self._checking.grounds(forward))
        if result.unsteady:
            self._setup.pool.main.isolate()

    def _note_port(self, port: Trials) -> None:
        pair, result, spelling = self._setup.pair, self._result, port.side.spelling
        if pair.case.has_weights:
            result.weights = pair.port.weights.changes(self._setup.reference.weight_names)
        result.renames = dict(spelling.renames) if isinstance(spelling, Bound) else {}
        plainest = self._setup.corpus.space.plainest.call
        result.is_converted, result.has_weights = bool(pair.port.call), pair.case.has_weights
        result.signature, result.snippet = pair.case.signature.text, pair.port.shown or ""
        result.template = spelling.template(plainest) if pair.case.is_one_call else ""
        body = port.side.call_text(plainest)
        result.call = body.replace("result = ", "") if "\n" not in body else body

    def _replay(self, check: Check, stored: list[Finding]) -> None:
        earlier = {input_id(finding): finding.kind for finding in self._setup.before.findings}
        for id, finding in {input_id(finding): finding for finding in stored}.items():
            gave = self._setup.before.replayed.get(id) or earlier.get(id)
            if not (gave and check.has_recognised(finding)):
                gave = replayed(finding, self._setup.corpus, check.bench)
            if gave:
                self._result.replayed[id] = gave

    def _take_over(self, check: Check) -> None:
        """Nothing has changed, so what the baseline's search saw of the kernels still holds."""
        result, before, forward = self._result, self._setup.before, check.bench.forward
        result.dtypes, result.gaps, result.examples = before.dtypes, before.gaps, before.examples
        if check.is_quick:
            result.compared, result.gradients_compared = before.compared, before.gradients_compared
            result.notes = before.notes
            return
        checked = Search(self._setup.corpus.space, forward)
        result.compared = support.compared(checked, before.dtypes)
        result.notes = support.note_counts(checked)
        result.computed_on = support.places(checked)
        if backward := check.bench.trials("backward"):
            result.gradients_compared = support.gradients_compared(backward)

    def _finish(self, check: Check, findings: Findings, forward: Trials) -> None:
        pair, result, corpus = self._setup.pair, self._result, self._setup.corpus
        result.unvouched = findings.unvouched
        stray = stray_findings(result.findings, corpus)
        for item in check.seen.keys() - check.changed:
            if item.sample is not corpus.space.plainest and is_under(stray, item):
                check.allowed[item.key] = {outcomes.ANY}
        result.evidence = check.evidence
        deaths = (died.text for died in self._setup.pool.main.unrepeated_deaths)
        flukes = {english(fluke): fluke for fluke in (*check.flukes, *findings.flukes, *deaths)}
        result.flukes = list(flukes.values())
        # A fix is several statements, and a compiled run compiles only one.
        self._try_fix(
            check, forward if pair.port.fix and not self._setup.options.compiles else None
        )
        assign_faults(result.findings, corpus, forward, self._setup.pool.on_cpu)
        if not pair.target_api:
            flaws = [finding.flaw for finding in result.findings]
            result.recipe = Fix.of(pair.port.call or "", flaws, result.compared)
        own = set(map(input_id, result.findings))
        result.replayed = {key: gave for key, gave in result.replayed.items() if key not in own}
        may_vary = any(outcomes.ANY in allowed for allowed in check.allowed.values())
        has_strayed = may_vary or any(finding.allowance for finding in result.findings)
        was_unsteady = self._setup.is_same_build and self._setup.before.unsteady
        result.unsteady = has_strayed or was_unsteady or bool(result.flukes)

    def _try_fix(self, check: Check, port: Trials | None) -> None:
        result = self._result
        is_same = self._setup.is_same_build and (check.is_quick or not result.searched)
        if is_same and check.is_quick and not (result.searched or result.unvouched):
            return
        earlier = next((f.fix for f in self._setup.before.findings if f.fix and is_same), None)
        fixes = (
            FixCheck(self._setup.pair, port, self._setup.options.depth, earlier) if port else None
        )
        for finding in result.findings:
            shown = self._setup.corpus.stored(finding.phase, finding.witness)
            finding.fix = fixes.fix_for(shown.sample, finding.phase) if fixes and shown else None
