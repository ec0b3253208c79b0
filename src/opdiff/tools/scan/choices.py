"""An API's counterparts: which to warn of, and which to write for one call."""

from collections.abc import Sequence, Set

from opdiff.answers.rewriting import import_for, rewritten
from opdiff.answers.standing import best_first, entry_among, keeps_name, keeps_path
from opdiff.record.model import PairResult
from opdiff.tools.scan.results import Answer, Place
from opdiff.tools.scan.uses import Usage


class Choices:
    def __init__(self, pairs: Sequence[PairResult]) -> None:
        self._entry = entry_among(pairs)
        self._native = [pair for pair in best_first(pairs) if pair.target_api]
        self.ranked = [*self._native, *filter(None, [self._entry])]
        """The one that `explain` advises comes first."""
        documented = [pair for pair in self._native[1:] if not pair.undocumented]
        self.weighed = [*self._native[:1], *documented]

    def to_warn_of(self, troubled: Set[str]) -> set[str]:
        """Who keeps torch's path and is right with it has no reason to take another."""
        is_settled = any(keeps_path(p) and p.target_api not in troubled for p in self._native[:1])
        return {pair.target_api for pair in self.weighed[: 1 if is_settled else None]}

    def others(self, pair: PairResult, troubled: Set[str]) -> list[str]:
        return [
            p.target_api for p in self.weighed if p is not pair and p.target_api not in troubled
        ]

    def respells(self, use: Usage) -> bool:
        if use.ported:
            return False
        best = self.ranked[0]
        is_renamed = not keeps_name(best) or not use.keywords.keys().isdisjoint(best.renames)
        return is_renamed or best.is_converted or best.is_in_library

    def answer(self, use: Usage, place: Place, troubled: Set[str], has_findings: bool) -> Answer:
        """The best native call if it is right for these arguments, or else the library's."""
        sound = [pair for pair in self.weighed if pair.target_api not in troubled]
        best = [pair for pair in sound[:1] if pair is self.ranked[0]]
        candidates = (*best, *filter(None, [self._entry]), *sound)
        written = ((pair, rewritten(use.call, use.uncertain, pair)) for pair in candidates)
        pair, call = next((item for item in written if item[1]), (None, ""))
        return Answer(
            place=place,
            torch_api=use.api,
            because="findings" if has_findings else "spelling",
            write=call,
            imports=import_for(pair.target) if pair and pair.is_in_library else "",
            takes_originals=bool(use.ported and call and use.call is None),
            uncertain=use.uncertain,
        )
