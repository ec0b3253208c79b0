"""Signs, in a pair's result, that its case tests too little."""

from opdiff.record.model import PairResult

REJECTED = "rejected by torch"
"""The note that counts ordinary samples which torch raised on."""


def weaknesses(pair: PairResult) -> list[str]:
    found = [f"never varies, or never leaves out, {name}" for name in pair.unvaried]
    rejected = pair.notes.get(REJECTED, 0)
    # Against itself torch has every kernel, so all else that it accepted was compared.
    if pair.target == "torch" and rejected > pair.compared:
        found.append(f"torch rejects {rejected} of {rejected + pair.compared} samples")
    if pair.status == "harness-error" or (pair.status == "untested" and pair.area == "functions"):
        found.append(f"{pair.status}: {pair.reason}")
    return found
