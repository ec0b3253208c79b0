"""The file of `--map`: a line for each module whose names differ, `torch's path = the port's`."""

import re
from pathlib import Path

from opdiff.errors import OpdiffError
from opdiff.files import read_text

_MOST_BYTES = 1 << 20
_PAIR = re.compile(r"""["']?([\w.]+)["']?\s*(?:=|->|[:,;\s])\s*["']?([\w.]+)["']?[\s,;]*""")
_HEADER = re.compile(r"(py)?torch (port|paddle|paddlepaddle|mindspore)", re.IGNORECASE)


def read_mapping(path: Path) -> dict[str, str]:
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise OpdiffError(f"--map: {path} is larger than {_MOST_BYTES >> 20} MB")
    pairs: dict[str, str] = {}
    taken: set[str] = set()
    for number, whole in enumerate(read_text(path).splitlines(), 1):
        line = whole.partition("#")[0].strip("\ufeff \t,;{}")
        found = _PAIR.fullmatch(line)
        if line and not found:
            raise OpdiffError(f"--map: line {number} of {path} is not `torch.path = port.path`")
        if found and not _HEADER.fullmatch(" ".join(found.groups())):
            if pairs.get(found[1]) != found[2] and (found[1] in pairs or found[2] in taken):
                raise OpdiffError(f"--map: line {number} of {path} names a module a second time")
            pairs[found[1]] = found[2]
            taken.add(found[2])
    if not pairs:
        raise OpdiffError(f"--map: {path} names no module")
    return pairs
