"""A baseline file: a header line, then a line for each pair and for each of its findings."""

import contextlib
import gzip
import zlib
from collections.abc import Iterable
from functools import cached_property
from importlib import import_module
from itertools import groupby
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from opdiff.errors import OpdiffError
from opdiff.files import read_text, write_atomically
from opdiff.record.decoding import decode, decode_stored
from opdiff.record.finding import Finding
from opdiff.record.lines import LONGEST_LINE, Lines, Part, at, numbered, packed
from opdiff.record.measurement import Identity, Measurement
from opdiff.record.model import FORMAT, PairKey, PairResult, Replayed, Status

SHIPPED = Path(str(import_module("opdiff_baselines").__file__)).parent
SUFFIXES = (".jsonl", ".jsonl.gz")
_APIS_IN_A_PART = 16
Pairs = dict[PairKey, PairResult]


class _Header(Struct, omit_defaults=True):
    format: int
    environment: Identity
    lines: int
    """How many follow, so that a file cut off between two lines is noticed."""
    processor: str = ""
    """That of the last accepted run that searched most of the pairs."""
    commit: str = ""
    parts: list[Part] = []


class _Line(Struct, omit_defaults=True):
    pair: PairKey
    status: Status | None = None
    record: PairResult | None = None
    """Without its findings."""
    finding: Finding | None = None
    unsteady: bool = False
    replayed: dict[str, Replayed] = {}
    """Format 1 kept these two in the place of a record."""


class BaselineFile:
    """Reads no more than is asked for, so that one API is looked up quickly."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._header = _header(path)
        self.identity = self._header.environment
        self.is_shipped = path.parent.samefile(SHIPPED)
        self._lines = Lines(path, self._header.lines, self._header.parts)

    @property
    def apis(self) -> set[str]:
        return self._lines.apis

    @property
    def keys(self) -> set[PairKey]:
        return self._lines.keys

    def read(self, apis: Iterable[str] | None = None) -> Measurement:
        """`apis` are torch's names."""
        header, pairs = self._header, Pairs()
        wanted = sorted(self.apis if apis is None else self.apis.intersection(apis))
        for api in wanted:
            for number, text in self._lines.of(api):
                self._add(pairs, decode(text, _Line, at(self.path, number)), number)
        if header.format == 1:
            pairs = self._with_details(pairs, wanted)
        return Measurement(self.identity, pairs, header.processor, header.commit)

    def _add(self, pairs: Pairs, line: _Line, number: int) -> None:
        if line.status:
            pairs.setdefault(line.pair, line.record or self._bare(line, line.status))
        elif line.finding and line.pair in pairs:
            if not self.is_shipped:
                _check_witness(line.finding, at(self.path, number))
            pairs[line.pair].findings.append(line.finding)
        else:
            raise OpdiffError(
                f"{at(self.path, number)}: expected a pair's status, or a finding after it"
            )

    def _bare(self, line: _Line, status: Status) -> PairResult:
        from opdiff.record.migration import bare_pair

        return bare_pair(line.pair, self.identity.target, status, line.unsteady, line.replayed)

    def _with_details(self, pairs: Pairs, apis: list[str]) -> Pairs:
        """Format 1 had them beside the baseline, or left them to the shipped one."""
        from opdiff.record.migration import details_beside, read_details, with_details

        if (path := details_beside(self.path)).exists():
            return with_details(pairs, read_details(path, apis))
        return with_details(pairs, self._shipped.read(apis).pairs if self._shipped else {})

    @cached_property
    def _shipped(self) -> "BaselineFile | None":
        files = map(BaselineFile, SHIPPED.glob(f"{self.identity.name}.jsonl*"))
        return next((file for file in files if file._header.format > 1), None)


def _check_witness(finding: Finding, where: str) -> None:
    # It needs numpy, whose import takes longer than all the rest of `explain`.
    from opdiff.inputs.codec import decode_call

    try:
        decode_call(finding.witness.call)
    except ValueError as error:
        raise OpdiffError(f"{where}: the witness cannot be read: {error}") from error


def write_baseline(baseline: Measurement, path: Path) -> None:
    places = {api: n for n, api in enumerate(sorted({api for api, _ in baseline.pairs}))}
    encode = msgspec.json.Encoder().encode_lines
    pack = packed if path.suffix == ".gz" else bytes
    contents, parts = [], []
    for _, group in groupby(sorted(baseline.pairs), lambda key: places[key[0]] // _APIS_IN_A_PART):
        keys = list(group)
        lines = [line for key in keys for line in _lines_of(key, baseline.pairs[key])]
        contents.append(pack(encode(lines)))
        parts.append(Part(len(contents[-1]), len(lines), keys))
    count = sum(part.lines for part in parts)
    header = _Header(FORMAT, baseline.identity, count, baseline.processor, baseline.commit)
    header.parts = parts if pack is packed else []
    write_atomically(path, b"".join([pack(encode([header])), *contents]))


def _lines_of(key: PairKey, pair: PairResult) -> list[_Line]:
    ordered = sorted(pair.findings, key=lambda finding: (finding.kind, finding.when))
    own = _Line(key, pair.status, replace(pair, findings=[]))
    return [own, *(_Line(key, finding=finding) for finding in ordered)]


def _header(path: Path) -> _Header:
    # The first line alone, where that is all the header: the rest may unpack to 30 MB.
    opened = gzip.open if path.suffix == ".gz" else open
    with (
        contextlib.suppress(OSError, EOFError, zlib.error, OpdiffError),
        opened(path, "rb") as file,
    ):
        return decode_stored(file.readline(LONGEST_LINE), _Header, "")
    for number, text in numbered(path, read_text(path)):
        return decode_stored(text, _Header, at(path, number))
    raise OpdiffError(f"baseline {path} is empty")
