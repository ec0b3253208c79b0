"""Fixtures that open a page in a real browser, from disk."""

import os
import shutil
import warnings
from contextlib import contextmanager

import pytest
from helpers import opdiff
from playwright.sync_api import expect, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
# The suite's workers may be using every core.
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        why = "the report's browser tests did not run: chromium is not on the PATH"
        if os.environ.get("OPDIFF_TEST_NEEDS_BROWSER"):
            pytest.fail(why)
        warnings.warn(why, stacklevel=1)
        pytest.skip(why)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="session")
def shipped(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = opdiff("report", "--out=.", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def visit(browser):
    """Every visit must end without an error, a dialog or a request outside its folder."""

    @contextmanager
    def opened(folder, address="", width=1280, locale="en-US", scheme="light"):
        url, trouble = (folder / "index.html").as_uri(), []
        context = browser.new_context(
            viewport={"width": width, "height": 800},
            locale=locale,
            color_scheme=scheme,
            permissions=["clipboard-read", "clipboard-write"],
        )
        page = context.new_page()
        page.set_default_timeout(60_000)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: trouble.append(str(what)))
        page.on(
            "request", lambda sent: sent.url.startswith(folder.as_uri()) or trouble.append(sent.url)
        )
        page.goto(f"{url}#{address}")
        expect(page.locator("main h1")).to_be_attached()
        yield page
        context.close()
        assert not trouble

    return opened
