"""results.json, as types. schema.json beside this file is generated from them."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from opdiff.catalogue.fix_library import package_of
from opdiff.catalogue.forms import pair_name
from opdiff.language.text import Condition, Text, verbatim
from opdiff.language.translator import english
from opdiff.record.finding import Finding, Fix, Kind, Reach, Severity, rank_of

FORMAT = 2
OUT_OF_TIME = "the time budget ran out before it"

PairKey = tuple[str, str]
"""(torch_api, target_api)"""
Status = Literal[
    "agrees", "diverges", "unsupported", "missing", "excluded", "untested", "harness-error"
]
RAN = ("agrees", "diverges")
Replayed = Kind | Literal["agrees"]
Mode = Literal["eager", "compiled"]
Profile = Literal["ci", "full", "nightly"]
Section = Literal["new", "fixed", "changed", "unconfirmed"]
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
    card_gb: int = 0
    """Its memory, where the framework says."""


class Change(Struct, kw_only=True):
    """A finding that came, went or changed. For an input or a pair's status, `id` is empty."""

    section: Section
    torch_api: str
    target: str
    target_api: str
    id: str = ""
    kind: str = ""
    severity: str = ""
    when: str = ""
    condition: Condition | None = None
    summary: str = ""
    note: str = ""
    """What changed, or how far the change is proven."""
    remark: Text
    """`note` as data."""
    fails: bool = False
    """It is for the worse, and no allowance covers it."""
    regression: bool = False
    """Its input agreed before, or now ends in a crash or a hang."""
    side: Literal["old", "new"] = "new"
    """The run that the finding is from."""
    call: str = ""
    reproducer: str = ""

    @staticmethod
    def of(
        pair: "PairResult",
        section: Section,
        remark: Text,
        finding: Finding | None = None,
        *,
        fails: bool = False,
        summary: str = "",
    ) -> "Change":
        change = Change(
            section=section,
            torch_api=pair.torch_api,
            target=pair.target,
            target_api=pair.target_api,
            summary=summary,
            note=english(remark),
            remark=remark,
            fails=fails,
        )
        if finding is None:
            return change
        shared = ("id", "kind", "severity", "when", "summary", "call", "reproducer")
        return replace(change, condition=finding.worded, **{n: getattr(finding, n) for n in shared})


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
    grounds: Text | None = None
    """`because` as data."""
    extent: Literal["", "ordinary calls", "corners"] = ""
    """Where a claim that is contradicted fails."""
    left_out: list[str] = []
    """For `differs`: the ids of the findings on ordinary calls that its page does not tell of."""


class Example(Struct):
    """A fixed sample from a vendor's page or a user's report."""

    title: str
    differences: list[str]
    texts: list[Text] = []
    """`differences` as data."""


