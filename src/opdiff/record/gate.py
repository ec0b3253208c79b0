"""Decides what fails a run. pytest's items and the exit status both ask here."""

from opdiff.record.model import BaselineUsed, Finding, PairResult, Results

RAN = ("agrees", "diverges")
SHIFTS = "it may shift from run to run"
_NO_LONGER_RUNS = ("unsupported", "missing")
_BY_KERNEL = ("value", "nonfinite", "gradient", "state", "distribution", "crash", "hang")
_EXACT = "exact:"


def stopped_running(pair: PairResult) -> bool:
    return pair.baseline_status in RAN and pair.status in _NO_LONGER_RUNS


def fails(pair: PairResult, baseline: BaselineUsed | None) -> bool:
    if baseline is None or not baseline.exact or pair.borrowed_baseline:
        return False
    return stopped_running(pair) or any(
        finding.new and not excuse(finding, pair, baseline) for finding in pair.findings
    )


def excuse(finding: Finding, pair: PairResult, baseline: BaselineUsed | None) -> str:
    """Why a finding that its environment's baseline lacks fails nothing, or ""."""
    if baseline is None or not baseline.exact:
        return ""
    if pair.borrowed_baseline:
        return "this environment's baseline lacks the pair"
    if finding.erratic or pair.unsteady:
        return SHIFTS
    if finding.marginal:
        return "the error is marginal"
    if baseline.same_processor:
        return ""
    # Other vector code errs on other inputs, which also leads the search elsewhere.
    erred = any(not f.new and f.kind in _BY_KERNEL for f in pair.findings)
    misled = erred and not _is_wrong_anywhere(finding, pair)
    return "the baseline is from another processor" * (misled or _may_be_the_processor(finding))


def _is_wrong_anywhere(finding: Finding, pair: PairResult) -> bool:
    """Moving or selecting ordinary elements gives one answer on every processor."""
    return finding.severity == "silent" and pair.policy.startswith(_EXACT)


def _may_be_the_processor(finding: Finding) -> bool:
    if finding.kind == "dtype":
        # Paddle skips a model's cast to bfloat16 on a processor that it thinks unfit for it.
        return finding.when == "always" and finding.summary.endswith("not bfloat16")
    return finding.kind in _BY_KERNEL and (finding.slight or finding.severity == "edge")


def exit_status(results: Results) -> int:
    if not results.complete or any(pair.status == "harness-error" for pair in results.pairs):
        return 2
    return int(any(fails(pair, results.baselines[pair.target]) for pair in results.pairs))
