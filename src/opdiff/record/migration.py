"""Opens format 1, which kept some facts only as English, and a baseline's details apart.

Nothing else in opdiff reads its own words. What cannot be read back here is kept as it was worded.
"""

import lzma
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from opdiff.errors import OpdiffError
from opdiff.language.text import Circumstance, Condition, Options, Text, text, verbatim
from opdiff.language.translator import english
from opdiff.record.decoding import decode_stored
from opdiff.record.finding import Finding, Fix, Flaw, Kind
from opdiff.record.matching import input_id
from opdiff.record.model import (
    FORMAT,
    OUT_OF_TIME,
    RAN,
    Change,
    PairKey,
    PairResult,
    Replayed,
    Results,
    Section,
    Status,
)

_PLACE = re.compile(r"(?s)(the (?:gradient for|initial) (\S+)|\w+(?:\[[^\]]*\])+): (.*)")
_FLAW = re.compile(r"(?s)(\w+) \((silent|edge|loud)\): (.*)")
_OR = re.compile(r"(?:, or | or |, )(?![^(\[]*[)\]])")
_PARTS = 32
_MOST_UNPACKED = 16 << 20
"""For one part of the details. The whole catalogue's largest has 2 MB."""
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)
"""zipfile unpacks all that it has read, and with bzip2 a kilobyte may hold a gigabyte."""
_STEP = 4096


def migrate_results(results: Results) -> None:
    results.format = FORMAT
    for pair in results.pairs:
        migrate_pair(pair)
        used = results.baselines.get(pair.target)
        pair.changes = list(_changes(pair, gates=bool(used and used.exact)))


def migrate_pair(pair: PairResult) -> None:
    pair.gaps = list(map(_condition, pair.limits))
    pair.lacks = "time" if pair.reason == OUT_OF_TIME else ""
    pair.flukes = list(map(verbatim, pair.intermittent))
    pair.unsteady |= bool(pair.intermittent) or any(f.erratic for f in pair.findings)
    for fix in filter(None, (pair.recipe, *(finding.fix for finding in pair.findings))):
        _migrate_fix(fix)
    for finding in pair.findings:
        _migrate_finding(finding, pair.unsteady)


def _migrate_finding(finding: Finding, is_unsteady: bool) -> None:
    for circumstance in get_args(Circumstance):
        finding.circumstance = circumstance
        if english(finding.worded) == finding.when:
            break
    else:
        finding.circumstance, finding.detail = "verbatim", finding.when
    finding.exceptions = _exceptions(finding.unless)
    if placed := _PLACE.fullmatch(finding.summary):
        finding.place, finding.tensor = verbatim(placed[1]), placed[2] or ""
    finding.difference = verbatim(placed[3] if placed else finding.summary)
    if finding.circumstance == "earlier call":
        finding.allowance = "earlier call"
    elif (finding.erratic and finding.kind != "raises") or (is_unsteady and finding.is_fatal):
        # An error varied only in its words, such as an address.
        finding.allowance = "stray memory"


def _exceptions(words: str) -> Options:
    """Those that name a literal: `dim is 0 or 1; keepdim is True`."""
    found: Options = {}
    for name, _, options in (clause.partition(" is ") for clause in words.split("; ")):
        labels = [f"is {option.removeprefix('is ')}" for option in _OR.split(options)]
        if name.isidentifier() and english.exceptions({name: labels}) == f"{name} is {options}":
            found[name] = found.get(name, []) + labels
    return found


def _migrate_fix(fix: Fix) -> None:
    parts: list[Any] = [found.groups() for found in map(_FLAW.fullmatch, fix.limits) if found]
    fix.flaws = [Flaw(k, s, _condition(when)) for k, s, when in parts if k in get_args(Kind)]


def _condition(words: str) -> Condition:
    if words == english(mostly := Condition(circumstance="mostly")):
        return mostly
    return Condition(circumstance="verbatim", detail=words)


