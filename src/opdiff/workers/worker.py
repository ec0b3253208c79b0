"""Runs programs in one framework, whatever they do to its process."""

from opdiff.errors import OpdiffError
from opdiff.programs.binding import Installed
from opdiff.programs.dialects import DIALECTS
from opdiff.programs.program import Program
from opdiff.workers.outcomes import Died, Outcome, Output, Raised, Returned
from opdiff.workers.process import ExecutorLost, WorkerProcess

TIME_LIMIT = 5.0
"""Seconds of processor time for a call that normally takes under a millisecond."""
_RECYCLE_BYTES = 1 << 30
_CALLS_BETWEEN_CHECKS = 200


class Worker:
    def __init__(
        self, framework: str, python: str, device: str = "cpu", heap_fill: int = 0
    ) -> None:
        """With `heap_fill`, glibc fills unused memory with that byte, so reading it shows."""
        self.dialect = DIALECTS[framework]
        self.device = device
        # An accelerator's runtime may not survive a fork, so there each executor imports anew.
        self._process = WorkerProcess(python, framework, device == "cpu", heap_fill)
        self._imports: set[str] = set()
        self._calls = 0
        self._memory_at_start = 0
        self.unrepeated_deaths: list[str] = []
        """Deaths that a fresh process did not repeat; an earlier call probably caused them."""

    def describe(self, api: str) -> Installed:
        self.start()
        return Installed(**self._process.request("describe", api=api))

    def run(self, program: Program, limit: float = TIME_LIMIT) -> Outcome:
        outcome = self._attempt(program, limit)
        if isinstance(outcome, Died) and not outcome.hung and self._calls > 1:
            # Some kernels corrupt the heap and kill a later call. Blame only what dies alone.
            first, outcome = outcome, self._attempt(program, limit)
            if not isinstance(outcome, Died):
                self.unrepeated_deaths.append(first.how)
        return outcome

    def restart(self) -> None:
        """Give the next program a process that has run nothing else."""
        self._process.end_executor()

    def close(self) -> None:
        self._process.close()

    def _attempt(self, program: Program, limit: float) -> Outcome:
        self.start()
        needed = (*program.imports, *program.helpers)
        self._calls += 1
        try:
            if missing := [line for line in needed if line not in self._imports]:
                self._process.request("prepare", lines=missing)
                self._imports.update(missing)
            reply = self._process.request(
                "run",
                limit * program.effort,
                arrays=dict(program.arrays),
                setup=program.setup,
                body=program.body,
                watched=program.watched,
                draws=program.draws,
                receiver=program.receiver,
            )
        except ExecutorLost as lost:
            return lost.died
        # MindSpore grows without bound as it meets new shapes.
        check = self._calls % _CALLS_BETWEEN_CHECKS == 0
        if check and self._process.memory() - self._memory_at_start > _RECYCLE_BYTES:
            self.restart()
        if "error" in reply:
            return Raised(reply["error"], reply["message"], reply["stage"] == "setup")
        return Returned(Output.of(reply["result"]), frozenset(reply["changed"]))

    def start(self) -> None:
        """Have an executor ready. Raises OpdiffError if the device does not come up."""
        if self._process.has_executor:
            return
        self._process.fork()
        self._imports, self._calls = set(), 0
        try:
            self._process.request("load")
            self._process.request("prepare", lines=self.dialect.start(self.device))
            self._process.request("warm_up")
        except (ExecutorLost, OpdiffError) as error:
            self.restart()
            raise OpdiffError(
                f"{self.dialect.name} does not start on {self.device}: {error}"
            ) from error
        self._memory_at_start = self._process.memory()
