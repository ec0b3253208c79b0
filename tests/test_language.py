import re
from typing import get_args

import pytest
from helpers import ROOT

from opdiff.answers.advice import LEADS, STANDINGS
from opdiff.answers.stored import stored_files
from opdiff.language.conditions import read_condition
from opdiff.language.glossary import entries
from opdiff.language.translator import in_chinese
from opdiff.record.model import ClaimVerdict, Kind
from opdiff.report.phrases import CLAIMS, FAULTS
from opdiff.search import wording

PHRASE = re.compile(r"""\b(?:t|notice)\(\s*(?:"([^"]*)"|'([^']*)')""")


def test_every_phrase_of_the_interface_is_translated():
    files = [f for f in (ROOT / "src/opdiff/report").rglob("*") if f.suffix in (".py", ".js")]
    used = {
        one or other for file in files for one, other in PHRASE.findall(file.read_text("utf-8"))
    }
    assert len(used) > 100
    used |= {*STANDINGS, *get_args(Kind), *get_args(ClaimVerdict)}
    used |= {text for table in (STANDINGS, LEADS, CLAIMS, FAULTS) for text in table.values()}
    assert not used - entries("interface").keys()


@pytest.mark.parametrize("name", ["interface", "labels", "sentences"])
def test_a_translation_keeps_its_slots(name):
    for english, chinese in entries(name).items():
        assert chinese
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", chinese))


def test_every_shipped_condition_reads_back_into_its_own_labels(tmp_path):
    conditions = {
        wording.when(finding.conditions): finding.conditions[0]
        for file in stored_files(tmp_path)
        for pair in file.read().pairs.values()
        for finding in pair.findings
        if any(finding.conditions)
    }
    groups = {"is floating-point", "is integer", "is complex"}
    for text, condition in conditions.items():
        terms = read_condition(text)
        assert terms, f"add its labels to language/zh/: {text}"
        labels = {label for labels in condition.values() for label in labels}
        assert {term.label for term in terms} <= labels | groups | {""}, text


def test_values_keep_their_sides_and_unknown_text_stays_english():
    assert re.fullmatch(r"\D*\[0, 1\]\D*1\.5\D*torch\D*2\.5", in_chinese("1.5, not 2.5 at [0, 1]"))
    assert in_chinese("input is wobbly") == "input is wobbly"
    assert in_chinese("returns, where torch raises E: a, not b").endswith("E: a, not b")
