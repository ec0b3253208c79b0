from dataclasses import dataclass


@dataclass(frozen=True)
class Policy:
    """How a case's values are judged. A case has no bare tolerance: each policy has a reason."""

    name: str
    reason: str
    exact: bool = False
    values: bool = True
    """False where torch leaves the values unspecified."""
    scale: float = 0.0
    """Rounding is measured against at least this magnitude."""
    shared_scale: bool = False
    """Rounding is measured against the largest element of the result."""
    levels: int = 0
    """Integers may differ by this much."""
    draws: int = 0
    """Above 0 the result is random, and this many draws are compared by distribution."""
    pooled: bool = False
    """The result is random, and the first axis of each array counts independent draws."""

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"

    @property
    def is_random(self) -> bool:
        return self.pooled or self.draws > 0


ROUNDING = Policy(
    "rounding", "Floats may differ by what rounding explains, measured against torch in float64."
)
EXACT = Policy("exact", "The operation only selects or moves elements.", exact=True)
UNSPECIFIED = Policy("shape and dtype", "torch leaves the elements uninitialised.", values=False)
LOG_PROBABILITY = Policy(
    "log-probability",
    "The result is the logarithm of a probability, which is itself only known to one epsilon.",
    scale=1.0,
)
SERIES = Policy(
    "series",
    "Each element is the start plus a multiple of the step, so it has the rounding of the ends.",
    shared_scale=True,
)
PIXELS = Policy(
    "pixels", "A computed 8-bit pixel may be rounded up or down by one level.", levels=1
)
RANDOM = Policy("distribution", "The result is random, so many draws are compared.", draws=100)
POOLED = Policy(
    "distribution of rows",
    "The rows of the result are independent draws, which are compared by distribution.",
    pooled=True,
)
ACCUMULATED = Policy(
    "accumulated",
    "Each element is a sum of terms of both signs, so it has the rounding of the largest, or of 1.",
    scale=1.0,
    shared_scale=True,
)
RANDOM_PIXELS = Policy(
    "distribution of pixels",
    "The image is random, so many draws are compared. A pixel may be rounded either way.",
    draws=250,
    levels=1,
)

COMMON = {policy.name: policy for policy in list(vars().values()) if isinstance(policy, Policy)}
