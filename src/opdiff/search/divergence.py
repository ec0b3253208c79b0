"""A finding before it is written down: its kind, severity and condition."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from opdiff.inputs.choices import Sample
from opdiff.language.text import Condition, Options, Phase
from opdiff.oracle.verdict import NUMERIC, Aspect, Difference
from opdiff.record.finding import Kind, Severity

KINDS: dict[Aspect, Kind] = {
    Aspect.CRASH: "crash",
    Aspect.HANG: "hang",
    Aspect.RAISES: "raises",
    Aspect.ACCEPTS: "accepts",
    Aspect.STRUCTURE: "structure",
    Aspect.FORM: "structure",
    Aspect.SHAPE: "shape",
    Aspect.DTYPE: "dtype",
    Aspect.MUTATION: "mutation",
    Aspect.VALUE: "value",
    Aspect.ACCURACY: "value",
    Aspect.NONFINITE: "nonfinite",
    Aspect.DISTRIBUTION: "distribution",
    Aspect.STATE: "state",
    Aspect.KINK: "gradient",
}


@dataclass(frozen=True)
class Divergence:
    aspect: Aspect
    witness: Sample
    severity: Severity
    condition: Condition
    variants: Sequence[Options] = ()
    """Further conditions that look like the same fault."""
    explored: bool = False
    earlier: Sample | None = None
    """A call that must come first."""

    @property
    def phase(self) -> Phase:
        return self.condition.phase

    @property
    def kind(self) -> Kind:
        return kind_of(self.aspect, self.witness, self.phase)


def kind_of(aspect: Aspect, witness: Sample, phase: Phase = "forward") -> Kind:
    if phase == "backward" and (aspect in NUMERIC or aspect is Aspect.SHAPE):
        return "gradient"
    if aspect in NUMERIC and witness.call.probes_for_view:
        return "mutation"
    if KINDS[aspect] == "value":
        numbers = np.array([leaf for leaf in witness.call.leaves() if isinstance(leaf, float)])
        if not all(np.isfinite(data).all() for data in [*witness.call.arrays(), numbers]):
            return "nonfinite"
    return KINDS[aspect]


def severity_of(aspect: Aspect, difference: Difference, needs_edge_input: bool) -> Severity:
    if aspect in (Aspect.CRASH, Aspect.HANG, Aspect.RAISES):
        return "loud"
    is_edge = (
        needs_edge_input
        or aspect in (Aspect.DTYPE, Aspect.FORM, Aspect.ACCEPTS)
        or not difference.in_domain
        or difference.negligible
        # A float64 result of float32's precision: in effect, only the dtype differs.
        or difference.single_precision
    )
    return "edge" if is_edge else "silent"
