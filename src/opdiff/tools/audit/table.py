"""Finds the mapping rows among a file's lines. A row that does not fit is named, never guessed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path

from opdiff.errors import OpdiffError
from opdiff.tools.audit.cells import LOWEST_HEADING, Sheet, TableLine
from opdiff.tools.audit.layout import NAME, TARGETS, Layout, from_header, from_row, mentions_api
from opdiff.tools.audit.notes import bears_on_claim, denies_counterpart
from opdiff.tools.audit.sheets import read_sheets

_NO_COUNTERPART = re.compile(
    r"(?i)[-—/]+|none|n/a|not supported|no counterpart|暂?无|暂?不支持|暂?无对应[\w ]*|功能缺失"
    r"|组合(?:替代)?实现"
)
_RULE = re.compile(r":?-+:?")


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    torch_api: str
    target: str
    target_api: str
    """Empty where the row names none."""
    note: str | None
    """None if the table has no column for notes."""
    absent: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """Those of its headings and other cells that bear on its claim."""
    sheet: str = ""
    """Empty unless several sheets have rows."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    line: int
    reason: str
    text: str
    sheet: str = ""


def read_table(path: Path, target: str | None = None) -> list[TableRow | Unreadable]:
    """A row that does not say its target gets `target`, or the only one that others name."""
    sheets = [(sheet.name, rows) for sheet in read_sheets(path) if (rows := _sheet_rows(sheet))]
    if not sheets:
        raise OpdiffError(f"{path} has no row that maps a torch API to MindSpore or Paddle")
    found = sheets[0][1]
    if len(sheets) > 1:
        found = [replace(row, sheet=name) for name, rows in sheets for row in rows]
    named = {row.target for row in found if isinstance(row, TableRow) and row.target}
    target = target or (named.pop() if len(named) == 1 else None)
    return [_aimed(row, target) for row in found]


def _aimed(row: TableRow | Unreadable, target: str | None) -> TableRow | Unreadable:
    if isinstance(row, Unreadable) or row.target:
        return row
    if target:
        return replace(row, target=target)
    reason = "nothing says which framework it maps to; add --target"
    return Unreadable(row.line, reason, row.torch_api, row.sheet)


def _sheet_rows(sheet: Sheet) -> list[TableRow | Unreadable]:
    found: list[TableRow | Unreadable] = []
    passed_over: list[TableRow | Unreadable] = []
    layout: Layout | None = None
    headings = {0: sheet.name}
    is_other_table = follows_row = is_titled = False
    for line, following in pairwise(chain(sheet.lines, [TableLine(0, [])])):
        filled = list(filter(None, line.cells))
        is_row = len(line.cells) > 1 and bool(filled)
        is_prose = sheet.form == "markdown" and not is_row and not follows_row
        follows_row = is_row
        if not found and mentions_api(filled):
            reason = "it is not split into a torch column and a target column"
            passed_over.append(_unreadable(line, reason))
        if line.is_inert:
            if is_row and _holds_name(line):
                found.append(_unreadable(line, "it stands in a code block or a comment"))
        elif not line.heading and (not filled or is_prose or _is_rule(line)):
            pass
        elif line.heading or (len(filled) == 1 and not mentions_api(filled)):
            level, title = line.heading or LOWEST_HEADING, "".join(filled)
            # Of several titles in a row, the one that states a class stays.
            if level < LOWEST_HEADING or not is_titled or bears_on_claim(title):
                headings = {n: text for n, text in headings.items() if n < level} | {level: title}
            is_titled = True
        elif header := from_header(line.cells):
            layout, is_other_table, is_titled = header, False, False
        elif is_row and _is_rule(following) and not mentions_api(filled):
            layout, is_other_table = None, True
        elif layout := layout or from_row(line.cells):
            if sheet.form == "workbook":
                # A workbook does not store a row's last empty cells.
                line = replace(line, cells=line.cells + [""] * (layout.width - len(line.cells)))
            found += _read(line, layout, list(headings.values()))
            is_titled = False
        elif is_row and not is_other_table and _holds_name(line):
            found.append(_unreadable(line, "no header says what its columns are"))
    return found or passed_over


def _is_rule(line: TableLine) -> bool:
    return any(line.cells) and all(_RULE.fullmatch(cell) for cell in line.cells if cell)


def _holds_name(line: TableLine) -> bool:
    return any(map(NAME.fullmatch, line.cells)) and mentions_api(line.cells)


def _read(line: TableLine, layout: Layout, headings: list[str]) -> Iterator[TableRow | Unreadable]:
    cells = line.cells
    if len(cells) < layout.width or any(cells[layout.width :]):
        yield _unreadable(line, f"it has {len(cells)} columns, but the table has {layout.width}")
        return
    # Paddle's table also maps libraries built on torch, such as transformers.
    torch_api = NAME.fullmatch(cells[layout.torch])
    if not torch_api or torch_api[1].startswith(("paddle", "mindspore")):
        yield _unreadable(line, "its torch column does not hold one torch name")
        return
    note = ", ".join(filter(None, (cells[at] for at in layout.notes))) if layout.notes else None
    labels = tuple(filter(bears_on_claim, [*headings, *(cells[at] for at in layout.labels)]))
    absent = () if layout.absent is None else tuple(re.findall(r"\w+", cells[layout.absent]))
    for at, target in layout.targets.items():
        if name := NAME.fullmatch(cells[at]):
            root = name[1].partition(".")[0]
            target = root if root in TARGETS else target
            yield TableRow(line.number, torch_api[1], target, name[1], note, absent, labels)
        elif _NO_COUNTERPART.fullmatch(cells[at]) or (
            not cells[at] and denies_counterpart(note, labels)
        ):
            yield TableRow(line.number, torch_api[1], target, "", note, labels=labels)
        else:
            yield _unreadable(line, "its target column does not hold one name")


def _unreadable(line: TableLine, reason: str) -> Unreadable:
    return Unreadable(line.number, reason, " | ".join(line.cells)[:200])
