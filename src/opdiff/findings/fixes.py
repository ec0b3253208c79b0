"""Tests a pair's declared fix as hard as the pair itself."""

from collections.abc import Sequence
from dataclasses import replace

from opdiff.findings import support
from opdiff.findings.divergence import Divergence
from opdiff.findings.search import Search
from opdiff.findings.trials import Trials
from opdiff.inputs.choices import Sample
from opdiff.plan.covering import Depth
from opdiff.plan.space import Space
from opdiff.programs.spellings import Templated
from opdiff.results.model import Fix


def summed_up(code: str, found: Sequence[Divergence], compared: int) -> Fix:
    silent = any(divergence.severity == "silent" for divergence in found)
    return Fix(code, not silent, compared, [f"{d.kind} ({d.severity}): {d.when}" for d in found])


class FixCheck:
    def __init__(self, code: str, space: Space, port: Trials, depth: Depth) -> None:
        side = replace(port.side, spelling=Templated(space.case.signature, code))
        self._trials = Trials(port.reference, side, port.worker)
        search = Search(space, self._trials)
        search.run_plan(depth)
        self._fix = summed_up(code, support.divergences(search), support.compared(search))

    def fix_for(self, witness: Sample) -> Fix | None:
        """The fix, if it agrees with torch in every aspect on this witness."""
        verdict = self._trials.verdict(witness)
        return self._fix if verdict.judged and not verdict.differences else None
