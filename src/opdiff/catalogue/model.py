from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from opdiff.catalogue.claims import Claim
from opdiff.catalogue.forms import pair_name
from opdiff.catalogue.manners import offer_manners
from opdiff.catalogue.policy import COMMON, ROUNDING, Policy
from opdiff.catalogue.signature import Signature
from opdiff.catalogue.weights import Weights
from opdiff.errors import CaseError
from opdiff.inputs.choices import Sample, Source
from opdiff.inputs.draw import Draw
from opdiff.inputs.values import Call, Use
from opdiff.versions import is_before, release_of

Generator = Callable[[Draw], Call]


@dataclass(frozen=True)
class Host:
    """What torch needs on the CPU, even where a card is its default device."""

    arguments: tuple[str, ...] = ()
    when: Callable[[Call], bool] = lambda call: False
    """Whether the whole call runs there."""


@dataclass(frozen=True, eq=False)
class Case:
    """The inputs of one operation, shared by all its torch names and their pairs."""

    apis: tuple[str, ...]
    family: str
    signature: Signature
    generator: Generator
    policy: Policy = ROUNDING
    script: str | None = None
    """Replaces the plain call. `$api` is the API under test and `$lib` its framework."""
    view: str | None = None
    """numpy code over `result` and the arguments, whose value is compared in its place."""
    examples: Mapping[str, Call] = field(default_factory=dict)
    synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """What targets call a parameter, where their tables do not say."""
    has_forms: bool = False
    """Its method and in-place forms take the same arguments."""
    constants: Mapping[str, str] = field(default_factory=dict)
    """Parameters that are not varied, each with the reason."""
    has_weights: bool = False
    """A layer that is given generated parameters and buffers."""
    uses: tuple[Use, ...] = ()
    """For a layer whose mode matters."""
    no_gradient: str = ""
    """Why gradients are not compared, though torch has them."""
    nightly_only: str = ""
    """Why the `ci` profile leaves it out."""
    host: Host = field(default_factory=Host)
    no_positions: str = ""
    """Why torch is no reference when optional arguments go by position."""

    @property
    def name(self) -> str:
        return self.apis[0]

    @property
    def is_optimizer(self) -> bool:
        has_steps = self.signature.names[:3] == ("params", "gradients", "group")
        return has_steps and "_trajectory(" in (self.script or "")

    @property
    def is_one_call(self) -> bool:
        """A script is a scenario with parameters of its own, unless it only spells an operator."""
        return not self.script or self.name.startswith("torch.Tensor.__")

    def policy_of(self, call: Call) -> Policy:
        if call.policy_name and call.policy_name not in COMMON:
            raise CaseError(f"{self.name}: {call.policy_name!r} is not one of the common policies")
        return COMMON.get(call.policy_name, self.policy)

    def generate(self, source: Source) -> Sample:
        draw = Draw(self.name, source)
        call = self.generator(draw)
        if unknown := call.arguments.keys() - set(self.signature.names):
            raise CaseError(f"{self.name}: {sorted(unknown)} are not in the case's signature")
        if self.uses:
            call.use = draw.pick("the layer", {use.value: use for use in self.uses})
        elif self.policy.exact and not (self.script or self.view or call.overwritten):
            draw.probe_for_view(call)
        if not call.overwritten:
            offer_manners(self, draw, call)
        return draw.finish(call)


@dataclass(frozen=True)
class Port:
    """How a target is called, where that does not follow from the claims."""

    renames: Mapping[str, str] = field(default_factory=dict)
    call: str | None = None
    fix: str | None = None
    weights: Weights = field(default_factory=Weights)
    fix_weights: Weights | None = None
    """Where the fix builds a layer with other names than the call does."""
    prescribed: str | None = None
    """The conversion that the vendor's page asks for. What it cures is documented."""
    shown: str | None = None
    """What a user should write, where `call` is a scenario of ours."""
    earlier: Mapping[str, "Port"] = field(default_factory=dict)
    """What differs in the releases before each of these versions."""

    def of_version(self, version: str) -> "Port":
        port = self
        for bound in sorted(self.earlier, key=release_of, reverse=True):
            if is_before(version, bound):
                given = vars(self.earlier[bound]).items()
                port = replace(port, **{k: v for k, v in given if v != getattr(Port(), k)})
        return port


@dataclass(frozen=True, eq=False)
class Row:
    """A pair that the results list. Unless it is a `Pair`, it is excluded or has no case yet."""

    torch_api: str
    target: str
    target_api: str
    claims: tuple[Claim, ...]
    exclusion: str = ""

    @property
    def name(self) -> str:
        return pair_name(self.torch_api, self.target, self.target_api)

    @property
    def group(self) -> str:
        """Rows of one group stay together, in order and in a shard."""
        return self.torch_api


@dataclass(frozen=True, eq=False, kw_only=True)
class Pair(Row):
    case: Case
    port: Port

    @property
    def group(self) -> str:
        return self.case.name

    def of_version(self, version: str) -> "Pair":
        return replace(self, port=self.port.of_version(version))
