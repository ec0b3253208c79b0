"""Writes the corpus's witnesses anew, from the shipped baselines of all targets and versions.

Then run `opdiff run --profile full` and accept it: a pair may differ on another's witness.
"""

import gzip

import msgspec

from opdiff.catalogue.pairs import all_pairs
from opdiff.check.corpus import WITNESSES
from opdiff.files import write_atomically
from opdiff.record.baseline import SHIPPED, BaselineFile
from opdiff.record.library import baselines_in
from opdiff.record.outcomes import input_key


def main() -> None:
    cases = {pair.torch_api: pair.case.name for pair in all_pairs()}
    witnesses = {
        (cases[pair.torch_api], input_key(f.phase, f.witness.call)): (f.phase, f.witness)
        for path in baselines_in(SHIPPED)
        for pair in BaselineFile(path).read().pairs.values()
        if not pair.is_in_library
        for f in pair.findings
        # The others cost a process, or dozens of layers, for each run.
        if f.phase in ("forward", "backward")
        # These are in the corpus already.
        and f.circumstance != "model call"
    }
    lines = [(case, *witnesses[case, key]) for case, key in sorted(witnesses)]
    write_atomically(WITNESSES, gzip.compress(msgspec.json.Encoder().encode_lines(lines), mtime=0))
    print(f"{WITNESSES}: {len(lines):,} witnesses")


if __name__ == "__main__":
    main()
