"""Writes the corpus's witnesses anew, from the shipped baselines of all targets and versions.

Then run and accept the operations that changed: a pair may differ on another's witness.
"""

import argparse
import gzip

import msgspec

from opdiff.catalogue.pairs import all_pairs
from opdiff.check.corpus import WITNESSES, witness_lines
from opdiff.files import write_atomically
from opdiff.record.baseline import SHIPPED, BaselineFile
from opdiff.record.library import baselines_in
from opdiff.record.outcomes import input_key


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apis", nargs="*", help="only the operations of these torch APIs")
    apis = parser.parse_args().apis
    cases = {pair.torch_api: pair.case.name for pair in all_pairs()}
    if unknown := set(apis) - cases.keys():
        parser.error(f"no case has {min(unknown)}")
    chosen = {cases[api] for api in apis or cases}
    witnesses = {
        (cases[pair.torch_api], input_key(f.phase, f.witness.call)): (f.phase, f.witness)
        for path in baselines_in(SHIPPED)
        for pair in BaselineFile(path).read().pairs.values()
        if not pair.is_in_library and cases.get(pair.torch_api) in chosen
        for f in pair.findings
        # The others cost a process, or dozens of layers, for each run.
        if f.phase in ("forward", "backward")
        # These are in the corpus already.
        and f.circumstance != "model call"
    }
    lines = {case: own for case, own in witness_lines().items() if apis and case not in chosen}
    for case, key in sorted(witnesses):
        line = msgspec.json.encode((case, *witnesses[case, key])).decode()
        lines.setdefault(case, []).append(line)
    changed = [case for case in sorted(chosen) if lines.get(case) != witness_lines().get(case)]
    text = "".join(f"{line}\n" for case in sorted(lines) for line in lines[case])
    write_atomically(WITNESSES, gzip.compress(text.encode(), mtime=0))
    print(f"{sum(map(len, lines.values())):,} witnesses. Changed: {' '.join(changed) or 'none'}")


if __name__ == "__main__":
    main()
