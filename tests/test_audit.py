import json
import random

import pytest
from helpers import a_finding, a_pair, a_run, opdiff

from opdiff.answers.existence import exists
from opdiff.errors import OpdiffError
from opdiff.record.measurement import measurements_of
from opdiff.tools.audit.cells import MOST_BYTES
from opdiff.tools.audit.notes import claim_of
from opdiff.tools.audit.table import TableRow, Unreadable, read_table
from opdiff.tools.audit.verdicts import audit

HEADER = ["序号", "PyTorch API", "PaddlePaddle API", "备注"]
ROWS = [
    ["1", "torch.add", "padle.add", "功能一致"],
    ["2", "torch.fmod", "paddle.mod", "功能一致。参数名不一致"],
    ["3", "torch.sin", "paddle.sin", "功能一致"],
    ["4", "torch.index_select", "paddle.index_select", "待定"],
    ["5", "torch.chain_matmul", "无对应实现", "组合实现"],
    ["6", "torch.cosine", "paddle.cos", "功能一致"],
    ["7", "torch.sin", "paddle.cos", "功能一致"],
]


def markdown(rows):
    def cell(text):
        return f"[{text}](https://example.org/a_(b))".replace("_s", r"\_s") if "." in text else text

    lines = [HEADER, [":--"] * 4, *([cell(text) for text in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def separated(separator):
    return "".join(separator.join(row) + "\n" for row in [HEADER, *ROWS])


def read(tmp_path, content):
    (tmp_path / "table").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(tmp_path / "table")


def said(rows):
    return [(row.torch_api, row.target, row.target_api, row.note) for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        markdown(ROWS),
        "# torch 与 Paddle\n\ntorch.add is a | b.\n\n"
        "| Parameter | Use |\n|-|-|\n| out | torch.add |\n\n" + markdown(ROWS),
        separated("\t"),
        separated(";").encode("utf-8-sig"),
        separated("\uff0c").encode("gbk"),
        separated("\t").encode("utf-16"),
        "PyTorch 与 Paddle 映射表,,,\r\n,,,\r\n" + separated(",").replace("\n", ",\r\n"),
        separated(",").partition("\n")[2],
        separated(",").replace("备注", "结论"),
    ],
    ids=["markdown", "prose", "tsv", "bom", "gbk", "utf-16", "title", "no header", "other header"],
)
def test_a_variant_reads_like_the_clean_file(tmp_path, content):
    clean = read(tmp_path, separated(","))
    assert [row.line for row in clean] == list(range(2, 2 + len(ROWS)))
    assert said(read(tmp_path, content)) == said(clean)


def test_a_row_that_lost_a_column_is_named_and_never_guessed(tmp_path):
    rows = read(tmp_path, markdown([ROWS[0], ["2", "paddle.mod", "功能一致"], ROWS[2]]))
    assert [(type(row), row.line) for row in rows] == [
        (TableRow, 3),
        (Unreadable, 4),
        (TableRow, 5),
    ]
    rows = read(tmp_path, "序号PyTorch APIPaddlePaddle API备注\n1paddle.numel功能一致\n")
    assert [(type(row), row.line) for row in rows] == [(Unreadable, 2)]
    rows = read(tmp_path, separated(",").replace("padle", '"padle'))
    assert [type(row) for row in rows] == [Unreadable] + [TableRow] * (len(ROWS) - 1)


def test_damage_to_one_row_changes_no_other(tmp_path):
    generator = random.Random(0)
    clean = read(tmp_path, markdown(ROWS))
    for _ in range(300):
        lines = markdown(ROWS).split("\n")
        at = generator.randrange(2, len(lines) - 1)
        start = generator.randrange(len(lines[at]))
        noise = "".join(generator.choices('|\\[]()"`, \t.', k=generator.randrange(4)))
        lines[at] = lines[at][:start] + noise + lines[at][start + generator.randrange(9) :]
        rows = read(tmp_path, "\n".join(lines))
        assert [row.line for row in rows] == [row.line for row in clean]
        assert [r for r in rows if r.line != at + 1] == [r for r in clean if r.line != at + 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x" * (MOST_BYTES + 1), "larger than the 5 MB"),
        (b"PK\x03\x04", "not a whole .xlsx workbook"),
        (b"\x00\x81", "not text"),
        (b"", "has no row"),
    ],
    ids=["large", "xlsx", "binary", "empty"],
)
def test_what_is_no_table_is_refused(tmp_path, content, cause):
    with pytest.raises(OpdiffError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("note", "claim"),
    [
        ("Consistent", ("same", ())),
        ("Consistent functions, inconsistent parameter names.", ("renamed", ())),
        ("Consistent functions, MindSpore has no parameter inplace.", ("subset", ("inplace",))),
        ("功能一致,Paddle未定义`out`参数以及`dtype`参数", ("subset", ("out", "dtype"))),
        ("功能一致,参数不一致", ("differs", ())),
        ("Consistent, but the default of dim is different", ("differs", ())),
        ("not consistent", None),
        ("不完全一致", None),
        ("Consistent for positive input", None),
        ("", None),
    ],
)
def test_only_a_note_that_is_understood_whole_promises_agreement(note, claim):
    assert claim_of(note) == claim


def test_only_a_listed_namespace_can_lack_a_name():
    names = (
        "paddle.Tensor.abs",
        "paddle.nn.Nothing",
        "padle.add",
        "paddlenlp.x",
        "paddle.nn.Layer.x",
    )
    assert [exists(name, "paddle", "3.3.1") for name in names] == [True, False, False, None, None]
    assert exists("paddle.nn.Nothing", "paddle", "9.9") is None


def test_a_baseline_alone_never_contradicts_by_what_might_be_allowed():
    def verdict(**changes):
        (column,) = measurements_of(a_run(a_pair(findings=[a_finding(**changes)])))
        column.pairs["torch.sin", "paddle.sin"].bare = True
        row = TableRow(1, "torch.sin", "paddle", "paddle.sin", "same")
        return audit([row], {"paddle": column}).rows[0].verdict

    assert verdict() == "contradicted"
    assert verdict(kind="crash", severity="loud") == "uncovered"
    assert verdict(slight=True, severity="edge") == "uncovered"


def test_audit_judges_each_row(tmp_path):
    (tmp_path / "table.md").write_text(markdown(ROWS), "utf-8")
    done = opdiff("audit", "table.md", "--json", cwd=tmp_path)
    assert done.returncode == 1
    assert [(row["verdict"], row["nonexistent"]) for row in json.loads(done.stdout)["rows"]] == [
        ("contradicted", ["padle.add"]),
        ("contradicted", []),
        ("supported", []),
        ("uncovered", []),
        ("supported", []),
        ("uncovered", ["torch.cosine"]),
        ("uncovered", []),
    ]
    (tmp_path / "table.md").write_text(markdown(ROWS[2:3]), "utf-8")
    done = opdiff("audit", "table.md", cwd=tmp_path)
    assert (done.returncode, "1 rows: 1 supported" in done.stdout) == (0, True)


def test_our_library_is_no_counterpart_of_the_vendors(tmp_path):
    ours = a_pair("fmod", target_api="opdiff_fixes.paddle.fmod", status="agrees", findings=[])
    rows = read(tmp_path, markdown([["1", "torch.fmod", "无对应实现", "功能缺失"]]))
    (row,) = audit(rows, {"paddle": measurements_of(a_run(ours))[0]}).rows
    assert row.verdict != "contradicted"
