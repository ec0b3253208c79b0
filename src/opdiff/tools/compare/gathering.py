"""opdiff's end of the line to the port: it matches, judges, and gathers what is found."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import msgspec

from opdiff.errors import OpdiffError
from opdiff.language.text import text
from opdiff.language.translator import english
from opdiff.tools.compare import judging
from opdiff.tools.compare.matching import Match, Matcher, Module, Outline
from opdiff.tools.compare.results import Comparison, Difference, Note, Phase
from opdiff.tools.compare.wording import NOTES, summary_of
from opdiff.tools.trace.ledger import shown

_OBSTACLES = ("data", "labels", "ambiguous", "lacking", "spare", "no model", "fewer", "failed")
_MOST_NAMED = 12


class Gatherer:
    """Its public methods are what the port may ask."""

    def __init__(self, target: str, recording: dict[str, Any], given: Mapping[str, str]) -> None:
        self._recording, self._given = recording, given
        self._models = [_outline(modules) for modules in recording["models"]]
        self._result = Comparison(target=target, reference=recording["torch"])
        self._matches: dict[int, Match] = {}
        self._found: dict[tuple[str, int, str], Difference] = {}
        self._notes: dict[object, Note] = {}
        self._counts = Counter[str]()

    def start(self, version: str) -> None:
        self._result.version = version

    def judge(self, **facts: Any) -> tuple[bool, float, str]:
        return judging.judge(**facts)

    def count(self, what: str, number: int = 1) -> None:
        self._counts[what] += number

    def profile(self, sizes: dict[str, float]) -> None:
        self._counts["passes"] += 1
        errors = self._result.errors
        errors |= {path: max(size, errors.get(path, 0.0)) for path, size in sizes.items()}

    def match(self, port: dict[str, Any]) -> dict[str, Any] | None:
        own = _outline(port)
        free = [at for at in range(len(self._models)) if at not in self._matches]
        if not free:
            return None
        number = min(free, key=lambda at: abs(sum(self._models[at].size("")) - sum(own.size(""))))
        torch = self._models[number]
        given = {path: other for path, other in self._given.items() if path in torch.modules}
        matcher = Matcher(torch, own, given, number)
        if unknown := [other for other in given.values() if not matcher.has(other)]:
            raise OpdiffError(f"--map: the port has no module {unknown[0]}")
        match = self._matches[number] = matcher.match()
        for kind, pairs in (("by shape", match.by_shape), ("by order", match.by_order)):
            self._name(kind, [f"{path} = {other}" for other, path in pairs.items()])
        self._name("lacking", match.lacking)
        self._name("spare", match.spare)
        return None if match.lacking or match.spare else asdict(match)

    def report(
        self,
        file: str,
        line: int,
        module: str,
        phase: Phase,
        kind: str,
        size: float,
        tensor: str = "",
    ) -> None:
        said = summary_of(phase, kind, size, tensor)
        new = Difference(
            file=file,
            line=line,
            module=module,
            phase=phase,
            summary=english(said),
            size=float(f"{size:.1e}"),
            modules=[module],
            said=said,
        )
        known = self._found.setdefault((file, line, phase), new)
        known.modules = list(dict.fromkeys([*known.modules, module]))
        if new.size > known.size:
            known.size, known.summary, known.said = new.size, new.summary, new.said

    def note(self, kind: str, file: str, line: int, module: str) -> None:
        place = f"{shown(file)}:{line}"
        self._add((kind, place), kind, place=place, name=module or "the model")

    def _name(self, kind: str, names: list[str]) -> None:
        more = ", ..." if len(names) > _MOST_NAMED else ""
        if names:
            self._add((kind, *names), kind, name=", ".join(names[:_MOST_NAMED]) + more)

    def _add(self, key: object, kind: str, **slots: object) -> None:
        said = text(NOTES[kind], **slots)
        self._notes.setdefault(key, Note(kind, english(said), said))

    def result(self, status: int) -> Comparison:
        """`status` is the port's exit status."""
        result = self._result
        result.differences = self._beyond_doubt(list(self._found.values()))
        self._note_what_is_left(status)
        for note in self._notes.values():
            (result.obstacles if note.kind in _OBSTACLES else result.notes).append(note)
        result.compared = {"modules": len(result.errors), **self._counts}
        result.status = 1 if result.differences else 2 if result.obstacles else 0
        return result

    def _beyond_doubt(self, differences: list[Difference]) -> list[Difference]:
        """Where modules were matched by their order, a wrong match would blame sound lines."""
        guessed = (path for match in self._matches.values() for path in match.by_order.values())
        parents = {path.rpartition(".")[0] for path in guessed if not path[-1].isdigit()}
        in_doubt = [d for d in differences if d.phase == "forward" and parents & {*d.modules}]
        if in_doubt:
            self._add("ambiguous", "ambiguous")
        return [difference for difference in differences if difference not in in_doubt]

    def _note_what_is_left(self, status: int) -> None:
        recording = self._recording
        if recording["is_cut_short"]:
            self._add("cut short", "cut short")
        if status:
            self._add("failed", "failed", name=status)
            return
        for at, model in enumerate(self._models):
            if at not in self._matches:
                self._add(("no model", at), "no model", name=model.modules[""].kind)
        if any(note.kind in _OBSTACLES for note in self._notes.values()):
            return
        for what, due in (("passes", recording["passes"]), ("updates", recording["steps"])):
            if self._counts[what] < len(due):
                self._add(what, "fewer", a=len(due), name=text(what), b=self._counts[what])


def _outline(modules: Any) -> Outline:
    return Outline(msgspec.convert(modules, dict[str, Module]))
