"""The oracle's answer for one sample."""

import enum
from dataclasses import dataclass, field

from opdiff.language.text import Text
from opdiff.workers.outcomes import Outcome

Path = tuple[int | str, ...]
"""Where a value sits in a returned container."""


class Aspect(enum.Enum):
    """The ways to differ. Each is judged apart, so that one cannot hide another."""

    REFUSED = "refused"
    """The target has no kernel. That is a limit of the pair, never a finding."""
    CRASH = "crash"
    HANG = "hang"
    RAISES = "raises"
    ACCEPTS = "accepts"
    STRUCTURE = "structure"
    FORM = "form"
    """The same place holds, say, a tensor on one side and a Python number on the other."""
    SHAPE = "shape"
    DTYPE = "dtype"
    MUTATION = "mutation"
    VALUE = "value"
    ACCURACY = "accuracy"
    """More than rounding, but slight. Apart from VALUE, so that it cannot hide a gross error."""
    NONFINITE = "nonfinite"
    DISTRIBUTION = "distribution"
    KINK = "kink"
    """A gradient that is another valid one, at a kink or a tie."""
    STATE = "state"
    """A layer's parameters and buffers after the call."""

    # Enum's own is written in Python, and every verdict hashes a dozen aspects.
    __hash__ = object.__hash__


NO_OUTPUT = frozenset({Aspect.REFUSED, Aspect.CRASH, Aspect.HANG, Aspect.RAISES})
NUMERIC = frozenset({Aspect.VALUE, Aspect.ACCURACY, Aspect.NONFINITE, Aspect.DISTRIBUTION})


class Note(enum.Enum):
    """Seen and counted, but never a finding."""

    ROUNDING = "differs within rounding"
    OVERFLOW = "differs where integers overflow"
    ZERO_SIGN = "differs in the sign of zero"
    TAIL = "differs only in a tail, below 1e-8 of the input's size"
    CLOSER = "the target is closer to the float64 result than torch is"
    INCONCLUSIVE = "inconclusive: rounding could explain any result"


@dataclass(frozen=True)
class Difference:
    summary: Text
    path: Path = ()
    index: tuple[int, ...] = ()
    """The element that differs most."""
    tolerance: float = 0.0
    size: float = 1.0
    """The largest error, as a share of the largest element."""
    negligible: bool = False
    """Too small, for its dtype, to move a model's output."""
    marginal: bool = False
    """So near the envelope that another instruction set might fall inside it."""
    single_precision: bool = False
    """A float64 result that is off by what float32 would be."""
    in_domain: bool = True
    """False where torch's own result is NaN, infinite or has wrapped around."""
    event: str = ""
    """For a distribution: an expression over `draws` whose frequency differs."""
    variable: str = ""
    """For a mutation: the input concerned."""
    like: Aspect | None = None
    """For a state: the way in which it differs."""


@dataclass
class Verdict:
    expected: Outcome
    actual: Outcome | None
    """None where torch's outcome gave no reason to run the target."""
    judged: set[Aspect] = field(default_factory=set)
    differences: dict[Aspect, Difference] = field(default_factory=dict)
    notes: set[Note] = field(default_factory=set)
    needs_more_draws: bool = False

    def differs(self, aspect: Aspect, difference: Difference) -> None:
        self.judged.add(aspect)
        self.differences.setdefault(aspect, difference)

    def shows(self, aspect: Aspect) -> bool | None:
        """None where this sample cannot tell."""
        return aspect in self.differences if aspect in self.judged else None
