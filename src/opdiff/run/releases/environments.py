"""Makes a release's environment once, and finds it again."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import uv
from packaging.specifiers import SpecifierSet

from opdiff.errors import OpdiffError
from opdiff.run.releases.specs import Release

_READY = "opdiff-ready"
_ERROR_LINES = 12


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "opdiff")


class Environments:
    def __init__(self, cache: Path, also: Sequence[str] = (), python: str | None = None) -> None:
        """`also` is installed beside every release. `python` overrides what a release asks for."""
        self._cache = cache.absolute()
        self._also = list(also)
        self._python = python

    def python_for(self, release: Release) -> Path:
        try:
            self._cache.mkdir(parents=True, exist_ok=True)
            folder = self._folder(release)
            # Two jobs on one runner may want the same release at once.
            with folder.with_name(f"{folder.name}.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not ((folder / _READY).exists() and (folder / "bin/python").exists()):
                    self._make(release, folder)
        except OSError as error:
            raise OpdiffError(f"cannot use {error.filename}: {error.strerror}") from error
        return folder / "bin/python"

    def _folder(self, release: Release) -> Path:
        files = [Path(item).stat().st_mtime_ns for item in self._also if item.endswith(".whl")]
        recipe = repr((release.fingerprint(), self._also, files, self._python))
        return self._cache / f"{release.name}-{hashlib.sha256(recipe.encode()).hexdigest()[:10]}"

    def _make(self, release: Release, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        try:
            _uv("venv", "--no-project", f"--python={self._interpreter(release)}", str(folder))
            packages = (*release.requirements, *self._also)
            _uv("pip", "install", f"--python={folder / 'bin/python'}", "--", *packages)
            (folder / _READY).touch()
        finally:
            if not (folder / _READY).exists():
                shutil.rmtree(folder, ignore_errors=True)

    def _interpreter(self, release: Release) -> str:
        """Our own where it suits, which spares uv a search or a download."""
        wanted = release.python
        own = "{}.{}".format(*sys.version_info)
        suits = own in SpecifierSet(f"=={wanted}" if wanted[0].isdigit() else wanted)
        return self._python or (sys.executable if suits else wanted)


def _uv(*arguments: str) -> None:
    command = [uv.find_uv_bin(), "--quiet", "--color=never", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        said = " ".join(" ".join(done.stderr.splitlines()[-_ERROR_LINES:]).split())
        raise OpdiffError(said or f"uv exited with status {done.returncode}")
