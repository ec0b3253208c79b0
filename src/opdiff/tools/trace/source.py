"""The traced files as `scan` reads them. A port keeps their spelling, which no hook shows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from opdiff.answers.existence import tensor_members
from opdiff.catalogue.model import Case
from opdiff.inputs.values import USUAL, Call, Manner, Spread
from opdiff.record.baseline import BaselineFile
from opdiff.tools.scan.cases import Cases
from opdiff.tools.scan.scanner import Scanner, read_code
from opdiff.tools.scan.uses import Usage, Vocabulary

LineKey = tuple[str, int, str]
"""File, line and torch API."""


class Source:
    def __init__(self, called: Iterable[LineKey], apis: Collection[str]) -> None:
        ran = {(Path(file), line, api) for file, line, api in called}
        files = sorted({file for file, _, _ in ran})
        self._code = read_code(files, Vocabulary(apis, tensor_members()))
        self._uses: dict[LineKey, list[Usage]] = defaultdict(list)
        for file, uses in self._code.uses.items():
            uses[:] = [use for use in uses if (Path(file), use.line, use.api) in ran]
            for use in uses:
                self._uses[file, use.line, use.api].append(use)

    def uses(self, file: str, line: int, api: str) -> list[Usage]:
        return self._uses.get((str(Path(file)), line, api), [])

    def advised(self, baselines: Sequence[BaselineFile]) -> dict[LineKey, str]:
        """What `scan` says to write."""
        answers = Scanner(self._code, baselines, Cases(), False).scan().answers
        return {(a.place.file, a.place.line, a.torch_api): a.write for a in answers}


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
