"""An .xlsx file as sheets of cells, read as a stream so that its declared sizes cost nothing."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

from openpyxl import load_workbook
from openpyxl.utils.cell import coordinate_to_tuple

from opdiff.errors import OpdiffError
from opdiff.tools.audit.cells import MOST_BYTES, Sheet, TableLine, plain

_MOST_UNPACKED = 50 << 20
_MOST_TAGS = 2_000_000
_LINK_FORMULA = re.compile(r'(?i)HYPERLINK\("[^"]*", *"([^"]*)"\)')
_Place = tuple[int, int]


def workbook_sheets(content: bytes, path: Path) -> list[Sheet]:
    try:
        _check_size(content, path)
        # openpyxl warns of styles and extensions that it would lose on saving.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return list(_sheets(content, path))
    except OpdiffError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise OpdiffError(
            f"{path} is not a whole .xlsx workbook ({error}); save the table as .xlsx or CSV"
        ) from error


def _check_size(content: bytes, path: Path) -> None:
    size = tags = 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            with archive.open(member) as part:
                while chunk := part.read(1 << 20):
                    size += len(chunk)
                    tags += chunk.count(b"<") - chunk.count(b"</")
                    if size > _MOST_UNPACKED or tags > _MOST_TAGS:
                        raise OpdiffError(
                            f"{path} unpacks to more than {_MOST_UNPACKED >> 20} MB "
                            f"or {_MOST_TAGS:,} XML elements"
                        )


def _sheets(content: bytes, path: Path) -> Iterator[Sheet]:
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    size = 0
    for sheet in book.worksheets:
        lines = []
        for number, cells in enumerate(_rows(sheet), 1):
            # Its size as CSV: a few bytes can repeat a long string, or skip a million rows.
            size += 1 + len(cells) + sum(map(len, cells))
            if size > MOST_BYTES:
                raise OpdiffError(
                    f"{path} has more than the {MOST_BYTES >> 20} MB of cells that a table may have"
                )
            if any(cells):
                lines.append(TableLine(number, [plain(cell) for cell in cells]))
        yield Sheet("workbook", lines, sheet.title)


def _rows(sheet: Any) -> Iterator[list[str]]:
    """A cell that is merged downwards stands in each of its rows."""
    last_rows, formulas = _merges_and_formulas(sheet)
    merged: dict[int, tuple[int, str]] = {}
    sheet.reset_dimensions()
    for row, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = {
            column: formulas.get((row, column), "") if value is None else str(value)
            for column, value in enumerate(values, 1)
        }
        if any(cells.values()):
            merged = {column: above for column, above in merged.items() if above[0] >= row}
            cells |= {column: text for column, (_, text) in merged.items()}
            merged |= {c: (last_rows[row, c], cells[c]) for c in cells if (row, c) in last_rows}
        yield [cells.get(column, "") for column in range(1, max(cells, default=0) + 1)]


def _merges_and_formulas(sheet: Any) -> tuple[dict[_Place, int], dict[_Place, str]]:
    """The last row of each merged cell, and the text of each formula that was never computed.

    openpyxl's streaming mode gives neither, and its other mode builds every cell of a merged range.
    """
    last_rows, formulas = {}, {}
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            tag = element.tag.rpartition("}")[2]
            if tag == "mergeCell":
                first, _, last = element.attrib["ref"].partition(":")
                last_rows[coordinate_to_tuple(first)] = coordinate_to_tuple(last or first)[0]
            elif tag == "c" and (formula := element.findtext("{*}f")):
                link = _LINK_FORMULA.fullmatch(formula)
                if "r" in element.attrib and element.get("t") != "str":
                    place = coordinate_to_tuple(element.attrib["r"])
                    formulas[place] = link[1] if link else f"={formula}"
            elif tag == "row":
                element.clear()
    return last_rows, formulas
