"""The report in a real browser, opened from disk."""

import re

from helpers import a_finding, a_pair, a_run, against, clean, opdiff
from playwright.sync_api import expect

from opdiff.language.text import Condition
from opdiff.record.finding import Fix, Flaw
from opdiff.record.matching import input_id
from opdiff.record.measurement import measurements_of
from opdiff.record.model import Example, Gone, Trace, TracedLine, TracedOutcome, VendorClaim
from opdiff.record.store import write_results
from opdiff.report.page.build import write_page

CRASH = a_finding(id="0d", kind="crash", severity="loud")
CRASH_IS_VALUE = {input_id(CRASH): "value"}
CROSS_ENTROPY = "torch.nn.functional.cross_entropy"


def page_of(folder, *pairs, **run):
    write_page(measurements_of(a_run(*pairs, **run)), folder)
    return folder


def test_a_visitor_learns_whether_an_api_is_safe_and_copies_the_fix(shipped, visit):
    with visit(shipped) as page:
        for version in ("MindSpore 2.7.0", "MindSpore 2.10.0", "Paddle 2.6.2", "Paddle 3.3.1"):
            expect(page.locator(".versions")).to_contain_text(version)
        page.keyboard.type("cross_entropy")
        first = page.locator(".apis tbody tr").first
        expect(first.locator("th")).to_have_text(CROSS_ENTROPY)
        cell = first.locator('[data-label="Paddle 3.3.1"]')
        cell.locator("a", has_text="nn.functional.cross_entropy").first.click()
        expect(page.locator(".verdict")).to_contain_text("Paddle 3.3.1: Not safe")
        page.get_by_role("button", name="Copy the fix").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == "from opdiff_fixes.paddle.nn.functional import cross_entropy"
        assert copied == page.locator(".code pre").first.text_content()


def test_the_keyboard_alone_finds_what_replaces_an_api(shipped, visit):
    with visit(shipped, "/changes") as page:
        page.keyboard.type("/torch.gather\n")
        panel = page.locator(".panel", has=page.get_by_role("heading", name="MindSpore 2.10.0"))
        expect(panel.locator(".code pre")).to_contain_text("opdiff_fixes.mindspore")
        panel.get_by_role("link", name="MindSpore 2.7.0").press("Enter")
        expect(page.get_by_role("heading", name="MindSpore 2.7.0")).to_be_visible()


def test_filters_narrow_the_table_and_live_in_the_address(shipped, visit):
    with visit(shipped, "/apis?q=F.gelu") as page:
        expect(page.locator(".apis tbody th").first).to_have_text("torch.nn.functional.gelu")
        page.get_by_label("Search an API").fill("")
        counts = [page.locator("#count").text_content()]
        for label, value in [("Target", "paddle"), ("Family", "pointwise"), ("Kind", "crash")]:
            page.get_by_label(label, exact=True).select_option(value)
            expect(page.locator("#count")).not_to_have_text(counts[-1])
            counts.append(page.locator("#count").text_content())
        assert "MindSpore" not in page.locator(".apis thead").text_content()
        page.reload()
        expect(page.get_by_label("Kind")).to_have_value("crash")
        expect(page.locator("#count")).to_have_text(counts[-1])


def test_each_filter_keeps_only_its_rows(tmp_path, visit):
    known = {"new": False, "severity": "edge"}
    claim = VendorClaim("X2Paddle", "same", [], "contradicted")
    page_of(
        tmp_path,
        against(clean(), a_pair("sin", surface="paddle", family="pointwise.unary")),
        a_pair("cos", findings=[a_finding(id="0b", kind="dtype", conditions=[], **known)]),
        a_pair("tan", findings=[a_finding(id="0c", **known)], claims=[claim]),
        a_pair("exp", status="agrees", findings=[], dtypes={"float16": False}),
        a_pair("log", status="agrees", findings=[], gone=[Gone("0d", "value", "always", True)]),
        a_pair("abs", status="untested", findings=[]),
    )
    for query, names in {
        "surface=paddle": "sin",
        "family=pointwise": "sin",
        "severity=edge": "cos tan",
        "severity=untested": "abs",
        "kind=dtype": "cos",
        "kind=dtype&severity=silent": "",
        "verdict=contradicted": "tan",
        "dtype=float16": "cos exp",
        "change=new": "sin",
        "change=fixed": "log",
    }.items():
        with visit(tmp_path, f"/apis?{query}") as page:
            shown = page.locator(".apis tbody th").all_text_contents()
            assert sorted(shown) == [f"torch.{name}" for name in names.split()], query


