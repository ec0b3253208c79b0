"""Plants slips in right ports, singly and three at a time, and counts those that `compare` names.

The right ports must pass, 95% of the slips be named at their line, and no sound line.
"""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
Slip = dict[str, str]


def read_slips() -> list[Slip]:
    """`blamed` is a part of the line to name, where that is not the one which is changed."""
    return list(csv.DictReader((HERE / "slips.csv").read_text().splitlines()))


def opdiff(folder: Path, *arguments: object) -> "subprocess.CompletedProcess[str]":
    command = [sys.executable, "-m", "opdiff", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@cache
def recording(folder: Path, model: str, seed: int) -> Path:
    shutil.copy(HERE / "feeding.py", folder)
    out = folder / f"{model}-{seed}"
    done = opdiff(folder, "record", "--out", out, HERE / f"{model}_torch.py", seed)
    assert done.returncode == 0, done.stderr
    return out


def compared(folder: Path, script: str, slips: list[Slip], seed: int = 0) -> tuple[list[int], dict]:
    """The line of each slip, and the comparison."""
    source, lines = (HERE / f"{script}.py").read_text(), []
    for slip in slips:
        assert source.count(slip["right"]) == 1, slip
        lines.append(source[: source.index(slip["blamed"] or slip["right"])].count("\n") + 1)
        source = source.replace(slip["right"], slip["wrong"])
    (folder / "port.py").write_text(source)
    model, target = script.split("_")
    original = recording(folder, model, seed)
    done = opdiff(folder, "compare", "--json", f"--target={target}", original, "port.py", seed)
    assert done.stdout, done.stderr
    return lines, json.loads(done.stdout)


def in_threes(slips: list[Slip]) -> list[list[Slip]]:
    """Each once; the last group is filled from the first."""
    return [(slips * 2)[at : at + 3] for at in range(0, len(slips), 3)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scripts", nargs="?", default="*", help="such as 'cnn_*'")
    parser.add_argument("--only", choices=["right", "singly", "threes"])
    parser.add_argument("--seeds", type=int, default=5)
    options, counts = parser.parse_args(), Counter[str]()
    every = [slip for slip in read_slips() if fnmatchcase(slip["script"], options.scripts)]
    with tempfile.TemporaryDirectory() as name:
        for script in dict.fromkeys(slip["script"] for slip in every):
            own = [slip for slip in every if slip["script"] == script]
            runs = [("right", [], seed) for seed in range(options.seeds)]
            runs += [("singly", [slip], 0) for slip in own]
            runs += [("threes", group, 0) for group in in_threes(own)]
            for way, slips, seed in (run for run in runs if options.only in (None, run[0])):
                lines, result = compared(Path(name), script, slips, seed)
                named = {difference["line"] for difference in result["differences"]}
                missed = [s["kind"] for s, n in zip(slips, lines, strict=True) if n not in named]
                sound = [d for d in result["differences"] if d["line"] not in lines]
                counts[way] += len(slips) or 1
                counts[f"{way} missed"] += len(missed) if slips else bool(result["status"])
                counts["sound lines named"] += len(sound)
                if missed or sound or result["obstacles"]:
                    print(
                        script,
                        seed,
                        lines,
                        "missed",
                        missed,
                        *(n["text"] for n in result["obstacles"]),
                    )
                    print(
                        *(
                            f"    {d['line']} {d['phase']} {d['module']} {d['summary']}\n"
                            for d in sound
                        ),
                        flush=True,
                    )
    print(", ".join(f"{key}: {count}" for key, count in counts.items()))
    misses_many = any(20 * counts[f"{way} missed"] > counts[way] for way in ("singly", "threes"))
    return int(misses_many or bool(counts["right missed"] or counts["sound lines named"]))


if __name__ == "__main__":
    sys.exit(main())
