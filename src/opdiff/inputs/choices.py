"""Named, finite choices: the handles by which a sample is planned, reduced and described."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

from opdiff.errors import CaseError
from opdiff.inputs.values import OMIT, Call, DType, Symbol

Role = Literal["argument", "dtype", "shape", "data", "manner"]
Item = tuple[str, str]
"""One option of one choice: (choice name, label)."""
NO_ITEMS = "is an empty tuple"


@dataclass(frozen=True)
class Marked:
    value: Any
    edge: bool = True
    invalid: bool = False
    alone: bool = False
    extra: bool = False


def edge(value: Any) -> Marked:
    """An option that ordinary models do not meet. What needs it has the severity `edge`."""
    return Marked(value)


def invalid(value: Any) -> Marked:
    """An option that torch should reject. It is tried alone, not in every combination."""
    return Marked(value, invalid=True, alone=True)


def alone(value: Any) -> Marked:
    """An ordinary option that is tried on the plainest sample only."""
    return Marked(value, edge=False, alone=True)


def extra(value: Any, edge: bool = False) -> Marked:
    """Like `alone`, and what needs it is reduced without trying the other choices around it."""
    return Marked(value, edge, alone=True, extra=True)


@dataclass(frozen=True)
class Choice:
    """`name` is an argument, or `argument.facet`. A label completes "<argument> ..."."""

    name: str
    role: Role
    labels: tuple[str, ...]
    edges: frozenset[str]
    invalid: frozenset[str]
    alone: frozenset[str]
    extra: frozenset[str]

    @property
    def has_rivals(self) -> bool:
        """False where its only departures are extra ones."""
        return not self.extra or len(self.labels) - len(self.extra) > 1


@lru_cache(maxsize=4096)
def _choice(name: str, role: Role, labels: tuple[str, ...], marks: tuple[Any, ...]) -> Choice:
    groups = (frozenset(mark[0] for mark in marks if mark[at]) for at in (1, 2, 3, 4))
    return Choice(name, role, labels, *groups)


@dataclass(frozen=True)
class Recipe:
    """All that decides a sample. Whatever it leaves out takes the plainest option."""

    seed: int
    choices: Mapping[str, str] = field(default_factory=dict)
    sizes: Mapping[str, int] = field(default_factory=dict)
    elements: Mapping[str, tuple[float, ...]] = field(default_factory=dict)

    @cached_property
    def key(self) -> tuple[Any, ...]:
        choices, sizes, elements = self.choices.items(), self.sizes.items(), self.elements.items()
        return self.seed, frozenset(choices), frozenset(sizes), frozenset(elements)

    def choosing(self, name: str, label: str) -> "Recipe":
        return Recipe(self.seed, {**self.choices, name: label}, self.sizes, self.elements)

    def without(self, name: str) -> "Recipe":
        return replace(self, choices={n: c for n, c in self.choices.items() if n != name})


@dataclass(frozen=True, eq=False)
class Sample:
    call: Call
    recipe: Recipe
    """Holds only what departs from the plainest sample."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """The label taken at every choice that was drawn."""
    offered: Mapping[str, Choice] = field(default_factory=dict)
    sizes: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """(least allowed, taken) for every size that was drawn."""
    models: tuple[str, ...] = ()
    """For a recorded call, the models that make it."""

    @cached_property
    def is_invalid(self) -> bool:
        return any(label in self.offered[name].invalid for name, label in self.choices.items())

    @cached_property
    def is_ordinary(self) -> bool:
        return not any(label in self.offered[name].edges for name, label in self.choices.items())

    @cached_property
    def extras(self) -> list[str]:
        """The choices at which it takes an extra option."""
        return [n for n, label in self.recipe.choices.items() if label in self.offered[n].extra]

    @cached_property
    def has_real_size(self) -> bool:
        return bool(self.extras) and sum(data.size for data in self.call.arrays()) >= 500_000


class Source:
    """Answers a generator's questions from a recipe. The planner and Hypothesis override it."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    def choose(self, choice: Choice, made: Mapping[str, str]) -> str:
        label = self.recipe.choices.get(choice.name)
        return label if label in choice.labels else choice.labels[0]

    def size(self, name: str, usual: int, least: int) -> int:
        return max(least, self.recipe.sizes.get(name, usual))

    def elements(self, name: str, low: float, high: float) -> tuple[float, ...]:
        """Magnitudes that replace the first generated ones of a tensor."""
        return self.recipe.elements.get(name, ())


