"""Runs programs in one framework, whatever they do to its process."""

import io
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from opdiff.catalogue.fix_library import package_of
from opdiff.catalogue.registry import OWN_MODULES
from opdiff.errors import OpdiffError
from opdiff.programs.binding import Installed
from opdiff.programs.compiling import compiled
from opdiff.programs.devices import one_card
from opdiff.programs.dialects import DIALECTS
from opdiff.programs.program import Program, needs_of
from opdiff.workers import spares
from opdiff.workers.outcomes import Died, Outcome, Output, Raised, Returned
from opdiff.workers.process import PATIENCE, Disturbed, ExecutorLost, WorkerProcess
from opdiff.workers.runtime import wire
from opdiff.workers.runtime.placement import FELL_BACK, UNVERIFIED

TIME_LIMIT = 5.0
"""Seconds of processor time for a call that normally takes under a millisecond."""
HANG_LIMIT = 60.0
"""Seconds before a call counts as a hang. A gradient of MindSpore's `combinations` may take 6."""
_ON_A_CARD = 12
"""How many times as long a call may take there, since a kernel may be compiled on first use."""
_HANG_ON_A_CARD = 300.0
_RECYCLE_BYTES = 600 << 20
_CALLS_BETWEEN_CHECKS = 200
_BATCH = 64
_OUT_OF_MEMORY = re.compile(r"(?i)out of memory|memory not enough|memory isn't enough")
_NO_MEMORY = re.compile(
    r"(?i)MemoryError|bad_alloc|(?:cannot|can't|fail\w* to) alloc|out of memory"
)
_M_PERTURB = -6
"""glibc then fills new memory with the complement of the byte that it is given."""
_Answer = TypeVar("_Answer")


