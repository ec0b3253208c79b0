"""The page over the runs of several releases."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from opdiff.baselines.changes import changes_between
from opdiff.baselines.observed import observed_in
from opdiff.files import write_atomically
from opdiff.report.changes import sections
from opdiff.report.page import template
from opdiff.results.model import Results


def write_matrix_page(runs: Mapping[str, Results], failures: Mapping[str, str], out: Path) -> None:
    """`runs` are by the names of their folders, each target's oldest first."""
    observed = {name: observed_in(results) for name, results in runs.items()}
    steps = [
        (old, new, sections(changes_between(observed[old], observed[new])))
        for old, new in pairwise(runs)
        if observed[old].keys() == observed[new].keys()
    ]
    totals = {
        name: Counter[str](pair.status for pair in results.pairs)
        + Counter(f.severity for pair in results.pairs if pair.target_api for f in pair.findings)
        for name, results in runs.items()
    }
    page = template("matrix.html").render(runs=runs, totals=totals, failures=failures, steps=steps)
    write_atomically(out / "index.html", page.encode())
