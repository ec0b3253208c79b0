"""Decides what fails a run. pytest's items and the exit status both ask here."""

from opdiff.results.model import BaselineUsed, PairResult, Results

_RAN = ("agrees", "diverges")
_NO_LONGER_RUNS = ("unsupported", "missing")


def stopped_running(pair: PairResult) -> bool:
    return pair.baseline_status in _RAN and pair.status in _NO_LONGER_RUNS


def has_news(pair: PairResult) -> bool:
    return stopped_running(pair) or any(finding.new for finding in pair.findings)


def fails(pair: PairResult, baseline: BaselineUsed | None) -> bool:
    is_firm = stopped_running(pair) or any(
        finding.new and not (finding.marginal or finding.erratic or pair.unsteady)
        for finding in pair.findings
    )
    return baseline is not None and baseline.exact and is_firm


def exit_status(results: Results) -> int:
    if not results.complete or any(pair.status == "harness-error" for pair in results.pairs):
        return 2
    return int(any(fails(pair, results.baselines[pair.target]) for pair in results.pairs))
