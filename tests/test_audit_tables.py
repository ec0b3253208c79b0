"""The vendors' ways of stating a claim, and the forms in which a table is saved."""

import json
import re
import zipfile

import pytest
from helpers import a_finding, a_pair, a_run, opdiff
from openpyxl import Workbook

from opdiff.errors import OpdiffError
from opdiff.record.measurement import measurements_of
from opdiff.record.model import VendorClaim
from opdiff.tools.audit.table import TableRow, Unreadable, read_table
from opdiff.tools.audit.text import as_text
from opdiff.tools.audit.verdicts import audit

HEADER = "| 序号 | Pytorch API | Paddle API | 备注 |\n|---|---|---|---|\n"
LINK = "[差异对比](https://example.invalid/a.md)"
SIN = ["torch.sin", "paddle.sin"]
TITLES = ["PyTorch API", "Paddle API", "Note"]


def full_width(text):
    return text.replace(",", "\uff0c")


def paddle(note, target_api="paddle.sin", above=""):
    return f"{above}\n{HEADER}| 1 | `torch.sin` | {target_api} | {full_width(note)} |\n"


def mindspore(note, above=""):
    header = "| PyTorch APIs | MindSpore APIs | 说明 |\n|-|-|-|\n"
    return f"{above}\n{header}| torch.sin | mindspore.mint.sin | {note} |\n"


def saved(tmp_path, content):
    path = tmp_path / "table"
    if isinstance(content, Workbook):
        content.save(path)
    else:
        path.write_text(content, "utf-8")
    return path


def audited(path, **pair):
    (column,) = measurements_of(a_run(a_pair(**pair)))
    return audit(read_table(path), {"paddle": column, "mindspore": column})


def claims(tmp_path, content):
    result = audited(saved(tmp_path, content))
    assert result.unreadable == []
    return [row.claim for row in result.rows]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def rewritten(path, pattern, replacement):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = "xl/worksheets/sheet1.xml"
    parts[name], count = re.subn(pattern, replacement, parts[name])
    assert count == 1
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return path


def test_a_link_to_the_comparison_does_not_invert_the_verdict(tmp_path):
    text = HEADER + full_width(
        f"| 1 | `torch.fmod` | `paddle.mod` | 功能一致,参数完全一致,{LINK} |"
    )
    done = opdiff("audit", str(saved(tmp_path, text)), "--json", cwd=tmp_path)
    (row,) = json.loads(done.stdout)["rows"]
    assert (done.returncode, row["claim"], row["verdict"]) == (1, "same", "contradicted")


