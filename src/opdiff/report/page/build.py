"""Puts the page together. The index is plain JSON; the rest is unpacked when a view needs it."""

import base64
import gzip
import re
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from string import Template

import msgspec

from opdiff.files import check_own, write_atomically
from opdiff.record.measurement import Measurement
from opdiff.report.page.index import index_of
from opdiff.report.page.listings import Steps, listings
from opdiff.report.page.pairs import pair_chunks

PAGE_FILE = "index.html"
_MARK = re.compile(rb'<link rel="icon" href="data:,">\s*<title>opdiff</title>')
"""Every release's page has it."""
_SCRIPTS = (
    "dom",
    "state",
    "parts",
    "overview",
    "table",
    "outputs",
    "pair",
    "api",
    "lists",
    "trace",
    "main",
)


def check_page(folder: Path) -> None:
    check_own(folder / PAGE_FILE, _MARK)


def write_page(
    columns: Sequence[Measurement], folder: Path, failures: Mapping[str, str] = {}
) -> Path:
    """`failures` says why a release that was asked for has no column."""
    check_page(folder)
    steps = Steps(columns)
    chunks = pair_chunks(columns) | listings(columns, steps)
    # With no "<" in it, nothing in the data can end its element.
    index = msgspec.json.encode(index_of(columns, steps, failures)).replace(b"<", b"\\u003c")
    page = Template(_file("shell.html")).substitute(
        style=_file("page.css"),
        index=index.decode(),
        script="\n".join(_file(f"scripts/{name}.js") for name in _SCRIPTS),
        chunks="\n".join(_packed(name, content) for name, content in chunks.items()),
    )
    write_atomically(folder / PAGE_FILE, page.encode())
    return folder / PAGE_FILE


def _file(name: str) -> str:
    return (resources.files(__package__) / name).read_text("utf-8")


def _packed(name: str, content: object) -> str:
    packed = base64.b64encode(gzip.compress(msgspec.json.encode(content), 4, mtime=0)).decode()
    return f'<script type="text/plain" id="chunk-{name}">{packed}</script>'
