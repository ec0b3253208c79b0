import gzip
import os
import zlib
from pathlib import Path

from opdiff.errors import OpdiffError

_MOST_UNPACKED = 256 << 20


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


def read_text(path: Path) -> str:
    """Read a user's text file, whichever Unicode form an editor or shell saved it in."""
    try:
        content = _unpacked(path) if path.suffix == ".gz" else path.read_bytes()
        utf16 = content[:2] in (b"\xff\xfe", b"\xfe\xff")
        return content.decode("utf-16" if utf16 else "utf-8-sig")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise OpdiffError(f"{path} is not a whole gzip file: {error}") from error
    except OSError as error:
        raise OpdiffError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise OpdiffError(f"{path} is not UTF-8 text (byte {error.start})") from error


def _unpacked(path: Path) -> bytes:
    with gzip.open(path) as file:
        content = file.read(_MOST_UNPACKED + 1)
    if len(content) > _MOST_UNPACKED:
        raise OpdiffError(f"{path} unpacks to more than {_MOST_UNPACKED >> 20} MB")
    return content