@pytest.mark.parametrize(
    ("table", "claim"),
    [
        (paddle(f"功能一致,无参数,{LINK}"), "same"),
        (paddle("参数完全一致,[详细对比](a.md)"), "same"),
        (paddle("Consistent, [diff](a.md)"), "same"),
        (paddle(f"功能一致,仅参数名不一致,{LINK}"), "renamed"),
        (paddle(f"功能一致,仅 paddle 参数更多,{LINK}"), "renamed"),
        (paddle(f"功能一致,torch 参数更多,{LINK}"), "subset"),
        (paddle(f"功能一致,参数不一致,{LINK}"), "differs"),
        (paddle("功能一致,[参数不一致](a.md)"), "differs"),
        (paddle(LINK), "differs"),
        (paddle("功能缺失", ""), "composed"),
        (paddle(f"组合替代实现,{LINK}", ""), "composed"),
        (paddle("无对应 API,可以直接删除", ""), "composed"),
        (paddle("功能一致", r"`paddle.Tensor.sin\_`"), "same"),
        (paddle("-", above="## 1. API 完全一致"), "same"),
        (paddle("", above="API 完全一致\n---\n### torch.nn"), "same"),
        (paddle("-", above="## API 完全一致\n**简介**\n```python\n# 写法不同\n```"), "same"),
        (paddle(LINK, above="## API 完全一致\n## 3. 仅参数名不一致"), "renamed"),
        (paddle(LINK, above="## 6. torch 参数更多"), "subset"),
        (paddle(LINK, above="## 8. 输入参数类型不一致"), "differs"),
        (paddle(LINK, "-", above="## 10. 组合替代实现"), "composed"),
        (paddle("功能一致", above="# PyTorch 与 Paddle 的差异\n## torch.diff"), "same"),
        (mindspore("[diff](a.md)"), "differs"),
        (mindspore(LINK), "differs"),
        (mindspore("[一致](a.md)"), "same"),
        (mindspore(full_width("功能一致,MindSpore不含参数inplace")), "subset"),
        (mindspore("不含参数inplace"), "subset"),
        (mindspore("MindSpore多参数group_desc=None"), "renamed"),
        (mindspore("接口重载的参数不同"), "differs"),
        ("PyTorch,Paddle,Description,Remarks\ntorch.sin,paddle.sin,Consistent,checked", "same"),
        ("PyTorch,Paddle,Note,Owner,Paddle version\ntorch.sin,paddle.sin,same,Li,3.3", "same"),
        ("PyTorch,Paddle,映射分类,备注\ntorch.sin,paddle.sin,仅参数名不一致,详细对比", "renamed"),
        ("PyTorch,Paddle,备注\n仅参数名不一致,,\ntorch.sin,paddle.sin,差异对比", "renamed"),
        ("## Different results\n|torch|paddle|\n|-|-|\n|torch.sin|paddle.sin|", "differs"),
    ],
)
def test_a_claim_is_read_wherever_it_is_stated(tmp_path, table, claim):
    assert claims(tmp_path, table) == [claim]


@pytest.mark.parametrize(
    "table",
    [
        paddle(f"功能一致,仅限 float32,{LINK}"),
        paddle("功能一致,不支持 float16 参数"),
        paddle("功能一致,[仅 CPU](a.md)"),
        paddle("~~功能一致~~"),
        paddle("Consistent?"),
        paddle("Consistent*"),
        paddle("功能一致", "-"),
        paddle("仅限 float32", above="## API 完全一致"),
        paddle("默认值不同", above="## API 完全一致"),
        paddle("功能一致", above="## 功能缺失"),
        paddle("功能一致", above="## 参数默认值不一致"),
        paddle("功能一致", above="## Only for float32"),
        paddle("-", above="## API 完全一致\n## 其他"),
        paddle("-", above="## API 完全一致\n\n##其他"),
        paddle("-", above="## API 不完全一致"),
        mindspore("[diff](a.md)", above="## Consistent"),
        mindspore("Difference comparison is under development."),
        mindspore("Consistent, MindSpore has no parameter inplace and crashes"),
        "PyTorch,Paddle,Description,Remarks\ntorch.sin,paddle.sin,Consistent,not checked",
        "PyTorch,Paddle,Description,Caveat\ntorch.sin,paddle.sin,Consistent,positive input",
        "PyTorch,Paddle,Description,Category\ntorch.sin,paddle.sin,Consistent,approximate",
        "PyTorch,Paddle,Description,Broken\ntorch.sin,paddle.sin,Consistent,✓",
    ],
)
def test_a_qualified_or_conflicting_promise_is_not_understood(tmp_path, table):
    assert claims(tmp_path, table) == [""]


def test_parameters_that_a_row_does_not_name_cannot_contradict_it(tmp_path):
    def verdict(finding, **pair):
        path = saved(tmp_path, paddle("功能一致,torch 参数更多"))
        return audited(path, status="diverges", findings=[finding], **pair).rows[0].verdict

    assert verdict(a_finding()) == "contradicted"
    assert verdict(a_finding(kind="raises", severity="loud")) == "uncovered"
    assert verdict(a_finding(), claims=[VendorClaim("its page", "differs", [])]) == "uncovered"


