"""results.json, as types. schema.json beside this file is generated from them."""

from typing import Any, Literal

from msgspec import Struct

from opdiff.catalogue.forms import pair_name

FORMAT = 1
OUT_OF_TIME = "the time budget ran out before it"
"""The reason of a pair that is untested for that."""

Status = Literal[
    "agrees", "diverges", "unsupported", "missing", "excluded", "untested", "harness-error"
]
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
Replayed = Kind | Literal["agrees"]
Mode = Literal["eager", "compiled"]
Fault = Literal["", "api", "device", "compiler", "unknown"]
Severity = Literal["silent", "edge", "loud"]
GRAVEST_FIRST: tuple[Severity, ...] = ("silent", "loud", "edge")
Phase = Literal["forward", "backward", "repeated backward", "initial"]
ClaimVerdict = Literal[
    "holds",
    "contradicted",
    "documented difference confirmed",
    "documented difference gone",
    "not testable here",
]


class Environment(Struct):
    """One framework as installed, and the device that it ran on."""

    version: str
    device: str
    architecture: str
    python: str
    numpy: str
    processor: str = ""
    """Its maker and widest vector instructions."""
    commit: str = ""
    """That of the framework's build."""
    mode: Mode = "eager"
    accelerator: dict[str, str] = {}
    """The card's name, and the versions of its driver and toolkit."""


class Witness(Struct):
    """The smallest input that shows a finding, and the options that it was generated from."""

    call: dict[str, Any]
    choices: dict[str, str]
    seed: int


class Fix(Struct):
    """Target code, over torch's parameter names, that agrees with torch on the witness."""

    code: str
    verified: bool
    """It also agrees on every ordinary sample for which it gives a result."""
    compared: int
    limits: list[str]
    """Where the fix itself still differs."""
    weights: dict[str, str] = {}
    """For a layer, as in the pair's `weights`."""


class KnownFinding(Struct, kw_only=True):
    """The part of a finding that a baseline keeps."""

    id: str
    kind: Kind
    severity: Severity
    when: str
    summary: str
    conditions: list[dict[str, list[str]]]
    """`when` as data. A condition holds if each named choice takes one of its labels."""
    variants: list[dict[str, list[str]]] = []
    """Further conditions that look like the same fault."""
    witness: Witness
    slight: bool = False
    """A value that is off by more than rounding, but by less than 1%."""
    explored: bool = False
    """Found by the nightly profile. The `ci` profile replays its witness."""
    erratic: bool = False
    """The target's wrong result changes from run to run. Even when new, it fails no run."""
    phase: Phase = "forward"
    """What differs: the call, its gradients (once or repeated), or a new layer's weights."""
    versions: list[str] = []
    """The versions of the target in which it has been seen, oldest first."""
    fixed_in: str = ""
    """The first version after those in which its input ran and agreed."""


class Finding(KnownFinding, kw_only=True):
    """One way in which a pair differs."""

    also: list[str]
    """`variants` in words."""
    unless: str
    """Options under which the witness stopped differing."""
    call: str
    """The witness and the target's call on it, as text."""
    expected: str
    actual: str
    reproducer: str
    fix: Fix | None
    marginal: bool = False
    """Barely beyond rounding on every sample. Even when new, it fails no run."""
    torch_rejects: bool = False
    """The witness is input that torch raises on."""
    fault: Fault = ""
    """On an accelerator or when compiled: whose it is, by the same call without them."""
    new: bool
    """Not in the baseline that the run was compared with."""


class Gone(Struct):
    """A finding of the baseline that this run did not show."""

    id: str
    kind: Kind
    when: str
    agrees: bool
    """Its stored input ran and agreed in every aspect."""
    now: Kind | None = None
    """The other way in which that input now differs, if it does."""


class VendorClaim(Struct):
    source: str
    """The table, and the versions that it was written against."""
    claim: Literal["same", "renamed", "subset", "differs", "composed"]
    absent: list[str]
    verdict: ClaimVerdict = "not testable here"
    because: str = ""
    findings: list[str] = []
    """The ids of the findings that contradict the claim or confirm its difference."""


class Example(Struct):
    """A fixed sample from a vendor's page or a user's report."""

    title: str
    differences: list[str]


