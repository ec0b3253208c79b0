"""Writes docs/report.png: the first screen of the shipped baselines' page. It needs Chromium."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([sys.executable, "-m", "opdiff", "report", "--out", folder], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 760}, locale="en-US")
        page.goto(Path(folder, "index.html").as_uri())
        page.wait_for_selector(".met")
        page.screenshot(path=ROOT / "docs/report.png")


if __name__ == "__main__":
    main()
