"""Which column of a table holds what."""

import re
from dataclasses import dataclass

NAME = re.compile(r"([A-Za-z_]\w*(?:\.\w+)+)(?:\(\))?", re.ASCII)
TARGETS = {"mindspore": "mindspore|昇思", "paddle": "paddle|飞桨", "": "target|目标|counterpart"}
_MENTION = re.compile(r"(torch\w{0,20}|paddle|mindspore)\.[A-Za-z_]", re.ASCII)
_NOTE = re.compile(r"descri|note|remark|comment|claim|status|备注|说明|描述|差异|映射.{0,4}分类")
_REFERENCE = re.compile(r"(?:version|link|url|docs?|版本|链接|文档)$")
_BOOKKEEPING = re.compile(
    r"^(?:#|no\.?|id|index|number|row|renames|unnamed: \d+)$|序号|编号|人$|者$|日期|时间|优先级"
    r"|\b(?:owner|author|assignee|reviewer|tester|by|date|updated|priority|ticket)$"
    r"|^(?:checked|reviewed|tested|verified)\??$|^(?:是否)?已?(?:核对|验证|审核)$"
)
_GROUP = re.compile(r"\b(?:area|category|group|module|section|type)$|分类|类别|模块|^类型$")


@dataclass(frozen=True)
class Layout:
    width: int
    torch: int
    targets: dict[int, str]
    notes: list[int]
    """Any column that is not known to be something else, since it may qualify a promise."""
    labels: list[int]
    """Numbers, owners, dates and the like."""
    absent: int | None = None


def mentions_api(cells: list[str]) -> bool:
    return any(map(_MENTION.search, cells))


def from_header(header: list[str]) -> Layout | None:
    if mentions_api(header) or any(map(NAME.fullmatch, header)):
        return None
    cells = dict(enumerate(cell.lower() for cell in header))
    titled_notes = {at for at, cell in cells.items() if _NOTE.search(cell)}
    others = {at: cell for at, cell in cells.items() if at not in titled_notes}
    # "Paddle version" holds the names only if no other column does.
    names = _name_columns({at: cell for at, cell in others.items() if not _REFERENCE.search(cell)})
    if not (names := names or _name_columns(others)):
        return None
    torch, targets = names
    width = max(at for at, cell in cells.items() if cell) + 1
    absent = next((at for at, cell in cells.items() if cell == "absent"), None)
    rest = {at for at in range(width) if at not in targets} - {torch, absent}
    first = min(torch, *targets)
    labels = {
        at
        for at in rest - titled_notes
        if _REFERENCE.search(cells[at])
        or _BOOKKEEPING.search(cells[at])
        or (at < first and not cells[at])
        # With no other note, a category after the names is the row's class.
        or (_GROUP.search(cells[at]) and (titled_notes or at < first))
    }
    return Layout(width, torch, targets, sorted(rest - labels), sorted(labels), absent)


def _name_columns(header: dict[int, str]) -> tuple[int, dict[int, str]] | None:
    torch = next((at for at, cell in header.items() if "torch" in cell), None)
    targets = {
        at: target
        for at, cell in header.items()
        for target, pattern in reversed(TARGETS.items())
        if at != torch and re.search(pattern, cell)
    }
    return (torch, targets) if torch is not None and targets else None


def from_row(cells: list[str]) -> Layout | None:
    """Without a header: two names, and any notes after the first."""
    names = [at for at, cell in enumerate(cells) if NAME.fullmatch(cell)]
    torch = [at for at in names if cells[at].startswith("torch")]
    if len(names) != 2 or len(torch) != 1:
        return None
    targets = {at: "" for at in names if at not in torch}
    notes = [at for at in range(names[0], len(cells)) if at not in names]
    return Layout(len(cells), torch[0], targets, notes, list(range(names[0])))
