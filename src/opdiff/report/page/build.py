"""Puts the page together. The index is plain JSON; the rest is unpacked when a view needs it."""

import base64
import gzip
import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import resources
from pathlib import Path
from string import Template

import msgspec

from opdiff.files import check_own, write_atomically
from opdiff.record.measurement import Measurement
from opdiff.report.page.index import index_of
from opdiff.report.page.listings import Steps, listings
from opdiff.report.page.pairs import pair_chunks
from opdiff.report.page.rows import rows_of

PAGE_FILE = "index.html"
DATA_FOLDER = "opdiff-data"
_MARK = re.compile(rb'<link rel="icon" href="data:,">\s*<title>opdiff</title>')
"""Every release's page has it."""
_DATA_FILE = re.compile(r"[0-9a-f]{16}\.js")


def check_page(folder: Path) -> None:
    check_own(folder / PAGE_FILE, _MARK)


def write_page(
    columns: Sequence[Measurement],
    folder: Path,
    failures: Mapping[str, str] = {},
    *,
    as_site: bool = False,
    extra: Mapping[str, object] = {},
) -> Path:
    """`failures` says why a release that was asked for has no column.

    A site keeps its chunks in files of their own, so that its first screen needs none.
    """
    check_page(folder)
    columns = [_without_unfit_entries(column) for column in columns]
    steps = Steps(columns)
    chunks = {"rows": rows_of(columns, steps), **pair_chunks(columns), **listings(columns, steps)}
    packed = {name: _packed(content) for name, content in chunks.items()}
    files = {name: _stored(name, text, folder) for name, text in packed.items() if as_site}
    inline = (
        f'<script type="text/plain" id="chunk-{name}">{text}</script>'
        for name, text in packed.items()
        if not as_site
    )
    index = {**index_of(columns, steps, failures), **extra, "files": files}
    page = Template(_file("shell.html")).substitute(
        style=_file("page.css"),
        # With no "<" in it, nothing in the data can end its element.
        index=msgspec.json.encode(index).replace(b"<", b"\\u003c").decode(),
        sources="'self' file:" if as_site else "",
        modules=msgspec.json.encode({"imports": _modules()}).decode(),
        chunks="\n".join(inline),
    )
    write_atomically(folder / PAGE_FILE, page.encode())
    for path in (folder / DATA_FOLDER).glob("*.js"):
        if _DATA_FILE.fullmatch(path.name) and f"{DATA_FOLDER}/{path.name}" not in files.values():
            path.unlink()
    return folder / PAGE_FILE


def _without_unfit_entries(column: Measurement) -> Measurement:
    """That the library is not for an older release is no news about an API."""
    pairs = column.pairs.items()
    kept = {key: p for key, p in pairs if not (p.is_in_library and p.status == "excluded")}
    return replace(column, pairs=kept)


def _modules() -> dict[str, str]:
    """As data URLs, which a page on disk may import. Those have no folder to be relative to."""
    scripts = sorted((resources.files(__package__) / "scripts").iterdir(), key=lambda f: f.name)
    sources = {f.name: f.read_bytes().replace(b'from "./', b'from "') for f in scripts}
    return {
        name: f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source).decode()}"
        for name, source in sources.items()
    }


def _file(name: str) -> str:
    return (resources.files(__package__) / name).read_text("utf-8")


def _packed(content: object) -> str:
    return base64.b64encode(gzip.compress(msgspec.json.encode(content), 4, mtime=0)).decode()


def _stored(name: str, packed: str, folder: Path) -> str:
    """A script, since a page on disk may not fetch. Its name keeps a cache from going stale."""
    script = f'document.currentScript.packed = "{packed}"; // {name}\n'.encode()
    file = f"{DATA_FOLDER}/{hashlib.sha256(script).hexdigest()[:16]}.js"
    write_atomically(folder / file, script)
    return file
