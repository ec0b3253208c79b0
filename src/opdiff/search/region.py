from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from opdiff.inputs.choices import Item
from opdiff.language.text import Options

Labels = Mapping[str, Sequence[str]]
"""Some options of some choices: {choice name: labels}."""


def as_options(labels: Labels) -> Options:
    return {name: list(options) for name, options in labels.items()}


@dataclass(frozen=True)
class Region:
    """A set of samples, described by their choices."""

    requires: Labels
    unless: Labels = field(default_factory=dict)
    exits: tuple[Item, ...] = ()
    """Ordinary options that are known to lead out of the region, plainest first."""

    def surrounds(self, choices: Mapping[str, str]) -> bool:
        """Whether the choices meet the requirements, exceptions aside."""
        return all(choices.get(name) in labels for name, labels in self.requires.items())

    def contains(self, choices: Mapping[str, str]) -> bool:
        excepted = any(choices.get(name) in labels for name, labels in self.unless.items())
        return not excepted and self.surrounds(choices)
