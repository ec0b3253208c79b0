"""Code that is the target's already, read as the torch calls that it stands for."""

import ast
import contextlib
import re
from collections.abc import Collection
from dataclasses import replace

from opdiff.catalogue.signature import Parameter, parse_signature
from opdiff.errors import CaseError
from opdiff.programs.binding import SYNONYMS
from opdiff.record.finding import Finding
from opdiff.record.model import PairKey, PairResult
from opdiff.tools.scan.uses import Usage


def originals(keys: Collection[PairKey], target: str) -> dict[str, str]:
    """By the target's API: of the torch APIs that it is paired with, the likeliest."""

    def unlikeness(key: PairKey) -> tuple[object, ...]:
        ours, theirs = (name.lower().split(".")[1:] for name in key)
        return ours[-1] != theirs[-1], ("tensor" in ours) != ("tensor" in theirs), len(ours), key

    own = (key for key in keys if key[1].startswith(f"{target}."))
    return {theirs: ours for ours, theirs in sorted(own, key=unlikeness, reverse=True)}


def in_torchs_terms(use: Usage, pair: PairResult) -> Usage:
    """Its arguments under torch's names. One that torch lacks leaves the call open."""
    names = _positions(pair)[: len(use.positional)] if len(use.positional) > 1 else []
    known = set(re.findall(r"\w+", " ".join([pair.signature, *pair.torch_signatures])))
    # A target that takes torch's keywords too has no renames on record.
    torchs = {n: ours for ours in sorted(known) for n in SYNONYMS.get(ours, ()) if n not in known}
    torchs |= {theirs: ours for ours, theirs in pair.renames.items()}
    # The first arguments are the tensors, in the same order on both sides.
    required = len(use.positional) if len(names) < len(use.positional) else _required(pair)
    given = dict(zip(names[required:], use.positional[required:], strict=False))
    keywords = {torchs.get(name, name): x for name, x in (given | dict(use.keywords)).items()}
    is_converted = not known.issuperset(keywords)
    passed = {*keywords, *(p.name for p in _parameters(pair)[:required][: len(use.positional)])}
    may_be_converted = any(_asks_to_convert(finding, passed) for finding in pair.findings)
    call = None if is_converted or given or may_be_converted else _with_keywords(use.call, torchs)
    return replace(
        use,
        positional=use.positional[:required],
        keywords=keywords,
        is_open=use.is_open or is_converted,
        call=call,
    )


def may_lurk(finding: Finding, use: Usage) -> bool:
    """An error has shown itself by now, and who converts an argument has read the vendor's page."""
    is_mended = finding.documented and use.is_open
    return finding.severity != "loud" and not finding.is_of_spelling and not is_mended


def _asks_to_convert(finding: Finding, passed: set[str]) -> bool:
    """Then `momentum=0.9` may stand for torch's 0.1, and the call does not show which."""
    if finding.severity != "silent" or finding.phase == "initial":
        return False
    named = {name for clauses in finding.conditions for name in clauses}
    is_of_layout = bool(passed) and not named and finding.kind in ("value", "shape")
    return is_of_layout or (finding.documented and not named.isdisjoint(passed))


def _required(pair: PairResult) -> int:
    return max(sum(parameter.by_position for parameter in _parameters(pair)), 1)


def _parameters(pair: PairResult) -> tuple[Parameter, ...]:
    with contextlib.suppress(CaseError):
        return parse_signature(pair.signature).parameters
    return ()


def _positions(pair: PairResult) -> list[str]:
    for signature in pair.target_signatures[:1]:
        with contextlib.suppress(CaseError):
            plain = re.sub(r"\*+\w*,? ?", "", re.sub(r"<[^>]*>", "None", signature))
            return [parameter.name for parameter in parse_signature(plain).parameters]
    return []


def _with_keywords(call: ast.Call | None, names: dict[str, str]) -> ast.Call | None:
    if call is None:
        return None
    keywords = [ast.keyword(k.arg and names.get(k.arg, k.arg), k.value) for k in call.keywords]
    return ast.Call(call.func, call.args, keywords)