class PairResult(Struct, kw_only=True):
    torch_api: str
    target: str
    target_api: str
    """Empty for a composed pair."""
    status: Status
    reason: str = ""
    likely_name: str = ""
    """For a name that is missing."""
    lacks: Literal["", "time", "reference"] = ""
    """What an untested pair lacked: the run's time, or torch's side of it."""
    compared: int = 0
    """Samples that torch accepted and on which the target's outcome was judged."""
    gradients_compared: int = 0
    """Samples on which the gradients were judged too."""
    no_gradient: str = ""
    """Why they were not, though torch has them."""
    findings: list[Finding] = []
    outcomes: dict[str, str] = {}
    """For each outcome, the keys of the inputs that may have it. `any` is for those that vary."""
    fingerprints: str = ""
    """Hashes of the outputs behind `outcomes`. With them a check need not ask torch again."""
    changes: list[Change] = []
    """Against the baseline."""
    evidence: dict[str, Finding] = {}
    """By key: inputs that gave a worse outcome than the baseline allows, with their reproducers."""
    flukes: list[Text] = []
    """What fresh processes did not repeat. It never fails a run."""
    intermittent: list[str] = []
    """`flukes` in words."""
    unvouched: list[str] = []
    """The ids of findings on inputs that the baseline never ran. They fail nothing."""
    gone: list[Gone] = []
    baseline_status: Status | None = None
    borrowed_baseline: str = ""
    """Another environment's that it was compared with, since the run's lacks the pair."""
    searched: bool = False
    """Otherwise the corpus gave what the baseline allows, and the findings are confirmed ones."""
    bare: bool = False
    """Its search's dtypes, limits and fixes were not kept."""
    claims: list[VendorClaim] = []
    family: str = ""
    policy: str = ""
    call: str = ""
    """The target's call for the plainest sample."""
    template: str = ""
    """That call over torch's parameter names. Empty where the case is a scenario."""
    snippet: str = ""
    """What to write in the place of a scenario's recipe."""
    signature: str = ""
    """torch's parameters, as the case has them."""
    is_converted: bool = False
    """Its arguments had to be rewritten by hand, beyond their names."""
    has_weights: bool = False
    renames: dict[str, str] = {}
    weights: dict[str, str] = {}
    """The target's names for a layer's tensors. `.T` transposes; several split the first axis."""
    dtypes: dict[str, bool] = {}
    """Whether the target has a kernel for each dtype that torch takes."""
    gaps: list[Condition] = []
    """Other conditions under which the target has no kernel."""
    limits: list[str] = []
    """`gaps` in words."""
    notes: dict[str, int] = {}
    examples: list[Example] = []
    operation: str = ""
    """The first name of the case, which its aliases and forms share."""
    surface: str = ""
    area: str = ""
    undocumented: bool = False
    """No table lists the pair, so no vendor promises that the two agree."""
    unsteady: bool = False
    """Some of its results vary from process to process, so a reproducer may end otherwise."""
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
    def key(self) -> PairKey:
        return self.torch_api, self.target_api

    @property
    def is_in_library(self) -> bool:
        return bool(package_of(self.target_api))

    @property
    def is_ours(self) -> bool:
        """A recipe or an entry of the library: what it gets wrong is not the vendor's."""
        return self.is_in_library or not self.target_api

    @property
    def has_outcome(self) -> bool:
        """False if the pair was not reached, or opdiff itself failed on it."""
        return self.status not in ("untested", "harness-error") or self.lacks == "reference"

    @property
    def fails(self) -> bool:
        return any(change.fails for change in self.changes)

    @property
    def reason_text(self) -> Text:
        if self.status != "missing":
            return Text(self.reason)
        if self.likely_name:
            template = "{name} does not exist; the likely name is {raw}"
            return Text(template, {"name": self.target_api, "raw": self.likely_name})
        absent = Text("{name} does not exist", {"name": self.target_api})
        return absent if self.reason in ("", english(absent)) else verbatim(self.reason)

    def as_accepted(self) -> "PairResult":
        """Without what holds only against the baseline that its run had."""
        findings = [replace(finding, new=False) for finding in self.findings]
        pair = replace(self, findings=findings, changes=[], evidence={}, gone=[], searched=False)
        pair = replace(pair, flukes=[], intermittent=[], unvouched=[])
        return replace(pair, baseline_status=None, borrowed_baseline="")


class Member(Struct):
    torch_api: str
    target_api: str
    finding: str

    @property
    def key(self) -> PairKey:
        return self.torch_api, self.target_api


class SharedCause(Struct):
    """One fault or policy that shows in several pairs. The first member stands for them all."""

    id: str
    target: str
    kind: Kind
    severity: Severity
    title: str
    members: list[Member]
    heading: Text | None = None
    """`title` as data."""
    reach: Reach = ""
    models: int = 0
    """How many of the recorded models it hits."""
    why: str = ""
    """One sentence, where the cause is known. It is the title then."""

    @property
    def rank(self) -> tuple[object, ...]:
        return *rank_of(self.severity, self.reach, self.models), -len(self.members)


class BaselineUsed(Struct):
    name: str
    exact: bool
    """False for the nearest baseline of another environment."""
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
    write: str = ""
    """The line's call as it must be written, where it cannot stay as it is."""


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
    status: int = 0
    """The script's exit status."""


class Results(Struct, kw_only=True):
    """One run of opdiff."""

    format: int
    opdiff: str
    created: str
    profile: Profile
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

    @property
    def is_finished(self) -> bool:
        return self.complete and all(pair.lacks != "time" for pair in self.pairs)
