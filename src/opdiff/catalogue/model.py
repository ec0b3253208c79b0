from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from opdiff.catalogue.claims import Claim
from opdiff.catalogue.policy import Policy
from opdiff.catalogue.signature import Signature
from opdiff.errors import CaseError
from opdiff.inputs.choices import Sample, Source
from opdiff.inputs.draw import Draw
from opdiff.inputs.values import Call

Generator = Callable[[Draw], Call]


@dataclass(frozen=True, eq=False)
class Case:
    """The inputs of one operation, shared by all its torch names and their pairs."""

    apis: tuple[str, ...]
    family: str
    signature: Signature
    generator: Generator
    policy: Policy
    script: str | None
    """Replaces the plain call. `$api` is the API under test and `$lib` its framework."""
    examples: Mapping[str, Call]

    @property
    def name(self) -> str:
        return self.apis[0]

    def generate(self, source: Source) -> Sample:
        draw = Draw(self.name, source)
        call = self.generator(draw)
        if unknown := call.arguments.keys() - set(self.signature.names):
            raise CaseError(f"{self.name}: {sorted(unknown)} are not in the case's signature")
        return draw.finish(call)


@dataclass(frozen=True)
class Port:
    """How a target is called, where that does not follow from the claims."""

    renames: Mapping[str, str] = field(default_factory=dict)
    call: str | None = None
    fix: str | None = None


@dataclass(frozen=True, eq=False)
class Pair:
    torch_api: str
    target: str
    target_api: str
    case: Case
    claims: tuple[Claim, ...]
    port: Port

    @property
    def name(self) -> str:
        """The pytest id."""
        return f"{self.torch_api}[{self.target_api or f'{self.target}-composed'}]"
