"""Whether a finding's condition holds for a call of which only some arguments are known.

A condition lists options from the case's menus. A literal that is on no menu counts as the
options of its type: `padding=2` goes with `padding is 1`.
"""

import ast
import contextlib
import enum
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from opdiff.catalogue.manners import CONTAINER
from opdiff.catalogue.model import Case
from opdiff.catalogue.signature import parse_signature
from opdiff.errors import CaseError
from opdiff.inputs.choices import label_of
from opdiff.inputs.values import OMIT, Spread, Tensor, Use
from opdiff.language.options import BY_KEYWORD, BY_POSITION, WITH_OUT, subject
from opdiff.record.finding import Finding
from opdiff.search.positions import by_position
from opdiff.search.space import Space
from opdiff.tools.scan.uses import UNKNOWN, Usage


class Chance(enum.IntEnum):
    NONE = 0
    RARE = 1
    """It needs what ordinary models seldom have, such as float64 or an empty tensor."""
    POSSIBLE = 2
    """It depends on ordinary data, or on an argument that is no literal."""
    LIKELY = 3
    """It shows on the plainest data."""
    CERTAIN = 4


_UNSEEN: Any = object()
"""An argument that the call does not show, but that may come from elsewhere."""
_LEFT_OUT = "is left out"
_LABELS = "target"
"""A loss's target seldom takes part in training."""
_COMMON = re.compile(
    r"is [234]-d|is batched|has mixed signs|has -100|are named norm\..*|is in (eval|training) mode"
    r"|is trained and then evaluated|is left in its initial mode|is near 1e-3|is small"
)
"""Options that ordinary models meet, beside each choice's plainest."""


@dataclass(frozen=True)
class _Menu:
    values: dict[str, Any]
    """By label, plainest first. OMIT also for a choice that is no argument."""
    odd: frozenset[str]


