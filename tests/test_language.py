import ast
import re
from typing import get_args

import pytest
from helpers import ROOT

from opdiff.answers.advice import LEADS
from opdiff.answers.standing import STANDINGS
from opdiff.answers.stored import stored_files
from opdiff.catalogue.claims import TABLES
from opdiff.catalogue.tables import read_table
from opdiff.language.catalog import chinese
from opdiff.language.options import option_in_chinese
from opdiff.language.text import Condition, Text, text, verbatim
from opdiff.language.translator import Translator, english
from opdiff.record.finding import Kind
from opdiff.record.model import ClaimVerdict
from opdiff.report.phrases import CLAIMS, FAULTS
from opdiff.tools.compare import wording

zh = Translator("zh")
PHRASE = re.compile(r"""\b(?:t|notice)\(\s*(?:"([^"]*)"|'([^']*)')""")


def test_every_phrase_of_the_interface_is_translated():
    files = [f for f in (ROOT / "src/opdiff/report").rglob("*") if f.suffix in (".py", ".js")]
    used = {
        one or other for file in files for one, other in PHRASE.findall(file.read_text("utf-8"))
    }
    assert len(used) > 100
    used |= {*STANDINGS, *get_args(Kind), *get_args(ClaimVerdict)}
    used |= {text for table in (STANDINGS, LEADS, CLAIMS, FAULTS) for text in table.values()}
    used |= {*wording.SUBJECTS.values(), *wording.KINDS.values(), *wording.NOTES.values()}
    used |= {row["why"] for row in read_table("uncured.csv")}
    used |= {table.title for table in TABLES.values()}
    assert not used - chinese().keys()


def test_every_sentence_that_a_run_writes_is_translated():
    calls = [
        node
        for file in (ROOT / "src/opdiff").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("text", "Text")
    ]
    used = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    assert len(used) > 40
    assert used - chinese().keys() <= {"{words}"}


@pytest.mark.parametrize("context", ["", "option", "subject"])
def test_a_translation_keeps_its_slots(context):
    for template, translation in chinese(context).items():
        assert translation
        assert set(re.findall(r"\{\w+\}", template)) == set(re.findall(r"\{\w+\}", translation))


def test_every_shipped_finding_is_worded_from_its_data_in_both_languages(tmp_path):
    files = stored_files(tmp_path)
    findings = [f for file in files for pair in file.read().pairs.values() for f in pair.findings]
    assert [f.id for f in findings if english(f.worded) != f.when] == []
    assert [f.id for f in findings if english.exceptions(f.exceptions) != f.unless] == []
    labels = {label for f in findings for c in f.conditions for ls in c.values() for label in ls}
    assert {label for label in labels if not option_in_chinese(label)} == set(), "add to zh.po"


def test_a_condition_in_both_languages():
    requires = {"input.dtype": ["is int32", "is int64"], "input.shape": ["is 4-d"], "dim": ["is 0"]}
    condition = Condition([requires], phase="backward")
    assert (
        english(condition)
        == "in the backward pass, input is int32 or int64, and is 4-d, and dim is 0"
    )
    assert (
        zh(condition) == "反向传播中\uff0cinput 为 int32 或 int64\uff0c且是 4 维\uff0c且 dim 为 0"
    )


def test_values_keep_their_sides_and_unknown_text_stays_english():
    difference = text("{a}, not {b} at [{raw}]", a=1.5, b=2.5, raw="0, 1")
    assert re.fullmatch(r"\D*\[0, 1\]\D*1\.5\D*torch\D*2\.5", zh(difference))
    assert zh(Condition([{"input": ["is wobbly"]}])) == "input is wobbly"
    assert zh(verbatim("always {a}")) == "always {a}"
    assert english(Text("{a.__class__} {b}", {"a": "1"})) == "{a.__class__} {b}"
