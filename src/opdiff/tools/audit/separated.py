"""Text separated by commas, tabs or semicolons as lines of cells."""

import csv
import io
from collections.abc import Iterator

from opdiff.tools.audit.cells import TableLine, plain

_MOST_LINES_A_ROW = 50


def separated_lines(text: str, separator: str) -> Iterator[TableLine]:
    lines = list(io.StringIO(text))
    at = 0
    while at < len(lines):
        rest = lines[at : at + _MOST_LINES_A_ROW]
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, taken = next(reader) or [""], reader.line_num
        except csv.Error:
            # A stray quote must not swallow the rows after it.
            cells, taken = [lines[at]], 1
        yield TableLine(at + 1, [plain(cell) for cell in cells])
        at += taken
