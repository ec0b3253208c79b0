"""Times each command of HEAD against an earlier commit, in CPU time with all child processes."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import Cost
from releases import ROOT, Release

from opdiff.record.store import read_results

RELEASED = "af46978"
_TRACED = ROOT / "ci/traced"
_QUICK_RUNS = 7
_CALLS = ("F.gelu(x{n})", "torch.sum(x{n}, {n} % 2)", "nn.Conv2d(3, {n}, 3)", "x{n}.mean(dim={n})")


def show(title: str, new: Cost, old: Cost) -> None:
    print(f"{title}: {new.cpu / old.cpu:.3f}    ({new}; against {old})", flush=True)


def suite(new: Release, old: Release, shard: str) -> None:
    """The old commit searched every pair by default, so that one run stands against both."""
    before = old.cost_of("run", f"--shard={shard}", "--out=ci")
    costs = {}
    for profile in ("full", "ci"):
        cost = new.cost_of("run", f"--shard={shard}", f"--profile={profile}", f"--out={profile}")
        show(f"run --profile {profile}, shard {shard}, status {cost.status}", cost, before)
        costs[profile] = cost
    whole = new.cost_of("run", "--out=whole")
    # The old commit's start is paid once, and the rest of its shard for each share of the pairs.
    start = old.cost_of("run", "--api=torch.numel", "--jobs=2", "--out=start")
    # It has no library, so those pairs count only against us.
    vendors = sum(not pair.is_in_library for pair in read_results(new.work / "whole").pairs)
    share = len(read_results(old.work / "ci").pairs) / vendors
    scaled = start.cpu + (before.cpu - start.cpu) / share
    print(
        f"run, status {whole.status}: {whole.cpu / scaled:.3f}    ({whole}; against {scaled:.0f})"
    )
    show(f"{1 / share:.1f} times the pairs of run", whole, costs["ci"])
    reports = (new.cost_of("report", folder, "--out=site") for folder in ("whole", "ci"))
    show(f"{1 / share:.1f} times the pairs of report", *reports)
    found, still = (
        {finding.id for pair in read_results(folder).pairs for finding in pair.findings}
        for folder in (old.work / "ci", new.work / "full")
    )
    print(f"    full has {len(found & still)} of the old {len(found)} findings, and lacks", end=" ")
    print(" ".join(sorted(found - still)) or "none")


def commands(new: Release, old: Release, shard: str) -> None:
    def both(*arguments: object, times: int = 1) -> None:
        title = " ".join(Path(str(argument)).name for argument in arguments)
        show(title, *(release.cost_of(*arguments, times=times) for release in (new, old)))

    for api in ("torch.gather", "F.cross_entropy"):
        both("explain", api, times=_QUICK_RUNS)
    for script in (_TRACED / "transformer.py", _TRACED / "resnet18.py"):
        both("scan", script, "--target=paddle", times=_QUICK_RUNS)
        for target in ("mindspore", "paddle"):
            both("trace", f"--target={target}", script, 1)
    both("scan", _calling(50_000, new.work), "--target=paddle")
    both("report", "--out=site", times=2)


def growth(new: Release, old: Release, shard: str) -> None:
    def tenfold(title: str, arguments: Callable[[int], list[object]]) -> None:
        small, large = (new.cost_of(*arguments(factor)) for factor in (1, 10))
        show(f"ten times {title}", large, small)

    tenfold(
        "the calls of scan", lambda n: ["scan", _calling(5000 * n, new.work), "--target=paddle"]
    )
    tenfold(
        "the steps of trace", lambda n: ["trace", "--target=paddle", _TRACED / "resnet18.py", n]
    )


def _calling(count: int, folder: Path) -> Path:
    lines = (f"y = {_CALLS[n % len(_CALLS)].format(n=n)}" for n in range(count))
    path = folder / f"calls{count}.py"
    imports = "import torch\nimport torch.nn.functional as F\nfrom torch import nn"
    path.write_text("\n".join([imports, *lines]))
    return path


def main() -> None:
    parts = {part.__name__: part for part in (commands, suite, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts, help="default: all")
    parser.add_argument("--against", default=RELEASED, metavar="COMMIT")
    parser.add_argument("--shard", default="3/10", metavar="I/N", help="of the suite")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder, for the runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        new, old = Release.of("HEAD", folder / "new"), Release.of(options.against, folder / "old")
        for name in options.only or parts:
            parts[name](new, old, options.shard)


if __name__ == "__main__":
    main()