def test_the_changes_of_a_run_say_what_fails_it_and_call_no_changed_fault_fixed(tmp_path, visit):
    stray = a_pair("abs", findings=[a_finding(allowance="stray memory")], replayed=CRASH_IS_VALUE)
    page_of(tmp_path, against(a_pair("abs", findings=[CRASH]), stray), against(clean(), a_pair()))
    with visit(tmp_path, "/changes") as page:
        notes = page.locator("main small")
        expect(notes).to_have_text([re.compile("; it fails the run")])
        page.get_by_role("link", name="new: 2").click()
        expect(notes).to_have_text(
            [re.compile("; it fails the run"), re.compile("reads stray memory")]
        )
        expect(page.get_by_role("link", name="fixed: 0")).to_be_visible()
        page.get_by_role("link", name="changed: 1").click()
        expect(notes).to_have_text(["(its input now gives value)"])


def test_a_pair_that_ceased_to_run_leads_the_changed(tmp_path, visit):
    changed = against(a_pair("abs", findings=[CRASH]), clean("abs", replayed=CRASH_IS_VALUE))
    page_of(tmp_path, changed, against(clean(), clean(status="missing")))
    with visit(tmp_path, "/changes") as page:
        notes = page.locator("main small")
        expect(notes.first).to_have_text("(was agrees, now missing; it fails the run)")
        page.get_by_role("link", name="中文").click()
        expect(notes.first).to_contain_text("它使本次运行失败")


def test_an_input_that_fails_the_run_has_its_reproducer(tmp_path, visit):
    now = clean(outcomes={"refused": "key"}, evidence={"key": a_finding(reproducer="lost()")})
    page_of(tmp_path, against(clean(outcomes={"agrees": "key"}), now))
    with visit(tmp_path, "/changes") as page:
        for words in ("gave agreement before and gives no kernel now", "paddle.sin(1)", "lost()"):
            expect(page.locator("main")).to_contain_text(words)


def test_only_a_pair_that_has_varied_warns_of_its_reproducers(tmp_path, visit):
    page_of(tmp_path, a_pair("abs", unsteady=True), a_pair("sin"))
    for name, count in (("abs", 1), ("sin", 0)):
        with visit(tmp_path, f"/pair/torch.{name}/paddle.{name}") as page:
            expect(page.locator(".finding")).to_be_visible()
            expect(page.get_by_text("a reproducer may end otherwise")).to_have_count(count)


def test_a_deep_link_opens_its_finding_in_either_language(shipped, visit):
    with visit(shipped, "/pair/torch.fmod/paddle.mod?v=paddle-3.3.1") as page:
        page.get_by_role("link", name="value: input or other has mixed signs").first.click()
        expect(page.locator(".finding:focus")).to_be_in_viewport()
        address = page.url.partition("#")[2]
    with visit(shipped, address) as page:
        card = page.locator(".finding:focus")
        # On each side: the element in the output, and in the line that names it.
        expect(card.locator("mark")).to_have_count(4)
        page.get_by_role("link", name="中文").click()
        expect(card).to_contain_text("input 或 other 有正有负或为负")
        expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
        page.get_by_role("link", name="版本变化").click()
        expect(page.locator("h1")).to_have_text("有哪些变化")
    with visit(shipped, locale="zh-CN") as page:
        expect(page.locator("h1")).to_contain_text("迁移")


def test_the_lists_lead_to_their_findings(shipped, visit):
    with visit(shipped) as page:
        page.get_by_role("link", name="Changes").click()
        page.get_by_role("link", name="Paddle 2.6.2 → Paddle 3.3.1").click()
        expect(page.locator(".tabs [aria-current]").first).to_contain_text("2.6.2")
        page.get_by_role("link", name="fixed:").click()
        page.get_by_label("Only these APIs").press_sequentially("torch.round")
        expect(page.locator(".items a").first).to_have_text("torch.round → paddle.round")
        page.locator(".items a").first.click()
        expect(page.locator(".finding:focus")).to_contain_text("fixed in")
        page.get_by_role("link", name="Shared causes").click()
        page.locator(".items summary").first.click()
        page.locator(".items a").first.click()
        expect(page.locator(".finding:focus")).to_contain_text("findings with this cause")
        page.get_by_role("link", name="Contradicted claims").click()
        page.get_by_label("Only these APIs").fill("padle")
        expect(page.locator(".items")).to_contain_text("padle.add does not exist")


def test_no_view_is_wider_than_a_phone(shipped, visit):
    pair = f"pair/{CROSS_ENTROPY}/paddle.nn.functional.cross_entropy"
    with visit(shipped, width=360) as page:
        for view in ("apis", f"api/{CROSS_ENTROPY}", pair, "changes", "causes", "claims", ""):
            page.evaluate(
                "view => { document.querySelector('h1').remove(); location.hash = '/' + view }",
                view,
            )
            expect(page.locator("main h1")).to_be_attached()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, view


