"""A baseline's lines by torch API. Gzipped, they come in parts that unpack one at a time."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from opdiff.errors import OpdiffError
from opdiff.files import mapped, read_text, unpacked
from opdiff.record.decoding import decode
from opdiff.record.model import PairKey

LONGEST_LINE = 8 << 20
_MOST_LINES = 500_000
_PLAIN_KEY = re.compile(r'\{"pair":\["([\w.]*)","([\w.]*)"\],')
_GZIP_MARK = b"\x1f\x8b\x08"
Numbered = tuple[int, str]


class Part(Struct, array_like=True):
    """A gzip member. All lines of a torch API are in one."""

    size: int
    lines: int
    pairs: list[PairKey]


class _Keyed(Struct):
    pair: PairKey


class Lines:
    def __init__(self, path: Path, count: int, parts: list[Part]) -> None:
        """`count` and `parts` are as the header states them."""
        self._path = path
        self._count = count
        self._parts = parts
        self._unpacked = 0
        self._by_api: dict[str, list[Numbered]] = defaultdict(list)

    @cached_property
    def keys(self) -> set[PairKey]:
        if self._packed:
            return {key for part in self._parts for key in part.pairs}
        lines = numbered(self._path, read_text(self._path))[1:]
        if len(lines) < self._count:
            counts = f"{len(lines)} of {self._count} entries"
            raise OpdiffError(f"baseline {self._path} is cut short: {counts}")
        return self._file(lines)

    @cached_property
    def apis(self) -> set[str]:
        return {api for api, _ in self.keys}

    def of(self, api: str) -> list[Numbered]:
        if api in self.apis and api not in self._by_api:
            part, first = self._packed[api]
            content = unpacked(bytes(part), self._path, self._unpacked)
            self._unpacked += len(content)
            self._file(numbered(self._path, content.decode(errors="surrogateescape"), first))
        return self._by_api[api]

    @cached_property
    def _packed(self) -> dict[str, tuple[memoryview, int]]:
        """By API, its part and that part's first line. Empty unless packed as the header says."""
        content = mapped(self._path) if self._parts else memoryview(b"")
        start, first = len(content) - sum(part.size for part in self._parts), 2
        found: dict[str, tuple[memoryview, int]] = {}
        for part in self._parts:
            if start <= 0 or content[start : start + len(_GZIP_MARK)] != _GZIP_MARK:
                return {}
            place = content[start : start + part.size], first
            found |= {api: place for api, _ in part.pairs}
            start, first = start + part.size, first + part.lines
        return found

    def _file(self, lines: Iterable[Numbered]) -> set[PairKey]:
        keys = set()
        for number, text in lines:
            plain = _PLAIN_KEY.match(text)
            key = plain.group(1, 2) if plain else decode(text, _Keyed, at(self._path, number)).pair
            self._by_api[key[0]].append((number, text))
            keys.add((key[0], key[1]))
        return keys


def numbered(path: Path, text: str, first: int = 1) -> list[Numbered]:
    if text.count("\n") > _MOST_LINES:
        raise OpdiffError(f"baseline {path} has more than {_MOST_LINES:,} lines")
    # Not splitlines(), which also splits at characters that JSON strings may hold.
    every = enumerate(text.split("\n"), first)
    lines = [(number, line) for number, line in every if line and not line.isspace()]
    if long := [number for number, line in lines if len(line) > LONGEST_LINE]:
        raise OpdiffError(f"{at(path, long[0])}: longer than {LONGEST_LINE >> 20} MB")
    return lines


def packed(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6, mtime=0)


def at(path: Path, number: int) -> str:
    return f"baseline {path}, line {number}"