class Conditions:
    """Those of the findings of one torch API."""

    def __init__(self, case: Case, api: str, signatures: Sequence[str], sets_modes: bool) -> None:
        """`sets_modes`: the code calls `train()`, so a layer's initial mode does not count."""
        self._case = case
        self._space = Space(case, 0)
        self._api = api
        self._signatures = signatures
        self._sets_modes = sets_modes

    def chance(self, finding: Finding, use: Usage) -> tuple[Chance, str]:
        """With the words of the likeliest of the finding's conditions."""
        arguments = self._bound(use)
        if self._is_excepted(finding, arguments):
            return Chance.NONE, ""
        worded = [(condition, finding.when) for condition in finding.conditions]
        worded += zip(finding.variants, finding.also, strict=False)
        chances = [(self._of_all(condition, arguments), when) for condition, when in worded]
        # One without conditions needs a certain earlier call, or is a fixed example.
        best, when = max(chances, key=lambda item: item[0], default=(Chance.RARE, finding.when))
        if finding.circumstance == "model call":
            best = min(best, Chance.POSSIBLE)
        if finding.is_of_spelling and not _is_about(finding, use):
            best = min(best, Chance.RARE)
        is_rare = (
            finding.circumstance == "kink"
            or finding.explored
            or finding.erratic
            or finding.tensor == _LABELS
        )
        return min(best, Chance.RARE) if is_rare else best, when

    def _of_all(
        self, condition: Mapping[str, Sequence[str]], arguments: Mapping[str, Any]
    ) -> Chance:
        clauses = (self._clause(name, labels, arguments) for name, labels in condition.items())
        return min(clauses, default=Chance.CERTAIN)

    @cached_property
    def _menus(self) -> dict[str, _Menu]:
        menus: dict[str, _Menu] = {}
        for (name, label), sample in self._space.singles.items():
            choice = sample.offered.get(name)
            if choice and sample.choices[name] == label:
                menu = menus.setdefault(name, _Menu({}, choice.edges))
                menu.values[label] = sample.call.arguments.get(name.removesuffix(CONTAINER), OMIT)
        return menus

    @cached_property
    def _parameters(self) -> list[str]:
        """torch's own, in order. A case leaves some out, and a scenario has others."""
        own = [parameter.name for parameter in self._case.signature.parameters]
        receiver = own[:1] * self._api.startswith("torch.Tensor.")
        if len(self._signatures) == 1:
            with contextlib.suppress(CaseError):
                text = re.sub(r"\*+\w*,? ?", "", re.sub(r"<[^>]*>", "None", self._signatures[0]))
                real = receiver + [p.name for p in parse_signature(text).parameters]
                if self._case.script or set(own) <= set(real):
                    return real
        return [] if self._case.script else own

    def _bound(self, use: Usage) -> dict[str, Any]:
        absent = dict.fromkeys(self._parameters, _UNSEEN if use.is_open else OMIT)
        named = by_position(self._space, self._parameters, use.positional, list(use.keywords))
        parameters = self._case.signature.parameters
        optional = {p.name for p in parameters if not p.by_position}
        spelling = {
            BY_POSITION: not optional.isdisjoint(named),
            BY_KEYWORD: any(p.name in use.keywords for p in parameters),
            WITH_OUT: "out" in use.keywords,
        }
        return absent | named | dict(use.keywords) | spelling

    def _is_excepted(self, finding: Finding, arguments: Mapping[str, Any]) -> bool:
        """An exception was only tried on the witness, so it counts only for the very literal."""
        return any(
            label_of(arguments.get(subject(name), UNKNOWN)) in labels
            for name, labels in finding.exceptions.items()
        )

    def _clause(self, name: str, labels: Sequence[str], arguments: Mapping[str, Any]) -> Chance:
        menu = self._menus.get(name)
        if menu is None or (self._sets_modes and list(labels) == [Use.AS_BUILT.value]):
            return Chance.RARE
        if name in (BY_POSITION, BY_KEYWORD, WITH_OUT):
            return Chance.CERTAIN if arguments[name] else Chance.NONE
        argument, _, facet = name.partition(".")
        value = arguments.get(argument, UNKNOWN)
        if name.endswith(CONTAINER) and isinstance(value, list | tuple | int | float):
            is_alike = any(type(menu.values[label]) is type(value) for label in labels)
            return Chance.CERTAIN if is_alike else Chance.NONE
        if facet and argument in arguments and (value is OMIT or value is None):
            return Chance.NONE
        if facet or argument not in arguments:
            chance = _of_data(menu, labels)
            is_optional = self._default(argument) is not UNKNOWN
            return min(chance, Chance.RARE) if value is _UNSEEN and is_optional else chance
        return self._of_argument(name, menu, labels, value)

    def _of_argument(self, name: str, menu: _Menu, labels: Sequence[str], value: Any) -> Chance:
        default = self._default(name)
        if value is OMIT:
            left_out = [label for label, option in menu.values.items() if option is OMIT]
            if left_out:
                return Chance.NONE if set(left_out).isdisjoint(labels) else Chance.CERTAIN
            value = default
        if value is _UNSEEN:
            if default is UNKNOWN:
                return _of_data(menu, labels)
            return Chance.POSSIBLE if _LEFT_OUT in labels else Chance.RARE
        given = {label: option for label, option in menu.values.items() if option is not OMIT}
        if label_of(value) in given:
            return Chance.CERTAIN if label_of(value) in labels else Chance.NONE
        ordinary = {label: option for label, option in given.items() if label not in menu.odd}
        alike = [label for label, option in ordinary.items() if _is_alike(option, value, default)]
        if not alike and value is not UNKNOWN:
            alike = [label for label, option in ordinary.items() if _kind(option) is _kind(value)]
        met = [label for label in alike if label in labels]
        if not met:
            return (
                Chance.RARE
                if value is UNKNOWN and not set(given).isdisjoint(labels)
                else Chance.NONE
            )
        if len(met) == len(alike):
            # One float says little of another: `eps=1e-3` matters where `eps=1e-9` may not.
            return Chance.POSSIBLE if isinstance(value, float) and len(met) == 1 else Chance.CERTAIN
        return Chance.POSSIBLE if alike[0] in met or 2 * len(met) >= len(alike) else Chance.RARE

    def _default(self, name: str) -> Any:
        text = next((p.default for p in self._case.signature.parameters if p.name == name), None)
        with contextlib.suppress(ValueError):
            return UNKNOWN if text is None else ast.literal_eval(text)
        return None


def _is_about(finding: Finding, use: Usage) -> bool:
    """Of a finding about keywords, only those that its witness had to name count."""
    named = finding.witness.call.get("manner", {}).get("by_keyword")
    return not named or not use.keywords.keys().isdisjoint(named)


def _of_data(menu: _Menu, labels: Sequence[str]) -> Chance:
    if set(menu.values) - menu.odd <= set(labels):
        return Chance.CERTAIN
    if next(iter(menu.values)) in labels:
        return Chance.LIKELY
    return Chance.POSSIBLE if any(map(_COMMON.fullmatch, labels)) else Chance.RARE


def _is_alike(option: Any, value: Any, default: Any) -> bool:
    if value is UNKNOWN:
        return True
    if isinstance(option, Tensor) or _kind(option) != _kind(value):
        return False
    # The default, and zero, often take a path of their own.
    marks = [
        (_plain(x) == _plain(default), _plain(x) == 0, _is_negative(x)) for x in (option, value)
    ]
    return marks[0] == marks[1]


def _kind(value: Any) -> type:
    if isinstance(value, Spread) and len(value.items) == 1:
        return _kind(value.items[0])
    return tuple if isinstance(value, list) else type(value)


def _plain(value: Any) -> Any:
    """`(1, 1)` is 1."""
    items = value if isinstance(value, tuple | list) else [value]
    are_numbers = all(isinstance(item, int | float | str) or item is None for item in items)
    return items[0] if are_numbers and len(set(items)) == 1 else object()


def _is_negative(value: Any) -> bool:
    return isinstance(value, int | float) and value < 0
