"""Which outcomes a baseline allows for each input, and why it allows more than it saw."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from opdiff.catalogue.model import Pair
from opdiff.catalogue.registry import BY_PROCESSOR
from opdiff.check.corpus import Corpus, Input
from opdiff.inputs import fills
from opdiff.inputs.choices import Sample
from opdiff.record import outcomes
from opdiff.record.finding import Finding, Kind
from opdiff.record.model import PairResult
from opdiff.record.outcomes import AGREES, ANY
from opdiff.search.support import main_dtype_choice

_ASPECTS: dict[Kind, str] = {
    "gradient": "value shape",
    "mutation": "mutation value",
    "structure": "structure form",
}
"""Those that are not named as their kind is."""


@dataclass(frozen=True)
class Known:
    """A pair's entry in the nearest baseline that has one."""

    pair: PairResult
    same_build: bool
    same_processor: bool


class Expectations:
    def __init__(self, pair: Pair, corpus: Corpus, known: Known) -> None:
        self.known = known
        self._corpus = corpus
        self._findings = known.pair.findings
        self._stray = stray_findings(self._findings, corpus)
        self._declared = BY_PROCESSOR.get((pair.torch_api, pair.target_api), {})
        self.stored = outcomes.unpacked(known.pair.outcomes)

    def of(self, item: Input) -> set[str]:
        if item.sample is not self._corpus.space.plainest and is_under(self._stray, item):
            return {ANY}
        allowed = self.stored.get(item.key) or self._from_conditions(item)
        # Near the edge of the test's power, a real difference shows under some seeds only.
        if is_under((f for f in self._findings if f.kind == "distribution"), item):
            return allowed | {AGREES, "distribution"}
        if self.known.pair.unsteady and any(outcomes.is_damage(outcome) for outcome in allowed):
            return allowed | outcomes.DAMAGE
        return allowed

    def vouches_for(self, item: Input) -> bool:
        """It has run the input, or its conditions speak for it: every search tries those alone."""
        return item.key in self.stored or (item in self._corpus.alone and not item.sample.extras)

    def by_processor(self, sample: Sample) -> str:
        """The aspects in which another processor's kernels may differ on it, as an outcome."""
        if self.known.same_processor:
            return AGREES
        near_overflow = ["value"] if fills.HUGE in sample.choices.values() else []
        return " ".join([*near_overflow, *self._declared]) or AGREES

    def implied(self, singles: Collection[Input], dtypes: Mapping[str, bool]) -> dict[str, str]:
        """Outcomes for a format that kept none: every search has run each option alone.

        A dtype may have had its kernel in some mixture only. So it has lost it if `dtypes`, the
        table of a new search, says so too.
        """
        singles = list(filter(self.vouches_for, singles))
        allowed = {item.key: self.of(item) for item in singles}
        for item in singles:
            if dtypes.get(self._dtype(item)):
                allowed[item.key] = allowed[item.key] | {"raises"}
        return outcomes.packed(allowed)

    def _dtype(self, item: Input) -> str:
        """The main operand's, if the input departs from the plainest in that alone."""
        departures, choice = item.sample.recipe.choices, main_dtype_choice(self._corpus.space)
        is_alone = item.phase == "forward" and departures.keys() == {choice}
        return departures[choice].removeprefix("is ") if is_alone else ""

    def _from_conditions(self, item: Input) -> set[str]:
        """For an input that the baseline has not run, or whose outcome its format did not keep."""
        pair, sample = self.known.pair, item.sample
        if pair.unsteady and not self.stored and not sample.is_ordinary:
            return {ANY}
        covering = (f for f in self._findings if is_under([f], item))
        aspects = {aspect for finding in covering for aspect in aspects_of(finding).split()}
        allowed = {AGREES, " ".join(sorted(aspects)) or AGREES}
        departures = sample.recipe.choices
        if pair.dtypes.get(self._dtype(item)):
            return allowed
        # A missing kernel is no finding, and neither is an error for the main operand's dtype.
        if main_dtype_choice(self._corpus.space) in departures:
            return allowed | {"raises"}
        is_plainest = not departures and item.phase == "forward" and pair.status != "unsupported"
        return allowed if is_plainest and not (pair.bare or pair.gaps) else allowed | {"refused"}


def aspects_of(finding: Finding) -> str:
    if finding.circumstance == "kink":
        return outcomes.KINK
    return "accuracy" if finding.slight else _ASPECTS.get(finding.kind, finding.kind)


def stray_findings(findings: Iterable[Finding], corpus: Corpus) -> list[Finding]:
    """One whose condition holds for the plainest input would excuse its whole pair."""
    plainest = dict(corpus.space.plainest.choices)
    return [f for f in findings if f.allowance == "stray memory" and not f.covers(plainest)]


def is_under(findings: Iterable[Finding], item: Input) -> bool:
    """A fault of the call itself is there in its backward pass too."""
    choices = item.sample.choices
    # A rule of initialisation is reported for the first arguments that show it.
    is_any = item.phase == "initial"
    return any(item.phase in _reach(f) and (is_any or f.covers(choices)) for f in findings)


def _reach(finding: Finding) -> Collection[str]:
    if finding.phase == "repeated backward":
        return ("backward",)
    is_stray_call = finding.allowance == "stray memory" and finding.phase == "forward"
    return ("forward", "backward") if is_stray_call else (finding.phase,)
