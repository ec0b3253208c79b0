"""Faults that need an earlier call, as when a kernel keeps the last call's shape."""

from opdiff.inputs.choices import Sample
from opdiff.oracle.verdict import Verdict
from opdiff.search.divergence import Divergence
from opdiff.search.trials import Trials
from opdiff.workers.outcomes import Returned

_NEAREST = 3


def after_one_call(trials: Trials, divergence: Divergence) -> tuple[Sample, Verdict] | None:
    """An earlier call after which a fresh process repeats what it would not repeat alone."""
    ran = [s for s, verdict in trials.verdicts.items() if isinstance(verdict.actual, Returned)]
    if (
        divergence.witness not in ran
        or trials.reference.case.policy_of(divergence.witness.call).is_random
    ):
        return None
    before = [s for s in ran[: ran.index(divergence.witness)] if not s.is_invalid]
    for earlier in dict.fromkeys([*before[:1], *reversed(before[-_NEAREST:])]):
        # Twice, since stray memory may differ once by chance.
        first = trials.confirm(divergence.witness, earlier)
        if first.shows(divergence.aspect):
            again = trials.confirm(divergence.witness, earlier)
            if again.shows(divergence.aspect):
                return earlier, again
    return None
