"""What to write in place of a torch API, judged from its pairs in one column."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Literal

from msgspec import Struct

from opdiff.answers.existence import namesake_in
from opdiff.answers.snippets import completed, entry_snippet, native_snippet
from opdiff.answers.standing import (
    best_first,
    entry_among,
    gravest_first,
    hits_plain_use,
    is_usable,
    keeps_name,
    keeps_path,
)
from opdiff.catalogue.fix_library import source_of
from opdiff.catalogue.tables import read_table
from opdiff.language.options import BY_KEYWORD
from opdiff.language.text import Text, text
from opdiff.language.translator import english
from opdiff.record.finding import Finding, Fix, Flaw
from opdiff.record.measurement import Measurement
from opdiff.record.model import RAN, PairResult

Verdict = Literal["no change", "instead", "only if"]
LEADS: dict[Verdict, str] = {
    "no change": "No change needed: call {name} as you call torch's.",
    "instead": "Write this instead: {name}.",
    "only if": "Call {name} as you call torch's. Change it only if:",
}
_FROM_SCRATCH = {
    (False, False): "Training from scratch: its initial weights are torch's.",
    (True, False): "Training from scratch: its initial weights are not torch's, so set them.",
    (
        True,
        True,
    ): "Training from scratch: its initial weights are not torch's. Those of {name} are.",
}
"""By whether they differ, and whether the library has a layer that is not advised already."""


class Advice(Struct, kw_only=True):
    verdict: Verdict
    target_api: str
    """The best of the target's own counterparts. Empty for opdiff's recipe."""
    code: str
    """A snippet that runs as it is. Under "only if", what to change the call to."""
    basis: Literal["documented", "closest", "fix", "recipe"]
    entry: str = ""
    """The name in `opdiff_fixes`, where `code` imports one."""
    source: str = ""
    """The entry's."""
    only_if: list[Text] = []
    from_scratch: Text | None = None
    weights: dict[str, str] = {}
    flaws: list[Flaw] = []
    """The conditions under which even this code is silently wrong."""
    still_wrong: list[str] = []
    """`flaws` in words."""

    @property
    def lead(self) -> Text:
        is_ours = self.verdict == "instead" and (self.entry or not self.target_api)
        name = (self.entry or Text("opdiff's recipe")) if is_ours else self.target_api
        return text(LEADS[self.verdict], name=name)


def advice_in(column: Measurement, api: str) -> Advice | None:
    """None if no counterpart is usable, or if a baseline's entry is all that is known."""
    pairs = column.by_api.get(api, [])
    if any(pair.bare and pair.status in RAN for pair in pairs):
        return None
    entry, best = entry_among(pairs), next(iter(best_first(pairs)), None)
    if best is None:
        return _from_library("instead", entry.target_api, entry) if entry else None
    conditions = _conditions(best)
    verdict: Verdict = "only if" if conditions else "no change"
    if _is_written_otherwise(best, pairs) or any(map(hits_plain_use, best.findings)):
        verdict, conditions = "instead", []
    if entry and verdict != "no change":
        advice = _from_library(verdict, best.target_api, entry)
    else:
        advice = _from_pair(verdict, best)
    advice.only_if = conditions
    advice.from_scratch = _from_scratch(advice, best, entry)
    return advice


def why_unavailable(column: Measurement, api: str) -> Text:
    """Where there is no advice."""
    pairs = column.by_api.get(api, [])
    if any(pair.bare and pair.status in RAN for pair in pairs):
        return Text("For this version, no fixes or dtypes were stored.")
    statuses = {pair.status for pair in pairs if not pair.is_in_library}
    if statuses & {*RAN, "unsupported"}:
        return Text("Not available here: no counterpart has a kernel on this device.")
    if namesake := namesake_in(column.identity, api):
        return text("Not known: {name} exists, but opdiff has not compared it.", name=namesake)
    if statuses - {"missing"}:
        return Text("Not known: opdiff has not compared it.")
    if statuses:
        return Text("Not available here: this version has no counterpart.")
    return Text("Not available here, as far as opdiff knows: no table names a counterpart.")


