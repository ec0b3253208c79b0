"""What the user asked to have installed, and what that release needs beside it."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

from opdiff.errors import OpdiffError
from opdiff.versions import is_before

_TARGETS = {
    "mindspore": "mindspore",
    "mindspore-dev": "mindspore",
    "paddlepaddle": "paddle",
    "paddlepaddle-gpu": "paddle",
    "torch": "torch",
}
_USUAL_PYTHON = ">=3.9,<3.13"
"""MindSpore and Paddle 2.6 have no later wheels, and nor has numpy 1."""


@dataclass(frozen=True)
class Release:
    package: str
    version: str
    wheel: Path | None = None
    wheel_python: str = ""

    @property
    def target(self) -> str:
        return _TARGETS[self.package]

    @property
    def name(self) -> str:
        return f"{self.package}-{self.version}"

    @property
    def python(self) -> str:
        """As uv takes it."""
        return self.wheel_python or ("3.9" if self._is_early_mindspore else _USUAL_PYTHON)

    @property
    def requirements(self) -> list[str]:
        own = self.wheel.as_uri() if self.wheel else f"{self.package}=={self.version}"
        return [own, *self._companions()]

    def fingerprint(self) -> str:
        """Of the wheel's content, since each night's build may have the same name."""
        digest = hashlib.sha256()
        if self.wheel:
            with self.wheel.open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
        digest.update(repr((self.name, self.python, self._companions())).encode())
        return digest.hexdigest()[:12]

    @property
    def _is_early_mindspore(self) -> bool:
        return self.target == "mindspore" and is_before(self.version, "2.4")

    def _companions(self) -> list[str]:
        if self.target == "mindspore":
            # Under numpy 2 it raises a spurious error and cannot export bfloat16.
            # On Ascend, the operators that compile need sympy.
            return ["numpy<2", "setuptools", "sympy", *["pillow<10"] * self._is_early_mindspore]
        if self.target == "paddle":
            # It imports setuptools without requiring it, and transforms arrays with OpenCV.
            return ["numpy<2", "setuptools", "opencv-python-headless<4.12"]
        # A wheel's torchvision must come from the same build, so the user names it.
        numpy = "numpy<2" if is_before(self.version, "2.3") else "numpy"
        return [numpy, *["torchvision"] * (self.wheel is None)]


def parse_spec(spec: str) -> Release:
    release = _wheel(Path(spec).expanduser()) if spec.endswith(".whl") else _pinned(spec)
    if release.package not in _TARGETS:
        raise OpdiffError(f"{spec}: the package must be one of {', '.join(_TARGETS)}")
    return release


def _pinned(spec: str) -> Release:
    try:
        requirement = Requirement(spec)
        (pin,) = requirement.specifier
    except (InvalidRequirement, ValueError):
        pin = None
    if pin is None or pin.operator != "==" or "*" in pin.version:
        raise OpdiffError(f"{spec!r} is neither a release such as paddlepaddle==2.6.2 nor a wheel")
    # Its import name, which on the index is a stranger's package.
    name = canonicalize_name(requirement.name)
    return Release("paddlepaddle" if name == "paddle" else name, pin.version)


def _wheel(path: Path) -> Release:
    if not path.is_file():
        raise OpdiffError(f"there is no wheel at {path}")
    try:
        package, version, _, tags = parse_wheel_filename(path.name)
    except InvalidWheelFilename as error:
        raise OpdiffError(f"{path}: {error}") from error
    minors = [m[1] for tag in tags if (m := re.fullmatch(r"cp3(\d+)\w*", tag.abi))]
    return Release(package, str(version), path.absolute(), f"3.{minors[0]}" if minors else "")
