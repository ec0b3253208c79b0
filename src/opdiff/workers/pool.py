"""The workers of one framework that a runner keeps from pair to pair."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

from opdiff.workers.worker import Worker

_HEAP_FILLS = (0x5A, 0xBF)
"""As floats, these are 1.5e16 and -1.5."""
_NEW_PARENTS = 3
_PAIRS_TO_KEEP_OTHERS = 40


class WorkerPool:
    def __init__(self, framework: str, python: str, device: str = "cpu", card: int = 0) -> None:
        self._make = partial(Worker, framework, python, card=card)
        self._device = device
        self._kept: dict[tuple[str, int], Worker] = {}
        self._pairs_since_others = 0

    @property
    def main(self) -> Worker:
        return self._worker(self._device)

    def on_cpu(self) -> Worker:
        return self._worker("cpu")

    def others(self, with_new_parents: bool = False) -> Iterator[Worker]:
        """Each has other addresses than the main one, and other bytes in its unused memory.

        Executors inherit their parent's addresses, which decide what a stray read does. A card
        has one other worker, which is kept, since each takes an import and gigabytes there.
        """
        if self._device != "cpu":
            yield self._worker(self._device, _HEAP_FILLS[0])
            return
        self._pairs_since_others = 0
        for fill in _HEAP_FILLS:
            worker = self._worker(self._device, fill)
            try:
                yield worker
            finally:
                worker.restart()
        for _ in range(_NEW_PARENTS if with_new_parents else 0):
            with closing(self._make(self._device)) as worker:
                yield worker

    def end_pair(self) -> None:
        """A check seldom needs the others, and each holds an import of 400 MB."""
        self._pairs_since_others += 1
        if self._pairs_since_others == _PAIRS_TO_KEEP_OTHERS and self._device == "cpu":
            for key in [key for key in self._kept if key[1]]:
                self._kept.pop(key).close()

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1].close()

    def _worker(self, device: str, heap_fill: int = 0) -> Worker:
        if (device, heap_fill) not in self._kept:
            self._kept[device, heap_fill] = self._make(device, heap_fill)
        return self._kept[device, heap_fill]
