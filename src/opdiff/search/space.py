"""The samples that a case can generate, discovered by running its generator."""

from functools import cached_property

from opdiff.catalogue.model import Case
from opdiff.inputs.choices import Choice, Item, Recipe, Sample, Source


class Space:
    def __init__(self, case: Case, seed: int) -> None:
        self.case = case
        self.seed = seed
        self._samples: dict[object, Sample] = {}

    def sample(self, recipe: Recipe) -> Sample:
        """Recipes that come to the same sample give the same object."""
        if recipe.key not in self._samples:
            self._samples[recipe.key] = self.generate(Source(recipe))
        return self._samples[recipe.key]

    def generate(self, source: Source) -> Sample:
        sample = self.case.generate(source)
        return self._samples.setdefault(sample.recipe.key, sample)

    @cached_property
    def plainest(self) -> Sample:
        return self.sample(Recipe(self.seed))

    @cached_property
    def singles(self) -> dict[Item, Sample]:
        """For each option, the plainest sample that takes it.

        Some choices are only drawn after others, so this walks outwards from the plainest sample.
        """
        found = dict.fromkeys(self.plainest.choices.items(), self.plainest)
        queue = [self.plainest]
        for sample in queue:
            for choice in sample.offered.values():
                for label in choice.labels:
                    if (choice.name, label) not in found:
                        single = self.sample(sample.recipe.choosing(choice.name, label))
                        found[choice.name, label] = single
                        queue.append(single)
        return found

    @cached_property
    def argument_types(self) -> dict[str, set[type]]:
        types: dict[str, set[type]] = {}
        for sample in self.singles.values():
            for name, value in sample.call.arguments.items():
                types.setdefault(name, set()).add(type(value))
        return types

    def choice(self, item: Item) -> Choice:
        return self.singles[item].offered[item[0]]