def why_uncured(pair: PairResult) -> str:
    """Why the library leaves a silent finding of this pair. The English is its catalogue's key."""
    rows = (row for row in _uncured() if row["target"] == pair.target)
    fitting = (r for r in rows if any(fnmatchcase(pair.torch_api, p) for p in r["apis"].split()))
    return next((row["why"] for row in fitting), "")


@cache
def _uncured() -> list[dict[str, str]]:
    return read_table("uncured.csv")


def _conditions(pair: PairResult) -> list[Text]:
    """What ordinary code meets. A keyword for the first argument is seldom written."""
    met = [f for f in gravest_first(pair.findings) if f.is_ordinary]
    met = [f for f in met if BY_KEYWORD not in f.witness.choices or f.reach == "models"]
    found = [text("{a} ({b})", a=f.condition, b=_consequence(f)) for f in met]
    renamed = ((old, new) for old, new in pair.renames.items() if old != "input")
    found += [text("you pass {a} by name; here it is {b}", a=old, b=new) for old, new in renamed]
    return list({english(said): said for said in found}.values())


def _consequence(finding: Finding) -> Text:
    return Text("a wrong result") if finding.severity == "silent" else Text("an error")


def _is_written_otherwise(best: PairResult, pairs: Sequence[PairResult]) -> bool:
    """Its name or arguments are not torch's, or a porter might take a worse one of that name."""
    name = best.torch_api.rpartition(".")[2].lower()
    rivals = [p for p in pairs if p is not best and is_usable(p) and not p.is_in_library]
    rivals = [p for p in rivals if p.target_api.lower().endswith(f".{name}")]
    is_worse = (keeps_path(rival) or _silent(rival) > _silent(best) for rival in rivals)
    has_trap = any(is_worse) and not keeps_path(best)
    return has_trap or best.is_converted or not keeps_name(best)


def _silent(pair: PairResult) -> int:
    return sum(finding.severity == "silent" for finding in pair.findings)


def _from_library(verdict: Verdict, target_api: str, entry: PairResult) -> Advice:
    name, code = entry.target_api, entry_snippet(entry.torch_api, entry.target_api)
    advice = Advice(verdict=verdict, target_api=target_api, code=code, basis="fix", entry=name)
    advice.source = source_of(name)
    return _with_flaws(advice, [finding.flaw for finding in entry.findings])


def _from_pair(verdict: Verdict, pair: PairResult) -> Advice:
    advice = Advice(
        verdict=verdict,
        target_api=pair.target_api,
        code=native_snippet(pair),
        basis="documented" if pair.target_api else "recipe",
        weights=pair.weights,
    )
    if (fix := _needed_fix(pair)) and (code := fix_snippet(fix, pair)):
        advice.code, advice.basis, advice.weights = code, "fix", fix.weights or pair.weights
        return _with_flaws(advice, fix.flaws)
    if pair.target_api and (_silent(pair) or any(map(hits_plain_use, pair.findings))):
        advice.basis = "closest"
    # Under "only if" they are listed already.
    return _with_flaws(advice, [f.flaw for f in pair.findings if verdict != "only if"])


def fix_snippet(fix: Fix, pair: PairResult) -> str:
    return entry_snippet(pair.torch_api, fix.entry) if fix.entry else completed(fix.code, pair)


def _needed_fix(pair: PairResult) -> Fix | None:
    """An edge case, or an error on rare input, is no reason to give up the plain call."""
    grave = (f for f in pair.findings if f.severity == "silent" or hits_plain_use(f))
    return next((finding.fix for finding in grave if finding.fix), None)


def _with_flaws(advice: Advice, flaws: Sequence[Flaw]) -> Advice:
    advice.flaws = [flaw for flaw in flaws if flaw.severity == "silent"]
    advice.still_wrong = [english(flaw.text) for flaw in advice.flaws]
    return advice


def _from_scratch(advice: Advice, best: PairResult, entry: PairResult | None) -> Text | None:
    def differs(pair: PairResult) -> bool:
        return any(finding.phase == "initial" for finding in pair.findings)

    advised = entry if entry and advice.entry and advice.verdict == "instead" else best
    if not (advised.has_weights or differs(advised)):
        return None
    has_better = differs(advised) and entry is not None and not differs(entry)
    return text(_FROM_SCRATCH[differs(advised), has_better], name=entry and entry.target_api)
