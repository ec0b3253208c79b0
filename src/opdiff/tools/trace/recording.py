"""Runs the user's script under the recorder, and reads what that wrote."""

import json
import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from opdiff.catalogue.model import Case
from opdiff.catalogue.tables import usage
from opdiff.errors import OpdiffError
from opdiff.inputs.codec import decode_value
from opdiff.inputs.values import Array, Tensor
from opdiff.tools.trace.recorder import launch


@dataclass(frozen=True)
class Limits:
    most_calls: int
    most_bytes: int


class Fingerprint(Struct):
    shape: list[int]
    dtype: str
    step: int
    values: list[float]


class Line(Struct):
    """All the calls of one API on one line."""

    api: str
    file: str
    line: int
    source: str
    calls: int = 1
    skipped: list[str] = []


class Record(Line, kw_only=True):
    number: int
    arguments: list[tuple[str, Any]]
    """One that was given by position has its place as its name."""
    state: list[tuple[str, Any]]
    result: Fingerprint | None
    trains: bool = False
    under_autocast: bool = False
    is_sliced: bool = False
    """Only a part of a large layer was kept."""
    stores_item: bool = False
    """As `x[i] += y` does, which writes its result back."""
    training: bool | None = None
    called_at: tuple[str, int] | None = None
    origins: list[tuple[str, str]] = []


def record(
    command: Sequence[str],
    python: str,
    cases: Mapping[str, Case],
    limits: Limits,
    folder: Path,
    watch: Callable[[int], None],
) -> int:
    """The script's exit status. `watch` is told its process id."""
    # Of the names that one function has, the first counts: `torch.split`, not its module's.
    apis = sorted(
        (api for api in cases if api.startswith("torch.")),
        key=lambda api: (-usage().get(api, 0), api != cases[api].name, api),
    )
    plain = [api for api in apis if cases[api].is_one_call]
    plan = {
        "functions": [api for api in plain if cases[api].signature.inputs is None],
        "layers": [api for api in plain if cases[api].signature.inputs is not None],
        "optimizers": [api for api in apis if cases[api].is_optimizer],
        **vars(limits),
    }
    (folder / "plan.json").write_text(json.dumps(plan))
    # A compiled function would hide its calls, or compile the recorder.
    variables = {**os.environ, "TORCHDYNAMO_DISABLE": "1"}
    try:
        with subprocess.Popen([python, launch.__file__, folder, *command], env=variables) as script:
            try:
                watch(script.pid)
                return script.wait()
            except KeyboardInterrupt:
                script.terminate()
                raise
    except OSError as error:
        raise OpdiffError(f"cannot start {python}: {error.strerror}") from error


def read_records(folder: Path) -> tuple[list[Record], list[Line]]:
    """A script that was killed leaves no counts, and perhaps half a line."""
    calls, lines = folder / "calls.jsonl", folder / "lines.json"
    whole = calls.read_text().split("\n")[:-1] if calls.exists() else []
    records = msgspec.convert([json.loads(text) for text in whole], list[Record])
    try:
        return records, msgspec.convert(json.loads(lines.read_text()), list[Line])
    except (OSError, ValueError):
        return records, []


def values_of(record: Record, folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its arguments and its state."""
    with np.load(folder / f"{record.number}.npz", allow_pickle=False) as arrays:

        def restored(value: Any) -> Any:
            if isinstance(value, list):
                return [restored(item) for item in value]
            if isinstance(value, dict) and "stored" in value:
                data = arrays[value["stored"]]
                return Tensor(data, value["of"]) if value["of"] else Array(data)
            return {k: restored(v) for k, v in value.items()} if isinstance(value, dict) else value

        arguments, state = (
            {name: decode_value(restored(value)) for name, value in part}
            for part in (record.arguments, record.state)
        )
    return arguments, state
