"""How a layer's parameters and buffers are named and laid out in a target."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Weights:
    names: Mapping[str, str] | Callable[[str], str] = field(default_factory=dict)
    """From torch's name to the target's: regular expressions, of which the first that matches the
    whole name counts, or a function. `.T` transposes, and several names split the first axis."""
    spare: Sequence[str] = ()
    """Regular expressions for the target's tensors that torch's layer never has."""

    def name_of(self, name: str) -> str:
        if callable(self.names):
            return self.names(name)
        matches = ((re.fullmatch(pattern, name), new) for pattern, new in self.names.items())
        return next((match.expand(new) for match, new in matches if match), name)

    def changes(self, names: Sequence[str]) -> dict[str, str]:
        return {name: other for name in names if (other := self.name_of(name)) != name}

    def accounts_for(self, held: str, torch_names: Sequence[str]) -> bool:
        """Whether the target's tensor `held` is one that the declaration knows."""
        parts = (part for name in torch_names for part in self.name_of(name).split())
        return held in (part.removesuffix(".T") for part in parts) or any(
            re.fullmatch(pattern, held) for pattern in self.spare
        )
