"""All the work for one pair, from its name to its entry in the results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from opdiff.catalogue.model import Pair
from opdiff.inputs.choices import Recipe, Sample
from opdiff.oracle.verdict import Aspect
from opdiff.programs.binding import Installed
from opdiff.programs.spellings import Bound
from opdiff.record.baseline import KnownPair
from opdiff.record.matching import input_id, is_known
from opdiff.record.model import Example, Finding, KnownFinding, PairResult, Replayed, Status
from opdiff.run import leads
from opdiff.run.blame import assign_faults
from opdiff.run.entries import blank_result
from opdiff.run.replay import as_gone, outcome_of, outcomes, replay
from opdiff.search import history, support, wording
from opdiff.search.covering import Depth
from opdiff.search.describe import write_finding
from opdiff.search.divergence import KINDS, Divergence, kind_of, severity_of
from opdiff.search.fixes import FixCheck, summed_up
from opdiff.search.parameters import unvaried
from opdiff.search.phases import LaterPhases, trials_for
from opdiff.search.ports import documented_port
from opdiff.search.reference import Reference
from opdiff.search.search import Search
from opdiff.search.trials import Trials
from opdiff.workers.worker import Worker


@dataclass(frozen=True)
class SearchOptions:
    """How a pair is to be searched, and what is known of it."""

    depth: Depth
    explores: bool = False
    compiles: bool = False
    is_draft: bool = False
    """For whoever writes a case: findings are not confirmed."""
    known: KnownPair | None = None
    """In the baseline."""
    elsewhere: Sequence[KnownPair] = ()
    """In other versions and earlier runs."""
    siblings: Sequence[KnownFinding] = ()
    """Those of the operation's other pairs."""