class Worker:
    def __init__(
        self, framework: str, python: str, device: str = "cpu", heap_fill: int = 0, card: int = 0
    ) -> None:
        """With `heap_fill`, unused memory is filled with that byte, so that reading it shows."""
        self.dialect = DIALECTS[framework]
        """That of the installed version, once the worker has started."""
        self.python = python
        self.device = device
        self.patience = 1 if device == "cpu" else _ON_A_CARD
        variables = {**self.dialect.devices[device].variables, **one_card(device, card, os.environ)}
        self.hang_limit = HANG_LIMIT if device == "cpu" else _HANG_ON_A_CARD / self.patience
        """As `run` takes it."""
        self._heap_fill = heap_fill
        # An accelerator's runtime may not survive a fork, so there each executor imports anew.
        forks = device == "cpu"
        spare = (
            spares.take(python, framework) if forks and not variables and not heap_fill else None
        )
        self._process = spare or WorkerProcess(python, framework, forks, variables)
        self._imports: set[str] = set()
        self._calls = self._next_check = 0
        self._memory_at_start = 0
        self._narrows_float64 = False
        self.unrepeated_deaths: list[Died] = []
        """Deaths that a fresh process did not repeat; an earlier call probably caused them."""
        self.known_hangs: set[tuple[str, str]] = set()
        """Pairs of torch's API and this framework's whose search need not wait for each hang."""

    def describe(self, api: str) -> Installed:
        return self._with_retry(lambda: self._describe(api))

    def describe_card(self) -> dict[str, str]:
        self.start()
        return dict(self._process.request("describe_card", device=self.device))

    def card_gb(self) -> int:
        """0 if the framework does not say."""
        self.start()
        return round(int(self._process.request("card_memory", device=self.device)) / 2**30)

    def run(self, program: Program, limit: float = TIME_LIMIT) -> Outcome:
        outcome = self.run_once(program, limit)
        is_dead = isinstance(outcome, Died) and not outcome.hung
        is_full = isinstance(outcome, Raised) and self._is_out_of_memory(outcome)
        if (is_dead or is_full) and self._calls > 1:
            # Some kernels corrupt the heap or fill a card, and a later call suffers.
            # Blame only what fails alone.
            first, outcome = outcome, self.run_once(program, limit)
            if isinstance(first, Died) and not isinstance(outcome, Died):
                self.unrepeated_deaths.append(first)
        return outcome

    def run_once(self, program: Program, limit: float) -> Outcome:
        """Without a second try, as for a program that is known to die."""
        if self.device == "cpu":
            return self._attempt(program, limit)
        self.start()
        if self._narrows_float64 and program.has_float64:
            return Raised("TypeError", "the card holds float64 as float32", in_setup=True)
        outcome = self._attempt(program, limit)
        if self._upset_the_card(outcome):
            self.restart()
        if isinstance(outcome, Returned) and outcome.place not in (self.device, UNVERIFIED):
            return Raised(FELL_BACK, f"it was computed on {outcome.place}, not on {self.device}")
        return outcome

    def run_ahead(self, programs: Sequence[Program]) -> list[Outcome]:
        """In few requests. It stops short at a batch in which one dies, and runs none on a card."""
        outcomes: list[Outcome] = []
        while self.device == "cpu" and (batch := programs[len(outcomes) :][:_BATCH]):
            if not (some := self._request_some(batch)):
                break
            outcomes += some
        return outcomes

    def check(self, compiles: bool = False) -> str:
        """What goes wrong in a small sum, or "" if nothing does."""
        setup = f"x = {self.dialect.tensor.format('x_data')}"
        program = Program({"x_data": np.array([1.5, 2.0], "float32")}, setup, "result = x + x")
        if compiles:
            *lines, expression = compiled(self.dialect, ["x + x"], ["x"])
            body = "\n".join([*lines, f"result = {expression}"])
            program = replace(program, body=body, is_compiled=True)
        outcome = self._attempt(program, PATIENCE / self.patience)
        if not isinstance(outcome, Returned):
            return f"a small sum failed: {outcome}"
        if outcome.place not in ("", self.device):
            return f"a small sum was not computed on {self.device}"
        data = outcome.output.data
        return "" if data is not None and data.tolist() == [3, 4] else f"1.5 + 1.5 gave {data}"

    def restart(self) -> None:
        self._process.end_executor()

    @property
    def can_isolate(self) -> bool:
        """On a card a new process means a new import, which takes as long as many pairs."""
        return self.device == "cpu" and bool(self._calls) and self._process.has_executor

    def isolate(self) -> None:
        """Give the next program a process that has run nothing else, where that is cheap."""
        if self.can_isolate:
            self.restart()
        elif self._heap_fill and self._process.has_executor:
            self._process.request("prepare", lines=self._filling())

    def close(self) -> None:
        self._process.close()

    def _describe(self, api: str) -> Installed:
        self.start()
        module = package_of(api) or api.rpartition(".")[0]
        if module in OWN_MODULES or package_of(api):
            # A module that does not import is a fault of the set-up, and no missing API.
            self._process.request("prepare", lines=[f"import {module}"])
            return Installed(**self._process.request("describe", api=api, root=api.split(".")[0]))
        return Installed(**self._process.request("describe", api=api))

    def _upset_the_card(self, outcome: Outcome) -> bool:
        """After a device error every later call fails too, whatever the vendor's wording."""
        if not isinstance(outcome, Raised) or not self._process.has_executor:
            return False
        calls = self._calls
        upset = self._is_out_of_memory(outcome) or bool(self.check())
        self._calls = calls
        return upset

    def _is_out_of_memory(self, raised: Raised) -> bool:
        return self.device != "cpu" and bool(_OUT_OF_MEMORY.search(raised.message))

    def _attempt(self, program: Program, limit: float) -> Outcome:
        return self._with_retry(lambda: self._request(program, limit))

    def _with_retry(self, ask: Callable[[], _Answer]) -> _Answer:
        """What the machine or an earlier call did is no outcome: a new executor is asked once."""
        was_running = self._process.has_executor
        try:
            return ask()
        except (Disturbed, ExecutorLost):
            pass
        except Exception:
            # A kernel that writes out of bounds may hit any of the executor's own objects.
            if not was_running:
                raise
        self.restart()
        return ask()

    def _request(self, program: Program, limit: float) -> Outcome:
        method = "run" if self.device == "cpu" else "run_on_card"
        try:
            self._prepare([program])
            limit *= program.effort * self.patience
            reply = self._process.request(method, limit, **_arguments(program))
        except ExecutorLost as lost:
            return lost.died
        outcome = self._outcome(reply)
        self._recycle()
        return outcome

    def _request_some(self, programs: Sequence[Program]) -> list[Outcome]:
        """Those of the first programs. None, if one of them ends the executor."""
        try:
            self._prepare(programs)
            limit = TIME_LIMIT * max(program.effort for program in programs)
            replies = self._process.request(
                "run_some", limit, programs=[*map(_arguments, programs)]
            )
            outcomes = [self._outcome(wire.unpack(io.BytesIO(reply).read)) for reply in replies]
        except (ExecutorLost, OpdiffError, ValueError):
            self.restart()
            return []
        self._recycle()
        return outcomes

    def _prepare(self, programs: Sequence[Program]) -> None:
        self.start()
        self._calls += len(programs)
        needed = (line for program in programs for line in needs_of(program.setup, program.body))
        if missing := [line for line in dict.fromkeys(needed) if line not in self._imports]:
            self._process.request("prepare", lines=missing)
            self._imports.update(missing)

    def _outcome(self, reply: dict[str, Any]) -> Outcome:
        if "error" in reply:
            if self.device == "cpu" and _NO_MEMORY.search(f"{reply['error']}: {reply['message']}"):
                self._process.check_room()
            return Raised(reply["error"], reply["message"], reply["stage"] == "setup")
        output, changed = Output.of(reply["result"]), frozenset(reply["changed"])
        return Returned(output, changed, reply.get("place", ""))

    def _recycle(self) -> None:
        """MindSpore grows without bound as it meets new shapes."""
        if self._calls >= self._next_check:
            self._next_check = self._calls + _CALLS_BETWEEN_CHECKS
            if self._process.memory() - self._memory_at_start > _RECYCLE_BYTES * self.patience:
                self.restart()

    def start(self) -> None:
        """Have an executor ready. Raises OpdiffError if the device does not come up."""
        if self._process.has_executor:
            return
        self._process.fork()
        self._imports, self._calls, self._next_check = set(), 0, _CALLS_BETWEEN_CHECKS
        try:
            self.dialect = self.dialect.of_version(self._process.request("load"))
            self._process.request("prepare", lines=self.dialect.start(self.device))
            self._process.request("warm_up")
            self._narrows_float64 = self.device != "cpu" and self._process.request(
                "narrows_float64"
            )
            if self._heap_fill:
                self._process.request("prepare", lines=self._filling())
        except (ExecutorLost, OpdiffError) as error:
            self.restart()
            raise OpdiffError(
                f"{self.dialect.name} does not start on {self.device}: {error}"
            ) from error
        self._memory_at_start = self._process.memory()

    def _filling(self) -> list[str]:
        """As MALLOC_PERTURB_ does, but not for the gigabyte that MindSpore's pool starts with."""
        data = f'np.full(size, {self._heap_fill}, "uint8").view("float32")'
        return [
            "import ctypes",
            f"ctypes.CDLL(None).mallopt({_M_PERTURB}, {self._heap_fill ^ 0xFF})",
            f"[{self.dialect.tensor.format(data)} * 1 for size in [64] * 16 + [4096, 1 << 20]]",
        ]


def _arguments(program: Program) -> dict[str, Any]:
    return {
        "arrays": dict(program.arrays),
        "setup": program.setup,
        "body": program.body,
        "watched": program.watched,
        "draws": program.draws,
        "receiver": program.receiver,
        **({"from_file": True} if program.is_compiled else {}),
    }
