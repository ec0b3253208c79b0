"""Times each entry of opdiff_fixes that real models call, against the native call.

Example: python ci/library/benchmark.py paddle 'nn.functional.*'
"""

import argparse
import importlib
import multiprocessing
import os
import pkgutil
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from table import SIZES, TIMED, UNTIMED, Timed
from timing import Bench

from opdiff.catalogue.fix_library import package_of
from opdiff.catalogue.pairs import all_pairs
from opdiff.catalogue.tables import usage
from opdiff.programs.dialects import DIALECTS

MEAN, WORST = 1.15, 2.0


def measured(target: str, row: Timed, size: str, what: Callable[..., Any], *arguments: int) -> Any:
    framework = sys.modules[target]
    exec("\n".join(DIALECTS[target].start("cpu")), {target: framework})
    return what(Bench(framework, sys.modules[f"opdiff_fixes.{target}"], row, size), *arguments)


def apart(*arguments: Any) -> Any:
    """A framework keeps the memory that it has had, so each peak needs a new process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(measured, *arguments).result()


def called_by_models(target: str) -> set[str]:
    pairs = (p for p in all_pairs() if p.target == target and p.torch_api in usage())
    return {pair.target_api.split(".", 2)[2] for pair in pairs if package_of(pair.target_api)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["mindspore", "paddle"])
    parser.add_argument("globs", nargs="*", help="only these entries")
    options = parser.parse_args()
    target = options.target
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", GLOG_minloglevel="2")
    importlib.import_module(f"opdiff_fixes.{target}")
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("calls"))]):
        importlib.import_module(f"calls.{module.name}")
    rows = [row for row in TIMED if target in row.native]
    lacking = set() if options.globs else called_by_models(target) - UNTIMED.keys()
    faults = [f"{entry} has no row" for entry in sorted(lacking - {row.entry for row in rows})]
    ratios: dict[str, list[float]] = {name: [] for name in (*SIZES, "memory")}
    print("Ours over native: forward, then with backward.")
    for row in rows:
        if options.globs and not any(fnmatchcase(row.entry, glob) for glob in options.globs):
            continue
        found = {size: apart(target, row, size, Bench.time_ratios) for size in SIZES}
        ours, native = (apart(target, row, "real", Bench.memory, side) for side in (0, 1))
        found["memory"] = [ours / native]
        cells = (f"{n} {' '.join(f'{x:5.2f}' for x in xs):11}" for n, xs in found.items())
        is_slow = max(*found["real"], *found["memory"]) > WORST
        print(f"{row.entry:46}", *cells, row.reasons[target] if is_slow else "", flush=True)
        if is_slow and not row.reasons[target]:
            faults.append(f"{row.entry} is above {WORST:g} times, with no reason")
        for name, values in found.items():
            ratios[name].append(geometric_mean(values))
    means = {name: geometric_mean(values) for name, values in ratios.items()}
    print(f"Geometric means of {len(ratios['real'])} rows:", end=" ")
    print(", ".join(f"{name} {mean:.2f}" for name, mean in means.items()))
    if means["real"] > MEAN:
        faults.append(f"the mean at real sizes is above {MEAN}")
    print(*faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
