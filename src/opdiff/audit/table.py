"""Finds the mapping rows among a file's lines. A row that does not fit is named, never guessed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from opdiff.audit.cells import Line, read_lines
from opdiff.errors import OpdiffError

_NAME = re.compile(r"([A-Za-z_]\w*(?:\.\w+)+)(?:\(\))?", re.ASCII)
_MENTION = re.compile(r"(torch\w*|paddle|mindspore)\.[A-Za-z_]", re.ASCII)
_TARGETS = {"mindspore": "mindspore|昇思", "paddle": "paddle|飞桨", "": "target|目标|counterpart"}
_NOTE = re.compile(r"(?i)descri|note|remark|comment|claim|status|备注|说明|描述|分类|差异")
_NO_COUNTERPART = re.compile(
    r"(?i)-+|/|none|n/a|not supported|no counterpart|无|暂无|不支持|无对应\w*"
)
_RULE = re.compile(r":?-+:?")


@dataclass(frozen=True)
class Row:
    line: int
    torch_api: str
    target: str
    target_api: str
    """Empty where the row says that there is none."""
    note: str | None
    """None if the table has no column for notes."""
    absent: tuple[str, ...] = ()


@dataclass(frozen=True)
class Unreadable:
    line: int
    reason: str
    text: str


@dataclass(frozen=True)
class _Layout:
    width: int
    torch: int
    targets: dict[int, str]
    notes: list[int]
    absent: int | None = None


def read_table(path: Path, target: str | None = None) -> list[Row | Unreadable]:
    """A row that does not say its target gets `target`, or the only one that others name."""
    lines, is_markdown = read_lines(path)
    found = list(_rows(lines, is_markdown))
    if not found:
        reason = "it is not split into a torch column and a target column"
        found = [_unreadable(line, reason) for line in lines if _mentions_api(line)]
    if not found:
        raise OpdiffError(f"{path} has no row that maps a torch API to MindSpore or Paddle")
    named = {row.target for row in found if isinstance(row, Row) and row.target}
    target = target or (named.pop() if len(named) == 1 else None)
    return [_aimed(row, target) for row in found]


def _aimed(row: Row | Unreadable, target: str | None) -> Row | Unreadable:
    if isinstance(row, Unreadable) or row.target:
        return row
    reason = "nothing says which framework it maps to; add --target"
    return replace(row, target=target) if target else Unreadable(row.line, reason, row.torch_api)


def _rows(lines: list[Line], is_markdown: bool) -> Iterator[Row | Unreadable]:
    layout: _Layout | None = None
    is_other_table = follows_row = False
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        is_row = len(line.cells) > 1
        if not any(line.cells) or _is_rule(line):
            is_row = any(line.cells)
        elif header := _header(line):
            layout, is_other_table = header, False
        elif is_row and following and _is_rule(following) and not _mentions_api(line):
            layout, is_other_table = None, True
        elif is_other_table or (is_markdown and not is_row and not follows_row):
            pass
        elif layout := layout or _implied(line):
            # A lone cell without a name is the title of a section.
            if _mentions_api(line) or sum(map(bool, line.cells)) > 1:
                yield from _read(line, layout)
        elif is_row and any(map(_NAME.fullmatch, line.cells)) and _mentions_api(line):
            yield _unreadable(line, "no header says what its columns are")
        follows_row = is_row


def _is_rule(line: Line) -> bool:
    return any(line.cells) and all(_RULE.fullmatch(cell) for cell in line.cells if cell)


def _mentions_api(line: Line) -> bool:
    return any(map(_MENTION.search, line.cells))


def _header(line: Line) -> _Layout | None:
    cells = [cell.lower() for cell in line.cells]
    notes = [at for at, cell in enumerate(cells) if _NOTE.search(cell)]
    others = {at: cell for at, cell in enumerate(cells) if at not in notes}
    torch = next((at for at, cell in others.items() if "torch" in cell), None)
    targets = {
        at: target
        for at, cell in others.items()
        for target, pattern in reversed(_TARGETS.items())
        if at != torch and re.search(pattern, cell)
    }
    if torch is None or not targets or _mentions_api(line):
        return None
    width = max(at for at, cell in enumerate(cells) if cell) + 1
    # Under a header that we do not know, a note must not pass for no note.
    notes = notes or list(range(max(torch, *targets) + 1, width))
    return _Layout(
        width, torch, targets, notes, cells.index("absent") if "absent" in cells else None
    )


def _implied(line: Line) -> _Layout | None:
    """Without a header: two names side by side, and any notes after them."""
    names = [at for at, cell in enumerate(line.cells) if _NAME.fullmatch(cell)]
    torch = [at for at in names if line.cells[at].startswith("torch")]
    if len(names) != 2 or len(torch) != 1:
        return None
    targets = {at: "" for at in names if at not in torch}
    return _Layout(len(line.cells), torch[0], targets, list(range(names[1] + 1, len(line.cells))))


def _read(line: Line, layout: _Layout) -> Iterator[Row | Unreadable]:
    cells = line.cells
    if len(cells) < layout.width or any(cells[layout.width :]):
        yield _unreadable(line, f"it has {len(cells)} columns, but the table has {layout.width}")
        return
    torch_api = _NAME.fullmatch(cells[layout.torch])
    if not torch_api or not torch_api[1].startswith("torch"):
        yield _unreadable(line, "its torch column does not hold one torch name")
        return
    note = ", ".join(filter(None, (cells[at] for at in layout.notes))) if layout.notes else None
    absent = () if layout.absent is None else tuple(cells[layout.absent].split())
    for at, target in layout.targets.items():
        if name := _NAME.fullmatch(cells[at]):
            root = name[1].partition(".")[0]
            yield Row(
                line.number,
                torch_api[1],
                root if root in _TARGETS else target,
                name[1],
                note,
                absent,
            )
        elif _NO_COUNTERPART.fullmatch(cells[at]) or (not cells[at] and note == "composed"):
            yield Row(line.number, torch_api[1], target, "", note)
        else:
            yield _unreadable(line, "its target column does not hold one name")


def _unreadable(line: Line, reason: str) -> Unreadable:
    return Unreadable(line.number, reason, " | ".join(line.cells)[:200])
