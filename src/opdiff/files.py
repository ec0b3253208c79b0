import contextlib
import gzip
import io
import mmap
import os
import re
import zlib
from pathlib import Path

from opdiff.errors import OpdiffError

_MOST_UNPACKED = 64 << 20


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that a failed write leaves the old file whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OpdiffError(f"cannot write {path}: {error.strerror}") from error


def check_own(path: Path, mark: re.Pattern[bytes]) -> None:
    """Before a file is replaced: it must be absent, or have opdiff's `mark` near its start."""
    if not os.path.lexists(path):
        return
    with contextlib.suppress(OSError), path.open("rb") as file:
        if mark.search(file.read(1024)):
            return
    raise OpdiffError(f"{path} was not written by opdiff; move it, or choose another --out")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise OpdiffError(f"cannot read {path}: {error.strerror}") from error


def mapped(path: Path) -> memoryview:
    """Of a file that is not empty. Only what is looked at is read."""
    try:
        with path.open("rb") as file:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        raise OpdiffError(f"cannot read {path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    content = read_bytes(path)
    return as_text(unpacked(content, path) if path.suffix == ".gz" else content, path)


def read_shipped(path: Path) -> str:
    """One of our own gzipped files."""
    return unpacked(read_bytes(path), path).decode()


def as_text(content: bytes, path: Path) -> str:
    # Slow to import, and the shipped files do without it.
    from charset_normalizer import from_bytes

    # Among all encodings, a short table in GBK passes for Korean or French.
    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "gb18030"], threshold=1).best()
    if text is None:
        raise OpdiffError(f"{path} is not text in UTF-8, GBK, or UTF-16 with a BOM")
    return str(text)


def unpacked(packed: bytes, path: Path, used: int = 0) -> bytes:
    """`used` is what other parts of the file have unpacked to."""
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(_MOST_UNPACKED - used + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise OpdiffError(f"{path} is not a whole gzip file: {error}") from error
    if used + len(content) > _MOST_UNPACKED:
        raise OpdiffError(f"{path} unpacks to more than {_MOST_UNPACKED >> 20} MB")
    return content
