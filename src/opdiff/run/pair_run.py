"""All the work for one pair: check it, search it if that does not settle it, and compare."""

from collections.abc import Sequence

from msgspec.structs import replace

from opdiff.catalogue.model import Pair
from opdiff.check.bench import Bench
from opdiff.check.blame import assign_faults
from opdiff.check.checking import Check
from opdiff.check.corpus import Corpus, Input
from opdiff.check.expectations import Expectations, Known, is_under, stray_findings
from opdiff.check.findings import Findings
from opdiff.check.variation import allow_what_varies
from opdiff.check.witnesses import replayed
from opdiff.language.translator import english
from opdiff.oracle.verdict import Aspect, Note
from opdiff.programs.binding import Installed
from opdiff.programs.spellings import Bound
from opdiff.record import outcomes
from opdiff.record.compare import note_changes
from opdiff.record.finding import Finding
from opdiff.record.matching import input_id
from opdiff.record.model import RAN, PairResult
from opdiff.run.entries import blank_result
from opdiff.search import support
from opdiff.search.covering import Depth
from opdiff.search.divergence import KINDS, kind_of
from opdiff.search.fixes import FixCheck, summed_up
from opdiff.search.initial import Initial
from opdiff.search.pair_search import PairSearch, SearchOptions
from opdiff.search.parameters import unvaried
from opdiff.search.ports import documented_port
from opdiff.search.reference import Reference
from opdiff.search.search import Lead, Search
from opdiff.search.trials import Trials
from opdiff.workers.pool import WorkerPool

