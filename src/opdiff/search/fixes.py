"""Tests a pair's declared fix as hard as the pair itself."""

from collections.abc import Sequence
from dataclasses import replace

from opdiff.catalogue.model import Pair
from opdiff.inputs.choices import Sample
from opdiff.oracle.verdict import Aspect
from opdiff.programs.spellings import Templated, naming
from opdiff.record.model import Fix, Phase
from opdiff.search import support
from opdiff.search.covering import Depth
from opdiff.search.describe import is_marginal
from opdiff.search.divergence import Divergence
from opdiff.search.phases import LaterPhases, trials_for
from opdiff.search.search import Search
from opdiff.search.trials import Trials


def summed_up(code: str, found: Sequence[Divergence], compared: int) -> Fix:
    silent = any(divergence.severity == "silent" for divergence in found)
    limits = dict.fromkeys(f"{d.kind} ({d.severity}): {d.when}" for d in found)
    return Fix(code, not silent, compared, list(limits))


class FixCheck:
    def __init__(self, pair: Pair, port: Trials, depth: Depth) -> None:
        assert pair.port.fix
        code = naming(pair.port.fix, pair.target_api)
        self._trials = fixed(pair, port)
        side = self._trials.side
        search = Search(port.reference.space, self._trials)
        search.run_plan(depth)
        search.run_samples([sample for sample in port.verdicts if sample.offered])
        found = [(self._trials, divergence) for divergence in support.divergences(search)]
        compared = support.compared(search)
        found += LaterPhases(self._trials, depth).divergences()
        divergences = [_graded(trials, divergence) for trials, divergence in found]
        self._fix = summed_up(code, divergences, compared)
        if side.layer and side.layer.shapes_of:
            self._fix.weights = side.layer.weights.changes(port.reference.weight_names)

    def fix_for(self, witness: Sample, phase: Phase) -> Fix | None:
        """The fix, if it agrees with torch in every aspect on this witness."""
        trials = trials_for(phase, self._trials)
        verdict = trials.verdict(witness) if trials else None
        if not verdict or not verdict.judged:
            return None
        is_right = all(difference.marginal for difference in verdict.differences.values())
        return self._fix if is_right else None


def fixed(pair: Pair, port: Trials) -> Trials:
    """The pair's fix in the place of its documented call."""
    assert pair.port.fix
    code = naming(pair.port.fix, pair.target_api)
    side = replace(port.side, spelling=Templated(pair.case.signature, code))
    if side.layer and pair.port.fix_weights:
        side = replace(side, layer=replace(side.layer, weights=pair.port.fix_weights))
    return Trials(port.reference, side, port.worker)


def _graded(trials: Trials, divergence: Divergence) -> Divergence:
    marginal = divergence.aspect is Aspect.ACCURACY and is_marginal(divergence, trials)
    return replace(divergence, severity="edge") if marginal else divergence
