"""A table's file as lines of cells, whatever its encoding and separator."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from opdiff.errors import OpdiffError

MOST_BYTES = 5 << 20
_LONGEST_LINE = 20_000
_SEPARATORS = ("|", "\t", ",", ";", "\uff0c")
_TORCH_NAME = re.compile(r"torch\w*(\.\w+)+(\(\))?")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*(?:\([^()]*\)[^()]*)*\)")
_TAG = re.compile(r"</?(?:a|b|br|code|em|font|i|p|span|strong|div)\b[^<>]*>")


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]
    """Without markup. A line that has no separator is one cell."""


def read_lines(path: Path) -> tuple[list[Line], bool]:
    """The lines, and whether they are Markdown, where prose may stand between the tables."""
    text = re.sub(r"\r\n?", "\n", _text(path))
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise OpdiffError(f"{path}, line {number}: over {_LONGEST_LINE:,} characters long")
    sample = "\n".join([line for line in text.split("\n") if "torch" in line][:200])
    separator = max(_SEPARATORS, key=lambda separator: _fit(sample, separator))
    return list(_split(text, separator)), separator == "|"


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise OpdiffError(f"cannot read {path}: {error.strerror}") from error
    if len(content) > MOST_BYTES:
        raise OpdiffError(f"{path} is larger than the {MOST_BYTES >> 20} MB that a table may have")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise OpdiffError(f"{path} is a spreadsheet or an archive; save the table as CSV")
    is_wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
    for encoding in ("utf-16",) if is_wide else ("utf-8-sig", "gb18030"):
        try:
            if "\0" not in (text := content.decode(encoding)):
                return text
        except UnicodeDecodeError:
            continue
    raise OpdiffError(f"{path} is not text in UTF-8, GBK, or UTF-16 with a BOM")


def _fit(sample: str, separator: str) -> int:
    """How many rows it splits so that a torch name stands alone."""
    lines = _split(sample, separator)
    return sum(
        len(line.cells) > 1 and any(map(_TORCH_NAME.fullmatch, line.cells)) for line in lines
    )


def _split(text: str, separator: str) -> Iterator[Line]:
    if separator == "|":
        for number, line in enumerate(text.split("\n"), 1):
            inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
            yield Line(number, [_plain(cell) for cell in re.split(r"(?<!\\)\|", inner)])
        return
    lines = list(io.StringIO(text))
    at = 0
    while at < len(lines):
        rest = (lines[index] for index in range(at, min(at + 50, len(lines))))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, taken = next(reader) or [""], reader.line_num
        except csv.Error:
            # A stray quote must not swallow the rows after it.
            cells, taken = [lines[at]], 1
        yield Line(at + 1, [_plain(cell) for cell in cells])
        at += taken


def _plain(cell: str) -> str:
    """Backticks stay inside a note, where they mark parameters."""
    text = _TAG.sub(" ", _LINK.sub(r"\1", cell))
    text = unicodedata.normalize("NFKC", html.unescape(re.sub(r"\\([^\w\s]|_)", r"\1", text)))
    text = " ".join(re.sub("[\u200b-\u200f\ufeff]", "", text).split()).strip("*")
    return text[1:-1] if re.fullmatch(r"`[^`]*`", text) else text
