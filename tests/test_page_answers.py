"""Each reader's answer on the page, from the shipped baselines and from real runs."""

import re
import shutil

import pytest
from helpers import ROOT, apis, opdiff
from playwright.sync_api import expect

from opdiff.record.baseline import SHIPPED, BaselineFile

LATIN_STATUS = re.compile(r"\b(agrees|diverges|unsupported|missing|untested|silent|loud|edge)\b")
CONTRAST = """element => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((v) => v / 255)
    .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
    .reduce((sum, v, at) => sum + v * [0.2126, 0.7152, 0.0722][at], 0.05);
  const own = getComputedStyle(element);
  const page = getComputedStyle(document.body).backgroundColor;
  return own.opacity * luminance(own.color) / luminance(page);
}"""


def test_a_site_shows_the_causes_and_their_cures_from_one_small_file(shipped, visit, tmp_path):
    shutil.copy(shipped / "index.html", tmp_path)
    assert (tmp_path / "index.html").stat().st_size < 1_000_000
    with visit(tmp_path) as page:
        first = page.locator(".met > li").first
        expect(first).to_be_in_viewport()
        expect(first).to_contain_text(re.compile(r"\..*met by \d+.*from opdiff_fixes\."))


def test_an_api_opens_with_one_line_for_each_target(shipped, visit):
    with visit(shipped, "/api/F.cross_entropy") as page:
        expect(page.locator(".answers .verdict")).to_have_count(2)
        paddle = page.locator(".answers .verdict").last
        expect(paddle).to_contain_text(re.compile("Change it only if:.*target has -100"))
        panel = page.locator(".panel").last
        panel.get_by_text("The source of").click()
        expect(panel.get_by_text("def cross_entropy(")).to_be_visible()
        expect(panel.locator(".counterpart details[open]")).to_have_count(0)
        for api, words in {
            "torch.Tensor.contiguous": "No change needed: call paddle.Tensor.contiguous",
            "nn.Parameter": "opdiff_fixes.paddle.nn.Parameter",
            "nn.Conv2d": "Training from scratch",
            "torch.gather": "def gather(input, dim, index",
        }.items():
            page.evaluate("api => location.hash = '/api/' + api", api)
            expect(page.locator("h1")).to_contain_text(api)
            expect(page.locator("main")).to_contain_text(words)


def test_the_search_takes_what_people_type(shipped, visit):
    with visit(shipped, "/apis") as page:
        for typed, api in {
            "Tensor.T": "torch.Tensor.T",
            "F.cross_entropy(logits, y)": "torch.nn.functional.cross_entropy",
            "x.view(-1)": "torch.Tensor.view",
            "@": "torch.Tensor.__matmul__",
            "pooling": "torch.nn.AdaptiveAvgPool2d",
            "add": "torch.Tensor.add",
        }.items():
            page.get_by_label("Search an API").fill(typed)
            expect(page.locator(".apis tbody th").first).to_have_text(
                re.compile(api.split(".")[-1] + "$")
            )
        assert int(page.locator("#count").text_content().split()[0]) < 200
        page.get_by_label("Search an API").fill("torch.torch")
        expect(page.locator(".apis th", has_text="torch.torch")).to_have_count(0)
    with visit(shipped, "/apis?q=F.gelu&family=vision") as page:
        expect(page.locator(".notice")).to_contain_text("The filters hide")


def test_the_version_and_the_target_are_kept(shipped, visit):
    with visit(shipped, "/apis?q=fmod") as page:
        page.get_by_label("Version").select_option("mindspore-2.7.0")
        expect(page.locator(".apis thead th")).to_have_text(["PyTorch", "MindSpore 2.7.0"])
        for view in ("Shared causes", "Contradicted claims"):
            page.get_by_role("link", name=view).click()
            expect(page.locator("h1")).to_have_text(view)
            expect(page.get_by_label("Version")).to_have_value("mindspore-2.10.0")
    with visit(shipped, "/causes?v=mindspore-1.0") as page:
        expect(page.locator(".notice")).to_contain_text("no result for mindspore-1.0")
        expect(page.get_by_label("Version")).to_have_value("mindspore-2.10.0")
    newest = BaselineFile(next(SHIPPED.glob("paddle-3.3.1*.jsonl.gz"))).read(["torch.fmod"])
    old = next(f for f in newest.pairs["torch.fmod", "paddle.mod"].findings if len(f.versions) > 1)
    with visit(shipped, old.id) as page:
        expect(page.locator(".verdict")).to_contain_text("Paddle 3.3.1")


def test_an_upgrade_shows_regressions_first_and_filters_by_several_names(shipped, visit):
    with visit(shipped, "/changes?from=paddle-3.0.0&to=paddle-3.3.1") as page:
        expect(page.locator(".tabs [aria-current]").last).to_contain_text("regressions")
        page.get_by_role("link", name="new:").click()
        page.get_by_label("Only these APIs").fill("masked_fill, clamp")
        for name in ("masked_fill", "clamp"):
            expect(page.locator(".items")).to_contain_text(name)
        page.get_by_label("Only these APIs").fill("maskd_fill")
        expect(page.locator(".notice")).to_contain_text("Is it misspelt?")
        expect(page.get_by_text("None.", exact=True)).to_have_count(0)