def test_markdown_is_read_as_it_is_shown(tmp_path):
    row = "| 1 | **torch.Tensor.__and__** | [`paddle.sin`](<a b> 'a)') | a \\| b &amp; <i>c</i> |"
    (read,) = read_table(saved(tmp_path, HEADER + row))
    assert read == TableRow(3, "torch.Tensor.__and__", "paddle", "paddle.sin", "a | b & c")


@pytest.mark.parametrize(
    ("above", "below", "kind"),
    [
        ("", "", TableRow),
        ("| No | From | To | Remark |\n|-|-|-|-|\n", "", TableRow),
        (f"{HEADER}\n    ", "", TableRow),
        (HEADER, "\n---", TableRow),
        (HEADER, " more |", Unreadable),
        (HEADER.replace("备注 |", "备注 | 说明 |"), "", Unreadable),
        (f"{HEADER}\n```\n", "\n```", Unreadable),
        (f"{HEADER}<!-- ", " -->", Unreadable),
    ],
    ids=["bare", "odd header", "indented", "rule", "extra", "lost", "fenced", "commented out"],
)
def test_no_markdown_row_is_dropped(tmp_path, above, below, kind):
    rows = read_table(saved(tmp_path, f"{above}| 1 | torch.sin | paddle.sin | same |{below}"))
    assert [(type(row), row.line) for row in rows] == [(kind, above.count("\n") + 1)]


def test_a_library_built_on_torch_is_read_but_swapped_columns_are_not(tmp_path):
    text = "PyTorch,Paddle\ntimm.Mlp,paddle.nn.Linear\npaddle.sin,torch.sin\ntorch.sin,paddle.sin"
    assert [type(row) for row in read_table(saved(tmp_path, text))] == [
        TableRow,
        Unreadable,
        TableRow,
    ]


def test_a_workbook_is_read_as_people_save_it(tmp_path):
    link = '=HYPERLINK("https://example.invalid","torch.cos")'
    first = [["Mapping"], [], TITLES, [*SIN, "仅参数名不一致"], [link, "paddle.cos"], [], SIN]
    book = workbook(Math=first, Empty=[], Differences=[TITLES, SIN, ["torch.tan", 7]])
    book["Math"].merge_cells("A1:C1")
    book["Math"].merge_cells("C4:C5")
    book["Math"]["A4"].hyperlink = "https://example.invalid"
    result = audited(saved(tmp_path, book))
    assert [(row.sheet, row.line, row.torch_api, row.claim) for row in result.rows] == [
        ("Math", 4, "torch.sin", "renamed"),
        ("Math", 5, "torch.cos", "renamed"),
        ("Math", 7, "torch.sin", ""),
        ("Differences", 2, "torch.sin", "differs"),
    ]
    assert "\nDifferences, line 3 unreadable" in as_text(result)


def test_what_a_workbook_declares_costs_nothing(tmp_path):
    path = saved(tmp_path, workbook(Sheet=[TITLES, [*SIN, "same"]]))
    rewritten(path, rb'<dimension ref="[^"]*"', b'<dimension ref="A1:XFD1048576"')
    merge = b'</sheetData><mergeCells><mergeCell ref="D3:XFD1048576"/></mergeCells>'
    rewritten(path, b"</sheetData>", merge)
    assert read_table(path) == [TableRow(2, "torch.sin", "paddle", "paddle.sin", "same")]


@pytest.mark.parametrize(
    ("piece", "times", "cause"),
    [
        (b" ", 51 << 20, "unpacks to more than 50 MB"),
        (b"<row/>", 2_000_001, "2,000,000 XML elements"),
        (b'<row><c r="XFD9"/></row>', 400, "5 MB of cells"),
        (b"<row>", 1, "not a whole .xlsx workbook"),
    ],
)
def test_a_bomb_or_a_damaged_workbook_is_refused(tmp_path, piece, times, cause):
    path = saved(tmp_path, workbook(Sheet=[TITLES]))
    with pytest.raises(OpdiffError, match=cause):
        read_table(rewritten(path, b"</sheetData>", piece * times + b"</sheetData>"))
