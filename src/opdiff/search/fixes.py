"""Tests a pair's declared fix as hard as the pair itself."""

from dataclasses import replace

import msgspec

from opdiff.catalogue.model import Pair
from opdiff.inputs.choices import Sample
from opdiff.language.text import Phase
from opdiff.oracle.verdict import Aspect
from opdiff.programs.spellings import Templated, naming
from opdiff.record.finding import Fix, Flaw
from opdiff.search import support
from opdiff.search.covering import Depth
from opdiff.search.describe import is_marginal
from opdiff.search.divergence import Divergence
from opdiff.search.phases import LaterPhases, trials_for
from opdiff.search.search import Search
from opdiff.search.trials import Trials


class FixCheck:
    def __init__(self, pair: Pair, port: Trials, depth: Depth, earlier: Fix | None = None) -> None:
        """`earlier` is what a search of the fix gave on this very build."""
        self._pair = pair
        self._port = port
        self._depth = depth
        self._code = naming(pair.port.fix or "", pair.target_api)
        self._fix = earlier if earlier and earlier.code == self._code else None

    def fix_for(self, witness: Sample, phase: Phase) -> Fix | None:
        """The fix, if it agrees with torch in every aspect on this witness."""
        if not cures(fixed(self._pair, self._port), witness, phase):
            return None
        self._fix = self._fix or self._searched()
        return self._fix

    def _searched(self) -> Fix:
        space, trials = self._port.reference.space, fixed(self._pair, self._port)
        search = Search(space, trials)
        search.run_plan(self._depth)
        search.run_samples([space.sample(s.recipe) for s in self._port.verdicts if s.offered])
        found = [(trials, divergence) for divergence in support.divergences(search)]
        compared = support.compared(search)
        found += LaterPhases(trials, self._depth).divergences()
        fix = Fix.of(self._code, [_flaw(*item) for item in found], compared)
        if (layer := trials.side.layer) and layer.shapes_of:
            fix.weights = layer.weights.changes(self._port.reference.weight_names)
        return fix


def cures(forward: Trials, witness: Sample, phase: Phase) -> bool:
    trials = trials_for(phase, forward)
    verdict = trials.verdict(witness) if trials else None
    return bool(
        verdict and verdict.judged and all(d.marginal for d in verdict.differences.values())
    )


def fixed(pair: Pair, port: Trials, other_code: str = "") -> Trials:
    """The pair's fix, or other code, in the place of its documented call."""
    code = naming(other_code or pair.port.fix or "", pair.target_api)
    side = replace(port.side, spelling=Templated(pair.case.signature, code))
    if side.layer and pair.port.fix_weights:
        side = replace(side, layer=replace(side.layer, weights=pair.port.fix_weights))
    return Trials(port.reference, side, port.worker)


def _flaw(trials: Trials, divergence: Divergence) -> Flaw:
    marginal = divergence.aspect is Aspect.ACCURACY and is_marginal(divergence, trials)
    condition = msgspec.structs.replace(divergence.condition, unless={})
    return Flaw(divergence.kind, "edge" if marginal else divergence.severity, condition)
