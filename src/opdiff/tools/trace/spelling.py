"""How the script writes a call. A port keeps that, and torch's hooks do not show it."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path

from opdiff.answers.existence import tensor_members
from opdiff.catalogue.model import Case
from opdiff.inputs.values import USUAL, Call, Manner, Spread
from opdiff.tools.scan.scanner import read_code
from opdiff.tools.scan.uses import Usage, Vocabulary


class Source:
    """The script's files, as `scan` reads them."""

    def __init__(self, apis: Collection[str]) -> None:
        self._vocabulary = Vocabulary(apis, tensor_members())
        self._uses_in = cache(self._read)

    def uses(self, file: str, line: int, api: str) -> list[Usage]:
        return self._uses_in(file).get((line, api), [])

    def _read(self, file: str) -> dict[tuple[int, str], list[Usage]]:
        (found,) = read_code([Path(file)], self._vocabulary).uses.values()
        uses = defaultdict(list)
        for use in found:
            uses[use.line, use.api].append(use)
        return uses


def manner_of(call: Call, case: Case, uses: list[Usage]) -> Manner:
    """The case's own, unless the line writes this API in just one way."""
    ways = {(len(use.positional), frozenset(use.keywords)) for use in uses}
    if len(ways) != 1 or not case.is_one_call:
        return USUAL
    ((count, keywords),) = ways
    parameters = case.signature.parameters
    is_spread = any(isinstance(value, Spread) for value in call.arguments.values())
    placed = () if is_spread or case.no_positions else parameters[:count]
    return Manner(
        by_position=tuple(p.name for p in placed if not p.by_position and p.name not in keywords),
        by_keyword=tuple(p.name for p in parameters if p.by_position and p.name in keywords),
    )
