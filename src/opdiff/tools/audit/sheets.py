"""Opens a table's file, in the form that its content shows."""

import re
from itertools import islice
from pathlib import Path

from opdiff.errors import OpdiffError
from opdiff.files import as_text
from opdiff.tools.audit.cells import MOST_BYTES, Sheet
from opdiff.tools.audit.markdown import markdown_lines
from opdiff.tools.audit.separated import separated_lines

_LONGEST_LINE = 20_000
_MOST_LINES = 500_000
_SEPARATORS = ("|", "\t", ",", ";", "\uff0c")
_TORCH_NAME = re.compile(r"torch\w*(\.\w+)+(\(\))?")


def read_sheets(path: Path) -> list[Sheet]:
    content = _content(path)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise OpdiffError(f"{path} is an .xls or encrypted file; save the table as .xlsx or CSV")
    if content.startswith(b"PK\x03\x04"):
        from opdiff.tools.audit.workbook import workbook_sheets

        return workbook_sheets(content, path)
    text = re.sub(r"\r\n?", "\n", as_text(content, path))
    if text.count("\n") > _MOST_LINES:
        raise OpdiffError(f"{path} has more than the {_MOST_LINES:,} lines that a table may have")
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            raise OpdiffError(f"{path}, line {number}: over {_LONGEST_LINE:,} characters long")
    sample = "\n".join(islice((line for line in lines if "torch" in line), 200))
    return [_sheet(text, max(_SEPARATORS, key=lambda separator: _fit(_sheet(sample, separator))))]


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise OpdiffError(f"cannot read {path}: {error.strerror}") from error
    if len(content) > MOST_BYTES:
        raise OpdiffError(f"{path} is larger than the {MOST_BYTES >> 20} MB that a table may have")
    return content


def _sheet(text: str, separator: str) -> Sheet:
    if separator == "|":
        return Sheet("markdown", markdown_lines(text))
    return Sheet("separated", separated_lines(text, separator))


def _fit(sheet: Sheet) -> int:
    """How many rows are split so that a torch name stands alone."""
    return sum(
        len(line.cells) > 1 and any(map(_TORCH_NAME.fullmatch, line.cells)) for line in sheet.lines
    )