def _changes(pair: PairResult, gates: bool) -> Iterator[Change]:
    if pair.baseline_status in RAN and pair.status in ("unsupported", "missing"):
        note = text("was {a}, now {b}", a=Text(pair.baseline_status), b=Text(pair.status))
        yield Change.of(pair, "changed", note, fails=gates)
    for finding in (finding for finding in pair.findings if finding.new):
        fails = gates and not (finding.erratic or finding.marginal or pair.unsteady)
        yield Change.of(
            pair, "new", Text("the old run has no verdict on this very input"), finding, fails=fails
        )
    for gone in pair.gone:
        section: Section = "fixed" if gone.agrees else "changed" if gone.now else "unconfirmed"
        note = text("its input now gives {a}", a=Text(gone.now)) if gone.now else Text(section)
        own = {"id": gone.id, "kind": gone.kind, "when": gone.when, "side": "old"}
        yield replace(Change.of(pair, section, note), condition=_condition(gone.when), **own)


def bare_pair(
    key: PairKey, target: str, status: Status, unsteady: bool, replayed: dict[str, Replayed]
) -> PairResult:
    pair = PairResult(torch_api=key[0], target=target, target_api=key[1], status=status, bare=True)
    return replace(pair, unsteady=unsteady, replayed=replayed)


def with_details(
    pairs: Mapping[PairKey, PairResult], details: Mapping[PairKey, PairResult]
) -> dict[PairKey, PairResult]:
    """The baseline says what was found, and its details only add to that."""
    for pair in pairs.values():
        migrate_pair(pair)
    return {key: _joined(pair, details.get(key)) for key, pair in pairs.items()}


def _joined(pair: PairResult, full: PairResult | None) -> PairResult:
    # Where a kernel reads stray memory, two runs of it differ in some findings, or in all.
    kept, found = ({finding.id for finding in side.findings} for side in (pair, full or pair))
    if (
        not full
        or full.status != pair.status
        or not (pair.unsteady or kept == found or kept & found)
    ):
        return pair
    whole = {(finding.id, input_id(finding)): finding for finding in full.findings}
    findings = [_with_outputs(f, whole.get((f.id, input_id(f)), f)) for f in pair.findings]
    own = {"unsteady": pair.unsteady, "replayed": pair.replayed, "outcomes": {}}
    return replace(full.as_accepted(), findings=findings, **own)


def _with_outputs(stored: Finding, whole: Finding) -> Finding:
    own = ("versions", "fixed_in", "erratic", "allowance", "severity", "slight", "new")
    said = ("when", "conditions", "variants", "witness", "summary", "explored")
    return replace(whole, **{name: getattr(stored, name) for name in (*own, *said)})


def details_beside(baseline: Path) -> Path:
    stem = baseline.name.removesuffix(".gz").removesuffix(".jsonl")
    return baseline.with_name(f"{stem}.details.zip")


class _Part(Struct):
    pairs: list[PairResult]


def read_details(path: Path, apis: Collection[str]) -> dict[PairKey, PairResult]:
    wanted = set(apis)
    names = (api.rpartition(".")[2].strip("_").lower().encode() for api in wanted)
    try:
        with zipfile.ZipFile(path) as archive:
            parts = (_read_part(archive, n) for n in {zlib.crc32(name) % _PARTS for name in names})
            pairs = [pair for part in parts for pair in part if pair.torch_api in wanted]
    except (zipfile.BadZipFile, KeyError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise OpdiffError(f"{path} is not a whole file of details: {error}") from error
    except (OSError, RuntimeError) as error:
        raise OpdiffError(f"cannot read {path}: {error}") from error
    for pair in pairs:
        migrate_pair(pair)
    return {pair.key: pair for pair in pairs}


def _read_part(archive: zipfile.ZipFile, number: int) -> list[PairResult]:
    entry, where = archive.getinfo(f"{number}.json"), str(archive.filename)
    if entry.file_size > _MOST_UNPACKED:
        raise OpdiffError(f"{where} has a part of more than {_MOST_UNPACKED >> 20} MB")
    if entry.compress_type not in _PACKINGS:
        raise OpdiffError(f"{where} is packed with neither deflate nor LZMA")
    # In steps, since the stated size may be false. zipfile stops once it has that much.
    with archive.open(entry) as member:
        content = b"".join(iter(partial(member.read, _STEP), b""))
    return decode_stored(content, _Part, where).pairs
