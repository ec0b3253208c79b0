"""A trace's `inputs/`, the one place for a user's values: for its owner alone, and not for git."""

import re
from collections.abc import Collection
from pathlib import Path

from opdiff.errors import OpdiffError

INPUTS_FOLDER = "inputs"
_OURS = re.compile(r"[0-9a-f]{16}\.(npz|py)")
_IGNORE_FILE, _IGNORE_ALL = ".gitignore", b"# The data and weights of an opdiff trace.\n*\n"


def make_private(folder: Path) -> None:
    try:
        folder.mkdir(0o700, exist_ok=True)
        if not _is_marked(folder) and len(_files_in(folder)) < len(list(folder.iterdir())):
            raise OpdiffError(f"{folder} holds files that are not opdiff's; choose another --out")
        folder.chmod(0o700)
        (folder / _IGNORE_FILE).write_bytes(_IGNORE_ALL)
    except OSError as error:
        raise OpdiffError(f"cannot write {folder}: {error.strerror}") from error


def move_inputs(source: Path, folder: Path, names: Collection[str] | None = None) -> None:
    for path in _files_in(source):
        if names is None or path.name in names:
            if not _is_marked(folder):
                make_private(folder)
            path.chmod(0o600)
            path.rename(folder / path.name)


def remove_folder(folder: Path) -> None:
    """With the inputs in it. Raises OSError if it holds anything else."""
    if _is_marked(folder):
        for path in (*_files_in(folder), folder / _IGNORE_FILE):
            path.unlink()
    if folder.exists():
        folder.rmdir()


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if _OURS.fullmatch(path.name)]


def _is_marked(folder: Path) -> bool:
    mark = folder / _IGNORE_FILE
    return mark.is_file() and mark.read_bytes() == _IGNORE_ALL