def test_a_pair_shows_its_evidence(tmp_path, visit):
    finding = a_finding(
        expected="tensor float32 (4,)\n[1.0, 2.0, 3.0000002, 4.0]",
        actual="tensor float32 (4,)\n[1.0, 2.5, 3.0, 5.0]",
        fix=Fix("paddle.mend(x)", True, 9, []),
    )
    pair = a_pair(
        findings=[finding],
        claims=[VendorClaim("X2Paddle", "same", [])],
        compared=212,
        renames={"input": "x"},
        dtypes={"float32": True, "int8": False},
        target_signatures=["(x, name=None)"],
    )
    for anchor in ("0a", "torch.sin--paddle.sin"):
        with visit(page_of(tmp_path, pair), anchor) as page:
            text = page.locator("main").text_content()
            for part in ("X2Paddle: a drop-in replacement", "212 samples", "input → x", "mend(x)"):
                assert part in text
            for part in ("paddle.sin(x, name=None)", "int8⊘ no kernel", finding.reproducer):
                assert part in text
            assert page.locator("mark").all_text_contents() == ["2.0", "4.0", "2.5", "5.0"]
            expect(page.locator("rect.wrong")).to_have_count(2)


def test_markup_from_a_framework_stays_text(tmp_path, visit):
    markup = '"></pre></script><script>alert(1)</script><img src=x onerror=alert(2)><!--$index'
    texts = dict.fromkeys(("summary", "actual", "reproducer", "when", "call", "unless"), markup)
    finding = a_finding(
        **texts,
        kind="raises",
        fix=Fix(
            markup,
            True,
            1,
            [Flaw("value", "edge", Condition(circumstance="verbatim", detail=markup))],
        ),
    )
    shared = {
        "findings": [finding],
        "reason": markup,
        "claims": [VendorClaim(markup, "same", [markup], "contradicted", markup, ["0a"])],
        "examples": [Example(markup, [markup])],
    }
    page_of(tmp_path, against(clean(), a_pair(markup, **shared)), a_pair(**shared), version=markup)
    with visit(tmp_path) as page:
        for link in ("Changes", "Shared causes", "Contradicted claims", "APIs"):
            page.get_by_role("link", name=link, exact=True).click()
            expect(page.locator("header [aria-current]")).to_have_text(link)
            expect(page.locator("main")).to_contain_text(markup)
        page.locator(".apis th a", has_text="alert").click()
        expect(page.locator("h1")).to_have_text(f"torch.{markup}")
        page.locator(".counterpart a").first.click()
        expect(page.locator(".outputs")).to_contain_text(markup)
        expect(page.locator("img, main script")).to_have_count(0)


def test_the_page_says_what_is_not_known(tmp_path, visit):
    with visit(page_of(tmp_path, a_pair(), exact=False, complete=False)) as page:
        expect(page.locator("main")).to_contain_text("the nearest baseline, paddle-9.0.0")
        expect(page.locator("main")).to_contain_text("is incomplete")
    with visit(page_of(tmp_path, a_pair())) as page:
        expect(page.locator(".notice")).to_have_count(0)
    for address in ("/api/torch.nothing", "/apis?q=nothing", "/pair/constructor", "%"):
        with visit(tmp_path, address) as page:
            expect(page.locator("main")).to_contain_text("does not mean that it is safe")


def test_two_runs_of_one_version_are_compared(tmp_path, visit):
    write_results(a_run(a_pair(status="agrees", findings=[])), tmp_path / "monday")
    write_results(a_run(a_pair()), tmp_path / "tuesday")
    assert opdiff("report", "monday", "tuesday", "--out=.", cwd=tmp_path).returncode == 0
    with visit(tmp_path, "/changes") as page:
        expect(page.locator("main")).to_contain_text("Paddle 9.0.0 → Paddle 9.0.0 (run2)")
        expect(page.locator(".items")).to_contain_text("value: input is int32 or int64")


def test_a_trace_is_shown_by_source_line(tmp_path, visit):
    outcome = TracedOutcome("paddle", "paddle.sin", "diverges", findings=["0a"])
    shared = {"file": "net.py", "torch_api": "torch.sin", "calls": 3}
    run = a_run(a_pair())
    run.trace = Trace(
        "train.py",
        [
            TracedLine(**shared, line=4, source="", not_replayed=["it is too large"]),
            TracedLine(**shared, line=9, source="y = x.sin() <b>", replayed=1, outcomes=[outcome]),
        ],
    )
    write_page(measurements_of(run), tmp_path)
    with visit(tmp_path) as page:
        expect(page.locator(".items > li strong")).to_have_text(["net.py:9", "net.py:4"])
        expect(page.locator("main")).to_contain_text("y = x.sin() <b>")
        page.get_by_role("link", name="paddle.sin").click()
        expect(page.locator(".finding:focus")).to_contain_text("1, not 2")
