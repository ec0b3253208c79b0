"""Runs a pair's corpus: the quick way while nothing surprises, or else against torch."""

from opdiff.check.bench import Bench
from opdiff.check.checking import Check
from opdiff.check.corpus import Input
from opdiff.check.expectations import Expectations
from opdiff.check.fingerprints import grounds_of, unsealed
from opdiff.check.recognition import Recognition
from opdiff.programs.binding import Installed
from opdiff.record.finding import Finding
from opdiff.record.model import RAN
from opdiff.run.pair_setup import PairSetup
from opdiff.search import support
from opdiff.search.covering import Depth
from opdiff.search.initial import Initial
from opdiff.search.ports import documented_port, possible_ports
from opdiff.search.search import Search
from opdiff.search.trials import Trials

_CONSTRUCTORS = 3
"""Of a layer, whose initial weights the check draws."""
Checked = tuple[Check, list[Input]]
"""With the inputs that the baseline can be held to. There are none without a kernel."""


class PairCheck:
    def __init__(self, setup: PairSetup) -> None:
        self._setup = setup
        self.computed_on: dict[str, int] = {}
        self.implied: tuple[Expectations, list[Input]] | None = None
        """Where the baseline's format kept no outcomes: the inputs that its findings speak for."""

    def run(self, installed: Installed, findings: list[Finding]) -> Checked:
        """The witnesses of `findings` run too."""
        self._installed, self._findings = installed, findings
        return self._recognised() or self._judged()

    def _recognised(self) -> Checked | None:
        """None unless the baseline knows this very call, and no input surprises."""
        known, corpus, before = self._setup.known, self._setup.corpus, self._setup.before
        if known is None or self._setup.options.is_draft or not before.fingerprints:
            return None
        # Another build may take torch's own spelling, which comes first.
        for port in self._ports()[: None if known.same_build else 1]:
            if accepted := unsealed(before, self.grounds(port)):
                break
        else:
            return None
        check = Check(self._setup.pair, Bench(port), self._setup.pool, self._setup.stored)
        expected = Expectations(self._setup.pair, corpus, known)
        inputs = self._first_inputs
        has_kernel = before.status in RAN or len(accepted) > len(inputs)
        if has_kernel:
            singles = corpus.space.singles.values() if self._setup.pair.case.has_weights else ()
            initial = (corpus.of("initial", s) for s in dict.fromkeys(singles) if not s.extras)
            inputs = self._inputs(port, [item for item in initial if item.key in accepted])
        if not Recognition(check, expected, accepted).holds(inputs):
            return None
        self.computed_on = before.computed_on
        return check, inputs if has_kernel else []

    def _judged(self) -> Checked:
        """Sets every input against torch, and settles what surprises."""
        corpus, worker, before = self._setup.corpus, self._setup.pool.main, self._setup.before
        # Frameworks keep state between calls. A new verdict must not depend on which pairs
        # happened to run before it.
        worker.isolate()
        worker.unrepeated_deaths.clear()
        plain = [item for item in corpus.singles if not item.sample.extras]
        samples = [item.sample for item in plain if item.phase == "forward"]
        bench = Bench(documented_port(self._ports(), samples))
        check = Check(self._setup.pair, bench, self._setup.pool, self._setup.stored)
        support.plainest_verdict(bench.forward, corpus.space)
        check.run(self._first_inputs)
        self.computed_on = support.places(Search(corpus.space, bench.forward))
        if not Search(corpus.space, bench.forward).has_kernel():
            return check, []
        initial = []
        if isinstance(trials := bench.trials("initial"), Initial):
            initial = [corpus.of("initial", s) for s in trials.samples(corpus.space)]
        plain += initial[:_CONSTRUCTORS]
        check.run(inputs := self._inputs(bench.forward, initial[:_CONSTRUCTORS]))
        if self._setup.known is None or before.status not in (*RAN, "unsupported"):
            return check, inputs
        expected = Expectations(self._setup.pair, corpus, self._setup.known)
        if not expected.stored:
            self.implied = expected, plain
        check.settle(expected, inputs)
        return check, inputs

    @property
    def _first_inputs(self) -> list[Input]:
        """Those that tell whether the target has a kernel at all."""
        return [
            item
            for item in self._setup.corpus.singles
            if item.phase == "forward" and not item.risk and not item.sample.extras
        ]

    def _inputs(self, port: Trials, initial: list[Input]) -> list[Input]:
        corpus = self._setup.corpus
        shared = corpus.singles
        if self._setup.options.depth is not Depth.SINGLES:
            shared = corpus.whole if port.worker.device == "cpu" else corpus.on_a_card
            shared = [*shared, *corpus.of_models(self._setup.pair.torch_api)]
        if port.is_large:
            # Judging a network's gradients takes gigabytes, so they are left to the search.
            shared = [item for item in shared if item.phase == "forward"]
        own = [
            corpus.stored(f.phase, f.witness)
            for f in self._findings
            if f.phase != "repeated backward"
        ]
        inputs = dict.fromkeys([*shared, *initial, *filter(None, own)])
        return sorted(inputs, key=lambda item: item.risk)

    def _ports(self) -> list[Trials]:
        worker, compiles = self._setup.pool.main, self._setup.options.compiles
        return possible_ports(
            self._setup.pair, self._setup.reference, worker, self._installed, compiles
        )

    def grounds(self, port: Trials) -> str:
        return grounds_of(
            self._setup.pair, port, self._setup.corpus.space.plainest, self._setup.options.setting
        )
