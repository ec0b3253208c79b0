"""A baseline file: a header line, then a line for each pair and for each of its findings."""

import gzip
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from opdiff.errors import OpdiffError
from opdiff.files import read_text, write_atomically
from opdiff.inputs.codec import decode_call
from opdiff.record.model import Environment, KnownFinding, Mode, Replayed, Status
from opdiff.record.store import decode, decode_stored

SUFFIXES = (".jsonl", ".jsonl.gz")
PairKey = tuple[str, str]
"""(torch_api, target_api)"""
_MOST_LINES = 500_000
_LONGEST_LINE = 8 << 20
_PLAIN_KEY = re.compile(r'\{"pair":\["([\w.]*)","([\w.]*)"\],')


class Identity(Struct, frozen=True, omit_defaults=True):
    """What findings depend on. Python's and numpy's versions are not part of it."""

    target: str
    version: str
    device: str
    architecture: str
    reference: str
    """torch's version."""
    mode: Mode = "eager"

    @staticmethod
    def of(target: str, environment: Environment, reference: Environment) -> "Identity":
        # A build tag such as +cu130 does not make another release.
        version, torch = (e.version.partition("+")[0] for e in (environment, reference))
        device, architecture = environment.device, environment.architecture
        return Identity(target, version, device, architecture, torch, environment.mode)

    def is_another_version_of(self, other: "Identity") -> bool:
        alike = msgspec.structs.replace(self, version=other.version, reference=other.reference)
        return alike == other and self.version != other.version

    @property
    def name(self) -> str:
        parts: tuple[str, ...]
        parts = (self.target, self.version, self.device, self.architecture, "torch", self.reference)
        parts += (self.mode,) * (self.mode != "eager")
        return "-".join("".join(c if c.isalnum() or c == "." else "_" for c in p) for p in parts)


@dataclass
class KnownPair:
    status: Status
    findings: list[KnownFinding] = field(default_factory=list)
    unsteady: bool = False
    replayed: dict[str, Replayed] = field(default_factory=dict)


@dataclass
class Baseline:
    identity: Identity
    pairs: dict[PairKey, KnownPair]
    processor: str = ""
    """That of the last accepted run that covered most of the pairs."""
    commit: str = ""

    @property
    def title(self) -> str:
        own = self.identity
        build, mode = (
            f" ({self.commit})" * bool(self.commit),
            f", {own.mode}" * (own.mode != "eager"),
        )
        return f"{own.target} {own.version}{build} on {own.device}{mode}"


class _Header(Struct):
    format: Literal[1]
    environment: Identity
    lines: int
    """How many follow, so that a file cut off between two lines is noticed."""
    processor: str = ""
    commit: str = ""


class _Line(Struct, omit_defaults=True):
    pair: PairKey
    status: Status | None = None
    finding: KnownFinding | None = None
    unsteady: bool = False
    replayed: dict[str, Replayed] = {}


def read_identity(path: Path) -> Identity:
    return _header(path, _lines(path)).environment


class BaselineFile:
    """Parses only the pairs that are asked for, so that one API is looked up quickly."""

    def __init__(self, path: Path) -> None:
        self.path = path
        lines = _lines(path)
        self._header = _header(path, lines)
        self.identity = self._header.environment
        self._entries: dict[str, list[tuple[int, str]]] = {}
        keys = []
        for number, text in lines:
            plain = _PLAIN_KEY.match(text)
            keys.append(
                (plain[1], plain[2]) if plain else decode(text, _Line, _at(path, number)).pair
            )
            self._entries.setdefault(keys[-1][0], []).append((number, text))
        self.keys: list[PairKey] = list(dict.fromkeys(keys))
        self.apis = self._entries.keys()
        self._count = len(keys)

    def read(self, apis: Iterable[str] | None = None) -> Baseline:
        """`apis` are torch's names."""
        header = self._header
        baseline = Baseline(header.environment, {}, header.processor, header.commit)
        for api in self._entries if apis is None else sorted(set(apis)):
            for number, text in self._entries.get(api, ()):
                where = _at(self.path, number)
                _add(baseline, decode(text, _Line, where), where)
        if (count := self._count) < header.lines:
            raise OpdiffError(
                f"baseline {self.path} is cut short: {count} of {header.lines} entries"
            )
        return baseline


def read_baseline(path: Path) -> Baseline:
    return BaselineFile(path).read()


def _add(baseline: Baseline, line: _Line, where: str) -> None:
    if line.status:
        known = KnownPair(line.status, [], line.unsteady, line.replayed)
        baseline.pairs.setdefault(line.pair, known)
    elif line.finding and line.pair in baseline.pairs:
        try:
            decode_call(line.finding.witness.call)
        except ValueError as error:
            raise OpdiffError(f"{where}: the witness cannot be read: {error}") from error
        baseline.pairs[line.pair].findings.append(line.finding)
    else:
        raise OpdiffError(f"{where}: expected a pair's status, or a finding after it")


def write_baseline(baseline: Baseline, path: Path) -> None:
    lines: list[_Line] = []
    for key, pair in sorted(baseline.pairs.items()):
        lines.append(_Line(key, pair.status, unsteady=pair.unsteady, replayed=pair.replayed))
        ordered = sorted(pair.findings, key=lambda finding: (finding.kind, finding.when))
        lines += [_Line(key, finding=finding) for finding in ordered]
    header = _Header(1, baseline.identity, len(lines), baseline.processor, baseline.commit)
    content = msgspec.json.Encoder().encode_lines([header, *lines])
    write_atomically(path, gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def _at(path: Path, number: int) -> str:
    return f"baseline {path}, line {number}"


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    text = read_text(path)
    if text.count("\n") > _MOST_LINES:
        raise OpdiffError(f"baseline {path} has more than {_MOST_LINES:,} lines")
    # Not splitlines(), which also splits at characters that JSON strings may hold.
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise OpdiffError(f"{_at(path, number)}: longer than {_LONGEST_LINE >> 20} MB")
        if line.strip():
            yield number, line


def _header(path: Path, lines: Iterator[tuple[int, str]]) -> _Header:
    for number, text in lines:
        return decode_stored(text, _Header, _at(path, number))
    raise OpdiffError(f"baseline {path} is empty")