class PairRun:
    def __init__(
        self, pair: Pair, reference: Reference, worker: Worker, brief: SearchOptions
    ) -> None:
        known = brief.known
        self._brief = brief
        self._pair = pair
        self._space = reference.space
        self._depth = brief.depth
        self._reference = reference
        self._worker = worker
        self._known = known.findings if known else []
        self._result = blank_result(pair, "untested")
        self._result.baseline_status = known.status if known else None
        self._result.unsteady = bool(known and known.unsteady)
        self._witnesses: dict[str, Sample] = {}

    def run(self, on_cpu: Callable[[], Worker]) -> PairResult:
        """`on_cpu` gives the target's worker for the CPU. It is called only on an accelerator."""
        pair, result, nightly = self._pair, self._result, self._brief.explores
        # Frameworks keep state between calls. A pair's result must not depend on which pairs
        # happened to run before it.
        self._worker.restart()
        self._worker.start()
        installed = self._worker.describe(pair.target_api) if pair.target_api else Installed(True)
        result.torch_signatures = list(self._reference.installed.signatures)
        result.target_signatures = list(installed.signatures)
        if not installed.exists:
            likely = f"; the likely name is {installed.likely_name}" * bool(installed.likely_name)
            return self._not_run("missing", f"{pair.target_api} does not exist{likely}")
        if not pair.target_api and not pair.port.call:
            return self._not_run("untested", "the table names no counterpart, nor have we a recipe")
        result.unvaried = unvaried(pair, self._space, self._reference.installed, installed)

        self._worker.unrepeated_deaths.clear()
        if any(known.kind == "hang" for known in self._known):
            self._worker.known_hangs.add((pair.torch_api, pair.target_api))
        trials = self._documented_port(installed)
        search = Search(self._space, trials)
        search.run_plan(self._depth)
        refusal = trials.verdict(self._space.plainest).differences.get(Aspect.REFUSED)
        result.computed_on = support.places(search)
        if refusal and not search.has_kernel():
            return self._not_run("unsupported", refusal.summary)
        if nightly and not pair.case.nightly_only:
            search.explore()

        found = support.divergences(search)
        for divergence in found:
            self._record(trials, divergence)
        self._run_examples(trials)
        result.compared = support.compared(search)
        result.dtypes = support.dtype_table(search)
        result.limits = support.other_limits(search)
        result.notes = support.note_counts(search)
        found += self._run_later_phases(trials, nightly)
        unseen = self._replay_unmatched(trials)
        deaths = dict.fromkeys(self._worker.unrepeated_deaths)
        result.intermittent += [f"the process {how}" for how in deaths]
        self._annotate(result.findings, trials, on_cpu)
        self._replay_others(trials)
        planned = len(result.findings)
        found += self._follow_leads(trials)
        self._annotate(result.findings[planned:], trials, on_cpu)
        result.gone = [as_gone(known, result.replayed) for known in unseen]
        result.status = "diverges" if result.findings else "agrees"
        if not pair.target_api:
            result.recipe = summed_up(pair.port.call or "", found, result.compared)
        if refusal and not result.findings:
            # What ran were shortcuts around the missing kernel, which prove no agreement.
            result.status, result.reason = "unsupported", refusal.summary
        return result

    def _run_later_phases(self, forward: Trials, nightly: bool) -> list[Divergence]:
        later = LaterPhases(forward, self._depth, every_sample=nightly)
        found = list(later.divergences())
        for trials, divergence in found:
            self._record(trials, divergence)
        self._result.gradients_compared = later.gradients_compared
        self._result.no_gradient = self._pair.case.no_gradient
        self._result.limits += later.limits
        self._result.notes |= later.notes
        return [divergence for _, divergence in found]

    def _not_run(self, status: Status, reason: str) -> PairResult:
        self._result.status, self._result.reason = status, reason
        self._result.gone = [as_gone(known, {}) for known in self._known]
        return self._result

    def _documented_port(self, installed: Installed) -> Trials:
        singles, pair = self._space.singles.values(), self._pair
        trials = documented_port(
            pair, self._reference, self._worker, installed, singles, self._brief.compiles
        )
        if pair.case.has_weights:
            self._result.weights = pair.port.weights.changes(self._reference.weight_names)
        spelling = trials.side.spelling
        self._result.renames = dict(spelling.renames) if isinstance(spelling, Bound) else {}
        body = trials.side.call_text(self._space.plainest.call)
        self._result.call = body.replace("result = ", "") if "\n" not in body else body
        return trials

    def _record(self, trials: Trials, divergence: Divergence) -> None:
        """Add a finding. Unless the baseline has its very id, a fresh process must repeat it."""
        finding = write_finding(self._pair, trials, divergence, trials.verdict(divergence.witness))
        if stored := next((known for known in self._known if known.id == finding.id), None):
            finding.erratic = stored.erratic
        elif not self._brief.is_draft:
            verdict = trials.confirm(divergence.witness)
            if not verdict.shows(divergence.aspect):
                self._result.intermittent.append(f"{finding.kind}: {finding.when}")
                if divergence.phase in ("forward", "backward"):
                    self._record_with_history(trials, divergence)
                return
            earlier = finding
            finding = write_finding(self._pair, trials, divergence, verdict)
            finding.erratic = finding.kind != "distribution" and finding.summary != earlier.summary
            finding.erratic |= divergence.phase == "repeated backward"
        self._add(finding, divergence)

    def _record_with_history(self, trials: Trials, divergence: Divergence) -> None:
        """One such finding stands for all, since a stale kernel blurs every condition."""
        when = wording.in_phase(history.WHEN, divergence.aspect, divergence.phase)
        if any((f.when, f.phase) == (when, divergence.phase) for f in self._result.findings):
            return
        if found := history.after_one_call(trials, divergence):
            blurred = Divergence(
                divergence.aspect,
                divergence.witness,
                divergence.severity,
                when,
                earlier=found[0],
                phase=divergence.phase,
            )
            finding = write_finding(self._pair, trials, blurred, found[1])
            finding.erratic = True
            self._add(finding, blurred)

    def _add(self, finding: Finding, divergence: Divergence) -> None:
        finding.new = not is_known(finding, self._known)
        if finding.id not in self._witnesses:
            self._result.findings.append(finding)
            self._witnesses[finding.id] = divergence.witness

    def _run_examples(self, trials: Trials) -> None:
        for title, call in self._pair.case.examples.items():
            sample = Sample(call, Recipe(self._space.seed))
            differences = trials.verdict(sample).differences
            self._result.examples.append(Example(title, [d.summary for d in differences.values()]))
            for aspect, difference in differences.items():
                kinds = {finding.kind for finding in self._result.findings}
                if aspect in KINDS and kind_of(aspect, sample) not in kinds:
                    severity = severity_of(aspect, difference, needs_edge_input=False)
                    when = f"on the example {title}"
                    self._record(trials, Divergence(aspect, sample, severity, when))

    def _replay_unmatched(self, forward: Trials) -> list[KnownFinding]:
        """The plan may miss a known finding. Gives those that their stored input misses too."""
        found, unseen = list(self._result.findings), []
        for known in self._known:
            if any(is_known(finding, [known]) for finding in found):
                continue
            trials = trials_for(known.phase, forward)
            if trials is None or (outcome := replay(known, trials)) is None:
                unseen.append(known)
            elif known.explored or not any(f.new and f.kind == known.kind for f in found):
                # Otherwise it lives on in a new finding, under a wider condition.
                finding = write_finding(
                    self._pair, trials, outcome, trials.verdict(outcome.witness)
                )
                finding.id, finding.new = known.id, False
                self._result.findings.append(finding)
                self._witnesses[finding.id] = outcome.witness
        return unseen

    def _replay_others(self, forward: Trials) -> None:
        """Last, since an input that crashed another version may corrupt this one's process."""
        result, elsewhere = self._result, self._brief.elsewhere
        own = set(map(input_id, result.findings))
        stored = [*self._known, *(finding for pair in elsewhere for finding in pair.findings)]
        unsteady = result.unsteady or any(pair.unsteady for pair in elsewhere)
        result.replayed = outcomes((f for f in stored if input_id(f) not in own), forward, unsteady)

    def _follow_leads(self, forward: Trials) -> list[Divergence]:
        """A pair must not pass for sound where a replayed input has just differed."""
        brief, result, found = self._brief, self._result, []
        if brief.is_draft or brief.compiles or (result.unsteady and result.findings):
            return []
        accepted = brief.known.replayed if brief.known else {}
        for stored in (finding for pair in brief.elsewhere for finding in pair.findings):
            outcome = result.replayed.get(input_id(stored))
            before = len(result.findings)
            found += self._follow(stored, outcome, forward)
            # A baseline in which this input differed the same way has the fault already.
            for finding in result.findings[before:]:
                finding.new &= accepted.get(input_id(stored)) != outcome
        for stored in brief.siblings:
            if leads.is_worth_trying(stored, result.findings):
                found += self._follow(stored, outcome_of(stored, forward), forward)
        return found

    def _follow(
        self, stored: KnownFinding, outcome: Replayed | None, forward: Trials
    ) -> list[Divergence]:
        trials, found = trials_for(stored.phase, forward), []
        if trials and leads.is_lead(stored, outcome, self._result.findings):
            self._worker.restart()
            for divergence in leads.follow(stored, trials):
                if not leads.is_reported(divergence, self._result.findings):
                    self._record(trials, divergence)
                    found.append(divergence)
        return found

    def _annotate(
        self, findings: Sequence[Finding], trials: Trials, on_cpu: Callable[[], Worker]
    ) -> None:
        # A fix is several statements, and a compiled run compiles only one.
        if self._pair.port.fix and findings and not self._brief.compiles:
            check = FixCheck(self._pair, trials, self._depth)
            for finding in findings:
                finding.fix = check.fix_for(self._witnesses[finding.id], finding.phase)
        assign_faults(findings, trials, on_cpu)
