"""Fills in a baseline's entries that lack details, from the vendors' tables."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from opdiff.answers.claims import Evidence, judge_claim
from opdiff.catalogue.claims import Claim, read_claims
from opdiff.catalogue.forms import surface_of
from opdiff.inputs.codec import decode_call
from opdiff.language.translator import english
from opdiff.record.measurement import Identity, Measurement
from opdiff.record.migration import bare_pair
from opdiff.record.model import PairKey, PairResult
from opdiff.search.printing import arguments_text


def fill_in(measurement: Measurement, lacking: Iterable[PairKey], stale: list[PairResult]) -> None:
    """`stale` entries are of format 1, and their details are lacking or from another run."""
    unrun = [bare_pair(key, measurement.target, "untested", False, {}) for key in lacking]
    for pair in unrun:
        pair.reason = "the baseline has no run of it"
        measurement.pairs[pair.key] = pair
    for pair in (*stale, *unrun):
        _judge(pair, measurement.identity)


@cache
def _documented(target: str) -> dict[PairKey, list[Claim]]:
    claims = defaultdict(list)
    for claim in read_claims(target):
        claims[claim.torch_api, claim.target_api].append(claim)
    return dict(claims)


def _judge(pair: PairResult, identity: Identity) -> None:
    claims = _documented(identity.target).get(pair.key, [])
    pair.surface = surface_of(pair.target_api, identity.target)
    pair.undocumented = not claims and identity.target != "torch"
    if pair.status == "missing":
        pair.reason = english(pair.reason_text)
    pair.claims = [judge_claim(claim, Evidence(pair, identity)) for claim in claims]
    for finding in pair.findings:
        finding.call = finding.call or arguments_text(decode_call(finding.witness.call))
