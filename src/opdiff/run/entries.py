"""What a pair's entry in the results holds before anything has run."""

from opdiff.answers.claims import Evidence, judge_claim
from opdiff.catalogue.forms import surface_of
from opdiff.catalogue.model import Pair, Row
from opdiff.record.model import PairResult, Status


def blank_result(row: Row, status: Status) -> PairResult:
    result = PairResult(
        torch_api=row.torch_api,
        target=row.target,
        target_api=row.target_api,
        status=status,
        surface=surface_of(row.target_api, row.target),
        area=row.claims[0].area if row.claims else "",
        undocumented=not row.claims and row.target != "torch",
    )
    if isinstance(row, Pair):
        result.operation = row.case.name
        result.family = row.case.family
        result.policy = str(row.case.policy)
    result.claims = [judge_claim(claim, Evidence(result)) for claim in row.claims]
    return result


def unrun_result(row: Row, reason: str = "opdiff has no case for it yet") -> PairResult:
    result = blank_result(row, "excluded" if row.exclusion else "untested")
    result.reason = row.exclusion or reason
    return result
