from html.parser import HTMLParser

import pytest
from helpers import a_finding, a_pair, a_run

from opdiff.errors import OpdiffError
from opdiff.files import write_atomically
from opdiff.report.page import render_page
from opdiff.results.model import Fix, VendorClaim
from opdiff.results.schema import SCHEMA_FILE, schema_text
from opdiff.results.store import read_results, write_results


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.links = "", [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_the_page_shows_claim_result_outputs_fix_and_reproducer_without_a_network():
    finding = a_finding(expected="torch's 2", actual="paddle's 1", fix=Fix("mend(x)", True, 9, []))
    pair = a_pair(findings=[finding], claims=[VendorClaim("X2Paddle", "same", [])])
    page = Page(render_page(a_run(pair)))
    for text in ("paddle 9.0.0", "torch 2.14.1", "a drop-in replacement", "X2Paddle", "diverges"):
        assert text in page.text
    for text in (
        finding.call,
        "torch's 2",
        "paddle's 1",
        "Verified fix",
        "mend(x)",
        finding.reproducer,
    ):
        assert text in page.text
    assert all(link.startswith(("#", "data:")) for link in page.links)


def test_markup_from_a_framework_stays_text():
    markup = '"></pre><script>alert(1)</script><img src=x>'
    finding = a_finding(summary=markup, actual=markup, reproducer=markup, when=markup)
    page = Page(render_page(a_run(a_pair(markup, findings=[finding], reason=markup))))
    assert page.tags.count("script") == 1
    assert "img" not in page.tags
    assert markup in page.text


def test_the_page_says_when_nothing_can_fail():
    assert "no baseline" in render_page(a_run(a_pair(), exact=False))
    assert "no baseline" not in render_page(a_run(a_pair()))


def test_results_read_back_whole(tmp_path):
    write_results(a_run(a_pair()), tmp_path)
    assert read_results(tmp_path) == a_run(a_pair())


def test_the_schema_follows_the_model():
    assert SCHEMA_FILE.read_bytes() == schema_text(), "run python -m opdiff.results.schema"


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "file", b"old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OpdiffError, match="No space left"):
        write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
