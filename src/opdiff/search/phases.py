"""The searches of one port beyond its forward calls: gradients and initial weights."""

from collections.abc import Iterator, Sequence

from opdiff.language.text import Condition, Phase
from opdiff.oracle.verdict import Aspect
from opdiff.search import support
from opdiff.search.backward import Backward, BackwardSearch, Repeated, is_differentiable
from opdiff.search.covering import Depth
from opdiff.search.divergence import Divergence
from opdiff.search.initial import Initial
from opdiff.search.search import Lead
from opdiff.search.trials import Trials


def trials_for(phase: Phase, forward: Trials) -> Trials | None:
    """None if the case no longer has that phase."""
    if phase == "forward":
        return forward
    if phase == "initial":
        return Initial(forward) if forward.reference.case.has_weights else None
    if not is_differentiable(forward):
        return None
    return Backward(forward) if phase == "backward" else Repeated(forward)


class LaterPhases:
    def __init__(
        self, forward: Trials, depth: Depth, every_sample: bool = False, leads: Sequence[Lead] = ()
    ) -> None:
        self._forward = forward
        self._backward = (
            BackwardSearch(forward, depth, every_sample, leads)
            if is_differentiable(forward)
            else None
        )

    def divergences(self) -> Iterator[tuple[Trials, Divergence]]:
        if self._backward:
            yield from self._backward.divergences()
        if self._forward.reference.case.has_weights:
            trials = Initial(self._forward)
            if found := trials.divergence():
                yield trials, found

    @property
    def gradients_compared(self) -> int:
        return support.gradients_compared(self._backward.trials) if self._backward else 0

    @property
    def gaps(self) -> list[Condition]:
        """Where the backward pass has no kernel."""
        if not self._backward:
            return []
        search = self._backward.search
        if search.trials.verdict(search.space.plainest).shows(Aspect.REFUSED):
            return [Condition(phase="backward")]
        return support.gaps(search)
