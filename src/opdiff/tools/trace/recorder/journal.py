"""Writes each distinct call to disk as it happens, within the limits."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from .sites import Site
from .values import Unrecordable, encoded, fingerprint, outline, tensors_in, traits

MOST_ALIKE = 8
"""Of one line's calls that differ only in shapes and plain arguments."""
MOST_PER_CALL = 64 << 20
MOST_ITEMS = 10_000


class Journal:
    def __init__(self, folder: Path, most_calls: int, most_bytes: int) -> None:
        self._folder = folder
        self._calls_left = most_calls
        self._bytes_left = most_bytes
        self._seen: dict[Any, set[Any]] = {}
        self._counts: Counter[tuple[Site, str]] = Counter()
        self._skipped: dict[tuple[Site, str], dict[str, None]] = {}
        self._written = 0

    def count(self, site: Site, api: str) -> None:
        self._counts[site, api] += 1

    def skip(self, site: Site, api: str, reason: str) -> None:
        self._skipped.setdefault((site, api), {})[reason] = None

    def begin(
        self, site: Site, api: str, arguments: dict[str, Any], state: dict[str, Any], **facts: Any
    ) -> Callable[[Any], None]:
        """Copies a call that is new. What it gives takes the result. Neither ever raises."""
        self.count(site, api)
        try:
            if self._is_new(site, api, arguments, facts):
                return self._copied(site, api, arguments, state, facts)
        except Exception as error:
            self.skip(site, api, _reason(error))
        return lambda result: None

    def _is_new(self, site: Site, api: str, arguments: dict[str, Any], facts: Any) -> bool:
        if self._calls_left <= 0:
            raise Unrecordable("the recording had reached --max-calls")
        tensors = tensors_in(arguments)
        alike = self._seen.setdefault(
            (site, api, *{traits(tensor): 0 for tensor in tensors[:8]}), set()
        )
        key = (outline(arguments), outline({**facts, "called_at": None}))
        if key in alike:
            return False
        if len(alike) == MOST_ALIKE:
            raise Unrecordable(f"it has further shapes or arguments beyond the first {MOST_ALIKE}")
        alike.add(key)
        return True

    def _copied(
        self, site: Site, api: str, arguments: dict[str, Any], state: dict[str, Any], facts: Any
    ) -> Callable[[Any], None]:
        size = sum(tensor.nbytes for tensor in tensors_in([arguments, state]))
        if size > MOST_PER_CALL or _items_in(arguments) > MOST_ITEMS:
            raise Unrecordable(
                f"its arguments are over {MOST_PER_CALL >> 20} MB or {MOST_ITEMS:,} items"
            )
        if size > self._bytes_left:
            raise Unrecordable("the recording had reached --max-mb")
        arrays: dict[str, Any] = {}
        record = {
            "api": api,
            "file": site.file,
            "line": site.line,
            "source": site.source,
            "under_autocast": torch._C._is_any_autocast_enabled(),
            **facts,
            # As pairs, so that no name of the user's is read as a tag.
            "arguments": [(name, encoded(value, arrays)) for name, value in arguments.items()],
            "state": [(name, encoded(value, arrays)) for name, value in state.items()],
        }
        self._calls_left -= 1
        self._bytes_left -= size

        def end(result: Any) -> None:
            try:
                if sum(tensor.nbytes for tensor in tensors_in(result)) > MOST_PER_CALL:
                    raise Unrecordable(f"its result is over {MOST_PER_CALL >> 20} MB")
                self._write({**record, "result": fingerprint(result)}, arrays)
            except Exception as error:
                self.skip(site, api, _reason(error))

        return end

    def _write(self, record: dict[str, Any], arrays: dict[str, Any]) -> None:
        self._written += 1
        np.savez(self._folder / f"{self._written}.npz", **arrays)
        with (self._folder / "calls.jsonl").open("a") as file:
            file.write(json.dumps({**record, "number": self._written}) + "\n")

    def close(self) -> None:
        lines = [
            {
                "api": api,
                "file": site.file,
                "line": site.line,
                "source": site.source,
                "calls": count,
                "skipped": list(self._skipped.get((site, api), ())),
            }
            for (site, api), count in self._counts.items()
        ]
        (self._folder / "lines.json").write_text(json.dumps(lines))


def _items_in(value: Any) -> int:
    items = value.values() if isinstance(value, dict) else value
    return sum(map(_items_in, items)) if isinstance(value, (dict, list, tuple)) else 1


def _reason(error: Exception) -> str:
    # Another error's words may quote the data.
    if isinstance(error, Unrecordable):
        return str(error)
    return f"it could not be copied: {type(error).__name__}"