_CONSTRUCTORS = 3
"""Of a layer, whose initial weights the check draws."""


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
        self._stored = outcomes.unpacked(self._before.outcomes)
        self._implied: tuple[Expectations, list[Input]] | None = None
        """Where the baseline's format kept no outcomes: the inputs that its findings speak for."""

    def run(self, elsewhere: Sequence[Finding] = ()) -> PairResult:
        """`elsewhere` are the pair's findings in other versions and runs, whose inputs run too."""
        result = self._result
        if installed := self._look_up():
            self._measure(installed, [*self._before.findings, *elsewhere])
        result.limits = [english(gap) for gap in result.gaps]
        result.intermittent = [english(fluke) for fluke in result.flukes]
        result.baseline_status = self._known.pair.status if self._known else None
        if self._implied:
            expected, plain = self._implied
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
        # Frameworks keep state between calls. A pair's result must not depend on which pairs
        # happened to run before it.
        worker.restart()
        worker.start()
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
        result, corpus, worker = self._result, self._corpus, self._pool.main
        worker.unrepeated_deaths.clear()
        if any(finding.kind == "hang" for finding in self._before.findings):
            worker.known_hangs.add((self._pair.torch_api, self._pair.target_api))
        check = Check(self._pair, Bench(self._documented_port(installed)), self._pool, self._stored)
        plainest = support.plainest_verdict(check.bench.forward, corpus.space)
        refusal = plainest.differences.get(Aspect.REFUSED)
        check.run([item for item in corpus.singles if item.phase == "forward" and not item.risk])
        result.computed_on = support.places(Search(corpus.space, check.bench.forward))
        if refusal and not Search(corpus.space, check.bench.forward).has_kernel():
            result.status, result.reason = "unsupported", english(refusal.summary)
            return
        inputs = self._check(check, stored)
        findings = Findings(self._pair, corpus, check, self._known, self._options.is_draft)
        has_lost = not findings.confirm_known()
        for finding in stored:
            if outcome := replayed(finding, corpus, check.bench):
                result.replayed[input_id(finding)] = outcome
        has_new_kernel = self._before.status == "unsupported" and not refusal
        is_unknown = self._before.status not in (*RAN, "unsupported") or self._before.bare
        if self._options.is_wanted or is_unknown or has_new_kernel or has_lost or check.changed:
            forward = self._search(check, findings, inputs)
        else:
            forward = self._take_over(check)
        self._finish(check, findings, forward)
        result.status = "diverges" if result.findings else "agrees"
        if refusal and not result.findings:
            # What ran were shortcuts around the missing kernel, which prove no agreement.
            result.status, result.reason = "unsupported", english(refusal.summary)

    def _documented_port(self, installed: Installed) -> Trials:
        pair, result, corpus = self._pair, self._result, self._corpus
        singles = [item.sample for item in corpus.singles if item.phase == "forward"]
        trials = documented_port(
            pair, self._reference, self._pool.main, installed, singles, self._options.compiles
        )
        if pair.case.has_weights:
            result.weights = pair.port.weights.changes(self._reference.weight_names)
        spelling = trials.side.spelling
        result.renames = dict(spelling.renames) if isinstance(spelling, Bound) else {}
        body = trials.side.call_text(corpus.space.plainest.call)
        result.call = body.replace("result = ", "") if "\n" not in body else body
        return trials

    def _check(self, check: Check, stored: list[Finding]) -> list[Input]:
        """Runs all the inputs, and gives those that the baseline can be held to."""
        corpus, options = self._corpus, self._options
        plain = list(corpus.singles)
        if isinstance(initial := check.bench.trials("initial"), Initial):
            plain += [
                corpus.of("initial", s) for s in initial.samples(corpus.space)[:_CONSTRUCTORS]
            ]
        whole = plain if options.depth is Depth.SINGLES else [*corpus.whole, *plain]
        own = [corpus.stored(f.phase, f.witness) for f in stored if f.phase != "repeated backward"]
        inputs = sorted(dict.fromkeys([*whole, *filter(None, own)]), key=lambda item: item.risk)
        check.run(inputs)
        if self._known is None or self._before.status not in (*RAN, "unsupported"):
            return inputs
        expected = Expectations(self._pair, corpus, self._known)
        if not expected.stored:
            self._implied = expected, plain
        check.settle(expected, inputs if expected.stored else plain)
        return inputs if expected.stored or options.is_wanted else plain

    def _search(self, check: Check, findings: Findings, inputs: list[Input]) -> Trials:
        result, options, known = self._result, self._options, self._known
        if known and not known.same_build:
            # Another build must show again that an input varies.
            anew = (item for item in check.seen if outcomes.ANY in check.allowed[item.key])
            check.allowed |= {item.key: {check.seen[item]} for item in anew}
        varying = []
        if options.depth is not Depth.SINGLES:
            varying = allow_what_varies(check, self._pool, self._before.unsteady)
        leads = [lead for item in inputs if (lead := self._lead(check, findings, item)).aspects]
        forward = check.bench.moved_to(self._pool.main).forward
        for trials, divergence in PairSearch(forward, options, result).run(leads):
            findings.add(trials, divergence, varying)
        result.searched = True
        return forward

    def _lead(self, check: Check, findings: Findings, item: Input) -> Lead:
        """What the input shows, but for what it did in the baseline too and a finding tells of."""
        differing = check.bench.differences(item) if item in check.seen else ()
        aspects = {a for name, a, _ in differing if a in KINDS and outcomes.differs(name)}
        if item.key in self._stored and item not in check.changed:
            kinds = {aspect: kind_of(aspect, item.sample, item.phase) for aspect in aspects}
            aspects = {a for a, kind in kinds.items() if not findings.has_known(kind, item.phase)}
        return Lead(item.phase, item.sample, frozenset(aspects))

    def _take_over(self, check: Check) -> Trials:
        """Nothing has changed, so what the baseline's search saw of the kernels still holds."""
        result, before, forward = self._result, self._before, check.bench.forward
        result.dtypes, result.gaps, result.examples = before.dtypes, before.gaps, before.examples
        checked = Search(self._corpus.space, forward)
        result.compared = support.compared(checked, before.dtypes)
        result.notes = support.note_counts(checked)
        result.computed_on = support.places(checked)
        if backward := check.bench.trials("backward"):
            result.gradients_compared = support.gradients_compared(backward)
            result.notes |= support.counts_of(Note.SUBGRADIENT, backward)
        return forward

    def _finish(self, check: Check, findings: Findings, forward: Trials) -> None:
        pair, result, corpus = self._pair, self._result, self._corpus
        result.findings = findings.all()
        stray = stray_findings(result.findings, corpus)
        for item in check.seen.keys() - check.changed:
            if item.sample is not corpus.space.plainest and is_under(stray, item):
                check.allowed[item.key] = {outcomes.ANY}
        result.outcomes, result.evidence = outcomes.packed(check.allowed), check.evidence
        deaths = (died.text for died in self._pool.main.unrepeated_deaths)
        flukes = {english(fluke): fluke for fluke in (*check.flukes, *findings.flukes, *deaths)}
        result.flukes = list(flukes.values())
        # A fix is several statements, and a compiled run compiles only one.
        fixes = None
        if pair.port.fix and not self._options.compiles:
            is_same = self._known and self._known.same_build and not result.searched
            earlier = next((f.fix for f in self._before.findings if f.fix and is_same), None)
            fixes = FixCheck(pair, forward, self._options.depth, earlier)
        for finding in result.findings:
            shown = corpus.stored(finding.phase, finding.witness)
            finding.fix = fixes.fix_for(shown.sample, finding.phase) if fixes and shown else None
        assign_faults(result.findings, corpus, forward, self._pool.on_cpu)
        if not pair.target_api:
            flaws = [finding.flaw for finding in result.findings]
            result.recipe = summed_up(pair.port.call or "", flaws, result.compared)
        own = set(map(input_id, result.findings))
        result.replayed = {key: gave for key, gave in result.replayed.items() if key not in own}
        has_strayed = outcomes.ANY in result.outcomes or any(f.allowance for f in result.findings)
        was_unsteady = bool(self._known and self._known.same_build and self._before.unsteady)
        result.unsteady = has_strayed or was_unsteady or bool(result.flukes)
