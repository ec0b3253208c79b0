"""One way in which a pair differs. Its English is rendered from its data, for readers of JSON."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from opdiff.language.options import BY_KEYWORD, BY_POSITION
from opdiff.language.text import Circumstance, Condition, Options, Phase, Text, text, verbatim
from opdiff.language.translator import english

Kind = Literal[
    "value",
    "nonfinite",
    "shape",
    "structure",
    "dtype",
    "gradient",
    "state",
    "distribution",
    "mutation",
    "raises",
    "accepts",
    "crash",
    "hang",
]
Severity = Literal["silent", "edge", "loud"]
GRAVEST_FIRST: tuple[Severity, ...] = ("silent", "loud", "edge")
Reach = Literal["", "models", "ordinary", "unusual"]
"""Empty in a record from before findings were graded."""
Fault = Literal["", "api", "device", "compiler", "unknown"]
Allowance = Literal["", "stray memory", "earlier call", "processor"]


def rank_of(severity: Severity, reach: Reach, models: int) -> tuple[int, int, bool]:
    return GRAVEST_FIRST.index(severity), -models, reach == "unusual"


def as_worded(condition: Condition, kind: Kind) -> Condition:
    """A wrong gradient's kind tells of its phase already; an error's does not."""
    return replace(condition, phase="forward") if kind == "gradient" else condition


class Witness(Struct):
    """The smallest input that shows a finding, and the options that it was generated from."""

    call: dict[str, Any]
    choices: dict[str, str]
    seed: int
    earlier: dict[str, Any] | None = None
    """A call that must come first."""


class Flaw(Struct, frozen=True):
    """A finding in brief."""

    kind: Kind
    severity: Severity
    condition: Condition

    @property
    def text(self) -> Text:
        when = as_worded(self.condition, self.kind)
        values = {"kind": Text(self.kind), "severity": Text(self.severity), "when": when}
        return text("{kind} ({severity}): {when}", **values)


class Fix(Struct):
    """An import from the library, or code over torch's parameter names, that cures the witness."""

    code: str
    verified: bool
    """It also agrees on every ordinary sample for which it gives a result."""
    compared: int
    flaws: list[Flaw] = []
    """Where the fix itself still differs."""
    weights: dict[str, str] = {}
    """For a layer, as in the pair's `weights`."""
    limits: list[str] = []
    """`flaws` in words."""
    entry: str = ""
    """The name in `opdiff_fixes`, where `code` imports one."""

    @staticmethod
    def of(code: str, flaws: Sequence[Flaw], compared: int, entry: str = "") -> "Fix":
        distinct = list({english(flaw.text): flaw for flaw in flaws}.values())
        is_verified = all(flaw.severity != "silent" for flaw in flaws)
        return Fix(code, is_verified, compared, distinct, entry=entry)

    def __post_init__(self) -> None:
        self.limits = self.limits or [english(flaw.text) for flaw in self.flaws]


class Finding(Struct, kw_only=True):
    """One way in which a pair differs."""

    id: str
    kind: Kind
    severity: Severity
    reach: Reach = ""
    """The most ordinary call that shows it: one that real models make, an ordinary one, or none."""
    models: list[str] = []
    """The recorded models whose calls show it."""
    size: float = 1.0
    """Its error on that call, as a share of the largest element; 1 where it has no number."""
    documented: bool = False
    """The vendor's page tells of this very difference."""
    when: str = ""
    summary: str = ""
    conditions: list[Options]
    """`when` as data, with `phase`, `circumstance` and `detail`."""
    variants: list[Options] = []
    """Further conditions that look like the same fault."""
    exceptions: Options = {}
    """Options under which the witness stopped differing."""
    phase: Phase = "forward"
    """What differs: the call, its gradients (once or repeated), or a new layer's weights."""
    circumstance: Circumstance = ""
    detail: str = ""
    difference: Text | None = None
    place: Text | None = None
    """With `difference`, `summary` as data."""
    tensor: str = ""
    """The one whose gradient or initial values differ."""
    witness: Witness
    slight: bool = False
    """A value that is off by more than rounding, but by less than 1%."""
    marginal: bool = False
    """Barely beyond rounding on every sample. Even when new, it fails no run."""
    explored: bool = False
    """Found by the nightly profile."""
    erratic: bool = False
    """The target's wrong result changes from process to process."""
    allowance: Allowance = ""
    """Why it may come and go. Under "stray memory" its conditions allow any outcome."""
    torch_rejects: bool = False
    """The witness is input that torch raises on."""
    fault: Fault = ""
    """On an accelerator or when compiled: whose it is, by the same call without them."""
    versions: list[str] = []
    """The versions of the target in which it has been seen, oldest first."""
    fixed_in: str = ""
    """The first version after those in which its input ran and agreed."""
    new: bool = False
    """Not in the baseline that the run was compared with."""
    also: list[str] = []
    """`variants` in words."""
    unless: str = ""
    """`exceptions` in words."""
    call: str = ""
    """The witness and the target's call on it, as text."""
    expected: str = ""
    actual: str = ""
    reproducer: str = ""
    fix: Fix | None = None

    def __post_init__(self) -> None:
        self.when = self.when or english(self.worded)
        self.summary = self.summary or english(self.summary_text)
        self.also = self.also or [english(condition) for condition in self.further]
        self.unless = self.unless or english.exceptions(self.exceptions)

    @property
    def condition(self) -> Condition:
        return Condition(
            self.conditions, self.exceptions, self.phase, self.circumstance, self.detail
        )

    @property
    def worded(self) -> Condition:
        return as_worded(self.condition, self.kind)

    @property
    def further(self) -> list[Condition]:
        return [Condition([variant], circumstance="mostly") for variant in self.variants]

    @property
    def flaw(self) -> Flaw:
        return Flaw(self.kind, self.severity, self.condition)

    @property
    def summary_text(self) -> Text:
        difference = self.difference or verbatim(self.summary)
        return text("{a}: {b}", a=self.place, b=difference) if self.place else difference

    @property
    def rank(self) -> tuple[int, int, bool]:
        """The gravest first, and of those the one that hits most models."""
        return rank_of(self.severity, self.reach, len(self.models))

    @property
    def is_ordinary(self) -> bool:
        """An ordinary call gives an error, or a wrong result that matters."""
        return self.severity != "edge" and self.reach != "unusual"

    @property
    def is_of_spelling(self) -> bool:
        """It needs torch's order of optional arguments, or torch's keywords."""
        return not self.witness.choices.keys().isdisjoint((BY_POSITION, BY_KEYWORD))

    @property
    def is_fatal(self) -> bool:
        """In a pair that touches stray memory, a death is a matter of luck."""
        return self.kind in ("crash", "hang")

    def under(self, condition: Condition) -> "Finding":
        """The same finding, with a truer condition."""
        data = {"conditions": condition.requires, "exceptions": condition.unless}
        own = replace(self, circumstance=condition.circumstance, **data)
        return replace(own, when=english(own.worded), unless=english.exceptions(own.exceptions))

    def predicts(self, choices: Mapping[str, str]) -> bool:
        """It covers an input with these choices, and makes no exception for it."""
        is_excepted = any(choices.get(name) in labels for name, labels in self.exceptions.items())
        return self.covers(choices) and not is_excepted

    def covers(self, choices: Mapping[str, str]) -> bool:
        """Whether an input with all these choices lies under one of its conditions."""
        # The options of a model's call only say what it is like.
        return self.circumstance != "model call" and any(
            all(choices.get(name) in labels for name, labels in options.items())
            for options in (*self.conditions, *self.variants)
        )