class Chooser:
    """Records the choices and sizes that a generator draws."""

    def __init__(self, case_name: str, source: Source) -> None:
        self._key = f"{case_name}/{source.recipe.seed}"
        self._source = source
        self._choices: dict[str, str] = {}
        self._offered: dict[str, Choice] = {}
        self._sizes: dict[str, tuple[int, int]] = {}
        self._changed_sizes: dict[str, int] = {}
        self._elements: dict[str, tuple[float, ...]] = {}
        self._emptied: list[str] = []

    def pick(self, name: str, options: Any, role: Role = "argument") -> Any:
        """One of `options`, plainest first. A mapping's keys read as "<name> <key>"."""
        if name in self._choices:
            raise CaseError(f"the choice {name!r} is drawn twice")
        menu = options if hasattr(options, "items") else {label_of(o): o for o in options}
        is_widened = role == "argument" and _takes_a_tuple(menu)
        if is_widened:
            menu = {**menu, NO_ITEMS: extra(next(filter(_is_tuple, menu.values())), edge=True)}
        marks = [
            (n, o.edge, o.invalid, o.alone, o.extra) for n, o in menu.items() if type(o) is Marked
        ]
        choice = _choice(name, role, tuple(menu), tuple(marks))
        label = self._source.choose(choice, self._choices)
        self._choices[name], self._offered[name] = label, choice
        if is_widened and label == NO_ITEMS:
            # The generator goes on with another tuple, since it may compute with the entries.
            self._emptied.append(name)
        return unmarked(menu[label])

    def flag(self, name: str) -> Any:
        return self.pick(name, [OMIT, True, False])

    def size(self, name: str, usual: int, least: int = 1) -> int:
        """A length that reduction may lower to `least` and the nightly profile may raise."""
        size = self._source.size(name, usual, least)
        self._sizes[name] = (least, size)
        if size != usual:
            self._changed_sizes[name] = size
        return size

    def key(self, name: str) -> str:
        """Seeds values. It ignores other choices, so resetting one leaves the data alone."""
        return f"{self._key}/{name}"

    def free_elements(self, name: str, low: float, high: float) -> tuple[float, ...]:
        elements = self._source.elements(name, low, high)
        if elements:
            self._elements[name] = elements
        return elements

    def finish(self, call: Call) -> Sample:
        call.arguments |= {name: () for name in self._emptied if name in call.arguments}
        departures = {
            name: label
            for name, label in self._choices.items()
            if label != self._offered[name].labels[0]
        }
        recipe = Recipe(self._source.recipe.seed, departures, self._changed_sizes, self._elements)
        return Sample(call, recipe, self._choices, self._offered, self._sizes)


def _is_tuple(option: Any) -> bool:
    return type(option) is tuple and bool(option) and type(option[0]) is int


def _takes_a_tuple(menu: Mapping[str, Any]) -> bool:
    """But offers no empty one."""
    has_one = any(map(_is_tuple, menu.values()))
    return has_one and not any(type(x) is tuple and not x for x in map(unmarked, menu.values()))


def unmarked(option: Any) -> Any:
    return option.value if isinstance(option, Marked) else option


def label_of(option: Any) -> str:
    value = unmarked(option)
    if value is OMIT:
        return "is left out"
    return f"is {value.name}" if isinstance(value, DType | Symbol) else f"is {value!r}"