def test_causes_sort_by_reach_and_claims_serve_a_keeper(shipped, visit):
    with visit(shipped, "/causes?sort=apis") as page:
        texts = page.locator(".items summary").all_text_contents()
        counts = [int(re.search(r"(\d+) APIs?", text)[1]) for text in texts]
        assert counts == sorted(counts, reverse=True)
        page.get_by_role("link", name="opdiff").first.click()
        link = page.locator(".versions a").last
        count = link.text_content().split()[0]
        link.click()
        expect(page.locator("#count")).to_have_text(f"{count} pairs")
        first = page.locator(".items > li").first
        assert first.locator("a[href^=https]").count()
        first.get_by_text("Bug report").click()
        expect(first.locator("pre")).to_contain_text(re.compile("## Reproducer.*def target", re.S))
        page.get_by_label("Severity").select_option("misspelt name")
        page.get_by_label("Only these APIs").fill("padle.add")
        expect(page.locator("#count")).to_have_text("1 pair")


def test_back_returns_to_the_same_place(shipped, visit):
    with visit(shipped, "/apis") as page:
        page.get_by_role("button", name="Show more").click()
        link = page.locator(".apis tbody th a").nth(150)
        name = link.text_content()
        link.click()
        expect(page.locator("h1")).to_have_text(name)
        page.go_back()
        expect(page.locator("a:focus")).to_have_text(name)
        expect(page.locator("a:focus")).to_be_in_viewport()


def test_faded_text_can_be_read_in_the_dark(shipped, visit):
    with visit(shipped, "/apis?severity=silent", scheme="dark") as page:
        assert page.locator(".faint").first.evaluate(CONTRAST) > 4.5


def test_chinese_lists_have_no_english_status_or_claim(shipped, visit):
    with visit(shipped, "/changes?from=paddle-3.0.0&to=paddle-3.3.1&part=changed&lang=zh") as page:
        while page.locator(".more").is_visible():
            page.locator(".more").click()
        notes = page.locator(".items small").all_text_contents()
        assert len(notes) > 100
        assert list(filter(LATIN_STATUS.search, notes)) == []
    with visit(shipped, "/pair/torch.fmod/paddle.mod?lang=zh") as page:
        expect(page.locator("main")).to_contain_text("该声明出自 X2Paddle")
        expect(page.get_by_text("written against")).to_have_count(0)


def test_a_failing_run_of_two_targets_says_so_first(tmp_path, python_with, visit):
    options = (*apis("sin", "cos"), "--device=cpu", "--jobs=1")
    assert opdiff("run", *options, "--out=good", cwd=tmp_path).returncode == 0
    with visit(tmp_path / "good") as page:
        expect(page.locator("main > :first-child")).to_contain_text("Passed:")
    (tmp_path / "sitecustomize.py").write_text(
        "import mindspore\nreal = mindspore.ops.sin\nmindspore.ops.sin = lambda x: real(x) * 2\n"
    )
    planted = f"--python=mindspore={python_with(tmp_path)}"
    assert opdiff("run", *options, planted, "--out=bad", cwd=tmp_path).returncode == 1
    assert {path.name for path in (tmp_path / "bad").iterdir()} == {"index.html", "results.json"}
    with visit(tmp_path / "bad") as page:
        verdict = page.locator("main > :first-child")
        expect(verdict).to_contain_text("Failed: MindSpore 2.10.0 is worse")
        expect(verdict).to_contain_text("torch.sin → mindspore.ops.sin")
        page.get_by_role("link", name="Changes").click()
        expect(page.locator(".tabs [aria-current]").last).to_contain_text("failing")
        expect(page.locator(".items")).to_contain_text("it fails the run")


def test_a_run_names_what_the_budget_left_out(tmp_path, visit):
    opdiff("run", *apis("sin"), "--target=paddle", "--budget=0.001s", "--out=.", cwd=tmp_path)
    with visit(tmp_path) as page:
        page.get_by_text("the time budget ran out").click()
        expect(page.locator(".run")).to_contain_text("torch.sin[")


def test_a_real_trace_says_what_to_write_and_that_its_script_failed(tmp_path, visit):
    script = "import torch\ntorch.fmod(torch.tensor([-3.0]), torch.tensor([2.0]))\n1 / 0"
    (tmp_path / "train.py").write_text(script)
    opdiff("trace", "--target=paddle", "--out=out", "train.py", cwd=tmp_path)
    with visit(tmp_path / "out") as page:
        expect(page.locator(".notice").first).to_contain_text("The script failed with status 1")
        expect(page.locator(".write").first).to_contain_text("fixes.fmod(torch.tensor([…])")


@pytest.mark.slow
def test_a_comparison_plots_the_error_along_the_model(tmp_path, visit):
    ports = ROOT / "ci/ports"
    shutil.copy(ports / "feeding.py", tmp_path)
    source = (ports / "cnn_paddle.py").read_text().replace(", exclusive=False", "")
    (tmp_path / "port.py").write_text(source)
    scripts = (ports / "cnn_torch.py", "port.py", 0)
    done = opdiff("compare", "--target=paddle", "--out=out", *scripts, cwd=tmp_path)
    assert done.returncode == 1, done.stderr
    with visit(tmp_path / "out", width=360) as page:
        expect(page.locator(".items")).to_contain_text("Paddle leaves the padding out")
        expect(page.locator("rect.wrong")).to_have_text([re.compile("^pool")])
        assert page.locator("rect.right").count() > 8
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
