"""What a run knew beyond its baseline: outputs, reproducers, fixes, dtypes and signatures.

They are a zip file beside the baseline, in parts, so that one API is read without the rest.
"""

import io
import lzma
import zipfile
import zlib
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

import msgspec

from opdiff.errors import OpdiffError
from opdiff.files import write_atomically
from opdiff.record.baseline import PairKey
from opdiff.record.library import SHIPPED
from opdiff.record.model import FORMAT, PairResult
from opdiff.record.store import decode_stored

_PARTS = 32
_MOST_UNPACKED = 16 << 20
"""For one part. The whole catalogue's largest has 2 MB."""
_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)
"""zipfile unpacks all that it has read, and with bzip2 a kilobyte may hold a gigabyte."""
_STEP = 4096


class _Part(msgspec.Struct):
    pairs: list[PairResult]


def details_beside(baseline: Path) -> Path:
    stem = baseline.name.removesuffix(".gz").removesuffix(".jsonl")
    return baseline.with_name(f"{stem}.details.zip")


def read_details(baseline: Path, apis: Collection[str] | None = None) -> dict[PairKey, PairResult]:
    """Those beside the baseline, else the shipped ones of its environment, else none."""
    own = details_beside(baseline)
    path = next((p for p in (own, SHIPPED / own.name) if p.exists()), None)
    if path is None:
        return {}
    parts = range(_PARTS) if apis is None else sorted(set(map(_part_of, apis)))
    try:
        with zipfile.ZipFile(path) as archive:
            pairs = (pair for part in parts for pair in _read_part(archive, part, str(path)))
            return {
                (p.torch_api, p.target_api): p for p in pairs if apis is None or p.torch_api in apis
            }
    except (zipfile.BadZipFile, KeyError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise OpdiffError(f"{path} is not a whole file of details: {error}") from error
    except (OSError, RuntimeError) as error:
        raise OpdiffError(f"cannot read {path}: {error}") from error


def write_details(pairs: Iterable[PairResult], path: Path) -> None:
    parts: list[list[PairResult]] = [[] for _ in range(_PARTS)]
    for pair in sorted(pairs, key=lambda pair: (pair.operation, pair.name)):
        parts[_part_of(pair.torch_api)].append(pair)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for number, part in enumerate(parts):
            text = msgspec.json.encode({"format": FORMAT, "pairs": part})
            # A bare ZipInfo has a fixed date, so the same details give the same bytes.
            archive.writestr(zipfile.ZipInfo(f"{number}.json"), text, zipfile.ZIP_LZMA)
    write_atomically(path, content.getvalue())


def _part_of(api: str) -> int:
    """The forms of one operation share a part, and so compress together."""
    return zlib.crc32(api.rpartition(".")[2].strip("_").lower().encode()) % _PARTS


def _read_part(archive: zipfile.ZipFile, number: int, where: str) -> list[PairResult]:
    entry = archive.getinfo(f"{number}.json")
    if entry.file_size > _MOST_UNPACKED:
        raise OpdiffError(f"{where} has a part of more than {_MOST_UNPACKED >> 20} MB")
    if entry.compress_type not in _PACKINGS:
        raise OpdiffError(f"{where} is packed with neither deflate nor LZMA")
    # In steps, since the stated size may be false. zipfile stops once it has that much.
    with archive.open(entry) as member:
        text = b"".join(iter(partial(member.read, _STEP), b""))
    return decode_stored(text, _Part, where).pairs
