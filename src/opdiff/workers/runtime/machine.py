"""What a worker's machine is made of: its processor, and an accelerator's driver and toolkit."""

from __future__ import annotations

import contextlib
import os
import platform
import re
import subprocess
from pathlib import Path

_ASCEND = "/usr/local/Ascend"
_CAPS = ("ATEN_CPU_CAPABILITY", "ONEDNN_MAX_CPU_ISA", "DNNL_MAX_CPU_ISA")
"""These keep kernels from the widest instructions."""


def processor() -> str:
    """The maker and the widest vector instructions, by which kernels choose their code."""
    info = Path("/proc/cpuinfo")
    words = set(info.read_text().split()) if info.exists() else set()
    makers = words & {"GenuineIntel", "AuthenticAMD", "HygonGenuine"}
    widest = next((name for name in ("avx512f", "avx2", "sve", "asimd") if name in words), "")
    caps = [f"{name}={os.environ[name]}" for name in _CAPS if os.environ.get(name)]
    return " ".join([*makers, widest, *caps]).strip()


def system_software(device: str) -> dict[str, str]:
    """What cannot be found is left out."""
    if device == "cuda":
        return {"driver": _nvidia_driver()}
    toolkit = Path(os.environ.get("ASCEND_HOME_PATH", f"{_ASCEND}/ascend-toolkit/latest"))
    return {
        "driver": _version_in(Path(_ASCEND, "driver/version.info")),
        "CANN": _version_in(toolkit / f"{platform.machine()}-linux/ascend_toolkit_install.info"),
    }


def _nvidia_driver() -> str:
    query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(query, capture_output=True, text=True, timeout=60, check=True)
        return done.stdout.strip().partition("\n")[0]
    return ""


def _version_in(path: Path) -> str:
    with contextlib.suppress(OSError, UnicodeError):
        if found := re.search(r"(?mi)^version=(\S+)", path.read_text()):
            return found[1]
    return ""
