"""Two trees of opdiff side by side, under the one environment that holds the frameworks."""

import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import Cost, measure

ROOT = Path(__file__).resolve().parents[2]
_PACKAGES = {
    "opdiff": "src/opdiff",
    "opdiff_cases": "cases",
    "opdiff_baselines": "reports/baselines",
}


@dataclass(frozen=True)
class Release:
    folder: Path

    @staticmethod
    def of(commit: str, folder: Path) -> "Release":
        """A fresh copy. Its bytecode is compiled, as an installer would do."""
        (folder / "work").mkdir(parents=True)
        for package, place in _PACKAGES.items():
            (folder / package).mkdir()
            archive = ["git", "archive", f"{commit}:{place}"]
            files = subprocess.run(archive, cwd=ROOT, check=True, capture_output=True).stdout
            subprocess.run(["tar", "-x", "-C", folder / package], input=files, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
        return Release(folder)

    @property
    def work(self) -> Path:
        return self.folder / "work"

    def cost_of(self, *arguments: object, times: int = 1) -> Cost:
        """The least of so many runs of the command. A finding is no concern of a benchmark."""
        command = [sys.executable, "-m", "opdiff", *map(str, arguments)]
        variables = {**os.environ, "PYTHONPATH": str(self.folder)}
        costs = []
        for _ in range(times):
            with (self.work / "log").open("w") as log:
                options = {"stdout": log, "stderr": log, "cwd": self.work, "env": variables}
                costs.append(measure(command, interval=3, **options))
            if costs[-1].status not in (0, 1):
                sys.exit(
                    f"{shlex.join(command)} failed:\n{(self.work / 'log').read_text()[-2000:]}"
                )
        return min(costs, key=lambda cost: cost.cpu)
