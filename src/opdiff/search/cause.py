from collections.abc import Mapping
from dataclasses import dataclass

from opdiff.inputs.choices import Choice, Sample
from opdiff.oracle.verdict import NUMERIC, Aspect
from opdiff.search.region import Region

_BY_LUCK = NUMERIC | {Aspect.SHAPE, Aspect.MUTATION, Aspect.STATE, Aspect.KINK}
"""Aspects in which a wrong implementation is right on some inputs by chance."""


@dataclass(frozen=True, eq=False)
class Cause:
    """One way in which a pair differs: the aspect, where it holds, and a sample that shows it."""

    aspect: Aspect
    region: Region
    witness: Sample
    explored: bool = False
    """Found by the nightly profile, so the `ci` plan may not reach it."""

    @property
    def choices(self) -> Mapping[str, Choice]:
        """The choices that the region requires something of."""
        return {name: self.witness.offered[name] for name in self.region.requires}

    @property
    def needs_edge_input(self) -> bool:
        requires = self.region.requires
        return any(choice.edges.issuperset(requires[name]) for name, choice in self.choices.items())

    def explains(self, aspect: Aspect, sample: Sample) -> bool:
        if {aspect, self.aspect} <= NUMERIC and self.witness.call.probes_for_view:
            # A copy where torch has a view is one fault, whatever the elements are.
            return sample.call.probes_for_view
        # A wrong result is slight on some inputs and overflows on others. The reverse does not
        # hold, and NaN in the input is a matter of its own.
        implied = aspect is Aspect.ACCURACY or (aspect is Aspect.NONFINITE and sample.is_ordinary)
        if aspect is not self.aspect and not (implied and self.aspect is Aspect.VALUE):
            return False
        if sample is self.witness:
            return True
        if aspect in _BY_LUCK:
            return self.region.surrounds(sample.choices)
        return self.region.contains(sample.choices)
