"""Grades a pair's findings by their most ordinary witness, and says which models they hit."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from opdiff.catalogue.forms import is_augmented
from opdiff.catalogue.model import Pair
from opdiff.check.bench import Bench
from opdiff.check.corpus import Corpus, Input
from opdiff.check.witnesses import aspect_shown, rewritten
from opdiff.inputs.choices import Recipe, Sample
from opdiff.language.text import Condition
from opdiff.oracle.verdict import NUMERIC, Aspect, Difference
from opdiff.record.finding import Finding
from opdiff.record.matching import same_kind
from opdiff.search import reach, refining
from opdiff.search.covering import with_extras
from opdiff.search.divergence import KINDS, Divergence, kind_of, severity_of
from opdiff.search.fixes import cures, fixed
from opdiff.search.locating import nearest
from opdiff.search.reduction import symptom
from opdiff.search.trials import Trials

_MOST_RUN = 6
"""Of the ordinary calls under a finding's conditions."""
_OF_THE_CALL = ("argument", "dtype", "manner")


class Grades:
    def __init__(self, pair: Pair, corpus: Corpus, bench: Bench) -> None:
        self._pair = pair
        self._corpus = corpus
        self._space = corpus.space
        self._bench = bench
        self._twins: dict[Sample, Sample] = {}

    def twin(self, sample: Sample) -> Sample:
        """The generated sample that is most like a model's call."""
        if sample not in self._twins:
            self._twins[sample] = nearest(self._space, sample.call)
        return self._twins[sample]

    def unexplained(
        self, item: Input, findings: Sequence[Finding]
    ) -> Iterator[tuple[Trials, Divergence]]:
        """The differences of a model's call that no finding accounts for."""
        for trials, aspect, difference in self._differences(item):
            if not self._accounting(item, trials, aspect, findings):
                twin = self.twin(item.sample)
                options = twin.recipe.choices.items()
                like = [{n: [x] for n, x in options if twin.offered[n].role in _OF_THE_CALL}]
                condition = Condition(like, {}, item.phase, "model call", item.sample.models[0])
                severity = severity_of(aspect, difference, needs_edge_input=False)
                yield trials, Divergence(aspect, item.sample, severity, condition)

    def graded(self, findings: Sequence[Finding], of_models: Sequence[Input]) -> list[Finding]:
        """`of_models` are the models' calls that differ."""
        graded = [self._by_witness(finding, findings) for finding in findings]
        for item in of_models:
            for trials, aspect, difference in self._differences(item):
                for finding in self._accounting(item, trials, aspect, graded):
                    if self._is_met(item.sample, aspect, difference):
                        _add_models(finding, item.sample, aspect, difference)
        for finding in graded if self._pair.port.prescribed else ():
            converted = fixed(self._pair, self._bench.forward, self._pair.port.prescribed or "")
            shown = self._corpus.stored(finding.phase, finding.witness)
            finding.documented = bool(shown and cures(converted, shown.sample, finding.phase))
        return graded

    def _is_met(self, sample: Sample, aspect: Aspect, difference: Difference) -> bool:
        needs_alias = aspect is Aspect.MUTATION and is_augmented(self._pair.torch_api)
        return not needs_alias and reach.is_met(sample, self._space, aspect, difference)

    def _differences(self, item: Input) -> Iterator[tuple[Trials, Aspect, Difference]]:
        for _, aspect, trials in self._bench.differences(item):
            difference = trials.verdict(item.sample).differences[aspect]
            if aspect in KINDS and aspect is not Aspect.KINK and not difference.marginal:
                yield trials, aspect, difference

    def _accounting(
        self, item: Input, trials: Trials, aspect: Aspect, findings: Sequence[Finding]
    ) -> list[Finding]:
        kind, choices = kind_of(aspect, item.sample, item.phase), self.twin(item.sample).choices
        alike = [f for f in findings if f.phase == item.phase and same_kind(f.kind, kind)]
        alike = [f for f in alike if f.circumstance != "kink"]
        if aspect is Aspect.VALUE:
            alike = [f for f in alike if not f.marginal]
        covering = [f for f in alike if f.covers(choices)]
        if aspect is not Aspect.RAISES:
            return covering or [f for f in alike if f.circumstance == "model call"][:1]
        # One message is one fault, whichever options lead to it.
        words = symptom(trials, aspect, item.sample)
        worded = [f for f in alike if self._symptom(f, trials) == words]
        return ([f for f in worded if f in covering] or worded or covering)[:1]

    def _symptom(self, finding: Finding, trials: Trials) -> str | None:
        item = self._corpus.stored(finding.phase, finding.witness)
        return symptom(trials, Aspect.RAISES, item.sample) if item else None

    def _by_witness(self, finding: Finding, findings: Sequence[Finding]) -> Finding:
        finding = replace(finding, reach="unusual", models=[])
        item = self._corpus.stored(finding.phase, finding.witness)
        trials = self._bench.trials(finding.phase, finding.tensor)
        if finding.phase == "initial":
            return replace(finding, reach="ordinary", severity="edge")
        if item is None or trials is None or finding.circumstance == "kink":
            return _ranked(finding, None, None)
        sample = item.sample
        if finding.allowance or finding.kind == "hang" or finding.phase == "repeated backward":
            # It need not show again, so its input alone must tell.
            plain = _unshrunk(sample, finding)
            if reach.is_ordinary_call(plain, self._space) and not finding.torch_rejects:
                return replace(finding, reach="ordinary")
            return _ranked(finding, None, None)
        aspect = aspect_shown(finding, sample, trials.verdict(sample))
        if aspect is None:
            return _ranked(finding, None, None)
        finding = self._with_true_condition(finding, trials, aspect, findings)
        best = self._most_ordinary(finding, trials, aspect, sample)
        if best is None:
            finding.size = _rounded(trials.verdict(sample).differences[aspect].size)
            return _ranked(finding, None, None)
        other, shown = best
        difference = trials.verdict(other).differences[shown]
        is_better = other is not sample and shown is aspect and not difference.negligible
        if is_better and (verdict := trials.confirm(other)).shows(aspect):
            finding = rewritten(finding, self._pair, trials, aspect, other, verdict)
        finding.reach, finding.size = "ordinary", _rounded(difference.size)
        return _ranked(finding, shown, difference)

    def _most_ordinary(
        self, finding: Finding, trials: Trials, aspect: Aspect, witness: Sample
    ) -> tuple[Sample, Aspect] | None:
        """The first ordinary call with an error that matters, or else the first with any."""
        recipe = Recipe(finding.witness.seed, finding.witness.choices)
        calls = reach.ordinary_calls(self._space, recipe, [*finding.conditions, *finding.variants])
        if aspect is Aspect.ACCEPTS:
            return None
        if witness.extras:
            calls = (s for s in with_extras(self._space) if finding.covers(s.choices))
        found = None
        words = symptom(trials, aspect, witness)
        for sample in chain([witness], islice(calls, _MOST_RUN)):
            plain = _unshrunk(sample, finding) if sample is witness else sample
            # A gross error may be slight on milder input.
            for shown in (aspect, Aspect.ACCURACY) if aspect is Aspect.VALUE else (aspect,):
                difference = trials.verdict(sample).differences.get(shown)
                is_same = difference and symptom(trials, shown, sample) == words
                if difference and is_same and self._is_met(plain, shown, difference):
                    found = found or (sample, shown)
                    if not (difference.negligible or difference.marginal):
                        return sample, shown
        return found

    def _with_true_condition(
        self, finding: Finding, trials: Trials, aspect: Aspect, findings: Sequence[Finding]
    ) -> Finding:
        item = self._corpus.stored(finding.phase, finding.witness)
        if item is None or not finding.conditions or finding.circumstance not in ("", "mostly"):
            return finding
        rivals = [f for f in findings if f.id != finding.id and f.phase == finding.phase]
        rivals = [f for f in rivals if same_kind(f.kind, finding.kind)]

        def shows(sample: Sample) -> bool | None:
            if any(rival.covers(sample.choices) for rival in rivals):
                return None
            return trials.verdict(sample).shows(aspect)

        condition = finding.condition
        is_by_luck = aspect in NUMERIC - {Aspect.DISTRIBUTION} and not item.sample.extras
        if is_by_luck and not trials.is_large and not self._space.case.is_optimizer:
            condition = refining.refined(condition, item.sample, self._space, shows)
        condition = refining.without_false_lengths(condition, item.sample, self._space)
        if condition == finding.condition:
            return finding
        verdict = trials.verdict(item.sample)
        shown = rewritten(
            finding.under(condition), self._pair, trials, aspect, item.sample, verdict
        )
        return replace(shown, witness=finding.witness)


def _unshrunk(witness: Sample, finding: Finding) -> Sample:
    return reach.unshrunk(witness, next(iter(finding.conditions), {}))


def _add_models(finding: Finding, sample: Sample, aspect: Aspect, difference: Difference) -> None:
    """A call whose error is negligible counts only where no call's is more."""
    severity = severity_of(aspect, difference, needs_edge_input=False)
    if (finding.severity, severity) == ("silent", "edge"):
        return
    if finding.reach != "models" or (finding.severity, severity) == ("edge", "silent"):
        finding.models, finding.size = [], 0.0
    finding.reach, finding.models = "models", sorted({*finding.models, *sample.models})
    finding.severity, finding.size = severity, max(finding.size, _rounded(difference.size))


def _ranked(finding: Finding, aspect: Aspect | None, difference: Difference | None) -> Finding:
    """With the aspect and difference of its most ordinary call, if it has one."""
    if aspect and difference and not finding.marginal:
        finding.severity = severity_of(aspect, difference, needs_edge_input=False)
    elif finding.severity == "silent":
        finding.severity = "edge"
    return finding


def _rounded(size: float) -> float:
    return float(f"{size:.1e}")