class PairResult(Struct, kw_only=True):
    torch_api: str
    target: str
    target_api: str
    """Empty for a composed pair."""
    status: Status
    reason: str = ""
    compared: int = 0
    """Samples that torch accepted and on which the target's outcome was judged."""
    gradients_compared: int = 0
    """Samples on which the gradients were judged too."""
    no_gradient: str = ""
    """Why they were not, though torch has them."""
    findings: list[Finding] = []
    intermittent: list[str] = []
    """What a fresh process did not repeat. It never fails a run."""
    gone: list[Gone] = []
    baseline_status: Status | None = None
    borrowed_baseline: str = ""
    """Another environment's that it was compared with, since the run's lacks the pair."""
    claims: list[VendorClaim] = []
    family: str = ""
    policy: str = ""
    call: str = ""
    """The target's call for the plainest sample."""
    renames: dict[str, str] = {}
    weights: dict[str, str] = {}
    """The target's names for a layer's tensors. `.T` transposes; several split the first axis."""
    dtypes: dict[str, bool] = {}
    """Whether the target has a kernel for each dtype that torch takes."""
    limits: list[str] = []
    """Other conditions under which the target has no kernel."""
    notes: dict[str, int] = {}
    examples: list[Example] = []
    operation: str = ""
    """The first name of the case, which its aliases and forms share."""
    surface: str = ""
    area: str = ""
    undocumented: bool = False
    """No table lists the pair, so no vendor promises that the two agree."""
    unsteady: bool = False
    """The baseline saw results that did not repeat, so a new finding here fails no run."""
    recipe: Fix | None = None
    """For a composed pair, opdiff's own code. Its findings are not the vendor's."""
    unvaried: list[str] = []
    """Parameters that both sides have, but that no sample varied."""
    replayed: dict[str, Replayed] = {}
    """What the inputs of other runs' findings gave here, by a hash of kind, phase and input."""
    computed_on: dict[str, int] = {}
    """On an accelerator: samples by where they ran. Those on `cpu` were not compared."""
    torch_signatures: list[str] = []
    target_signatures: list[str] = []
    """As installed, one for each overload. Empty where the framework does not say."""

    @property
    def name(self) -> str:
        return pair_name(self.torch_api, self.target, self.target_api)

    @property
    def has_outcome(self) -> bool:
        """False if the pair was not reached, or opdiff itself failed on it."""
        return self.status not in ("untested", "harness-error")

    @property
    def has_varied(self) -> bool:
        """Whether a result did not repeat, in this run or in the baseline's."""
        return self.unsteady or bool(self.intermittent) or any(f.erratic for f in self.findings)


class Member(Struct):
    torch_api: str
    target_api: str
    finding: str


class SharedCause(Struct):
    """One fault or policy that shows in several pairs. The first member stands for them all."""

    id: str
    target: str
    kind: Kind
    severity: Severity
    title: str
    members: list[Member]


class BaselineUsed(Struct):
    name: str
    exact: bool
    """False for the nearest baseline of another environment, which never fails a run."""
    same_processor: bool = True


class TracedOutcome(Struct):
    """What one counterpart gave for the calls of one line."""

    target: str
    target_api: str
    status: Status
    reason: str = ""
    findings: list[str] = []
    """Their ids."""
    counterparts: int = 1
    """How many the API has in this target."""


class TracedLine(Struct, kw_only=True):
    """The calls of one API on one line. A layer or optimizer counts where it is built."""

    file: str
    line: int
    source: str
    torch_api: str
    called_at: list[str] = []
    calls: int
    replayed: int = 0
    """The distinct ones."""
    changes: list[str] = []
    """How a replay was not quite the script's call."""
    not_replayed: list[str] = []
    """The reasons."""
    outcomes: list[TracedOutcome] = []


class Trace(Struct):
    script: str
    lines: list[TracedLine]
    holds_values: bool = True
    """False if the script's values are only in `inputs/`."""


class Results(Struct, kw_only=True):
    """One run of opdiff."""

    format: Literal[1]
    opdiff: str
    created: str
    profile: Literal["ci", "nightly"]
    seed: int
    shard: str
    apis: list[str] = []
    """The patterns of `--api`."""
    complete: bool
    """False if the run ended before every selected pair had a result."""
    environments: dict[str, Environment]
    """By target, and `reference` for torch on the CPU."""
    baselines: dict[str, BaselineUsed | None]
    pairs: list[PairResult]
    causes: list[SharedCause] = []
    trace: Trace | None = None
    """For `opdiff trace`, whose pairs ran on the script's calls alone."""
