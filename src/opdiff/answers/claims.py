"""Says whether a pair's result bears out what a vendor's table claims of it."""

from dataclasses import dataclass

from opdiff.catalogue.claims import TABLES, Claim
from opdiff.record.model import ClaimVerdict, Finding, PairResult, VendorClaim
from opdiff.search.wording import subject
from opdiff.versions import is_before

_MINDSPORE_MAY_LACK = frozenset(
    {"out", "layout", "device", "requires_grad", "pin_memory", "memory_format", "stable"}
    | {"sparse_grad", "size_average", "reduce"}
)
"""Its tables' "Consistent" expressly allows these to be absent, and fewer dtypes."""
_OTHER_PACKAGES = ("paddlenlp.",)
Judgement = tuple[ClaimVerdict, str, list[Finding]]
"""The verdict, its reason, and the findings behind it."""


@dataclass(frozen=True)
class Evidence:
    result: PairResult
    measured: str = ""
    """The versions that ran."""
    is_converted: bool = False
    """The call had to be rewritten by hand, beyond names."""
    namesake: str = ""
    """For a composed pair: the target's API of the same name, if it has one by now."""
    version: str = ""
    """The target's."""
    is_compiled: bool = False
    is_bare: bool = False
    """Only a baseline's entry, which lacks the renames, the dtypes and what torch gave."""


def judge_claim(claim: Claim, evidence: Evidence) -> VendorClaim:
    if evidence.version and is_before(evidence.version, TABLES[claim.source].since):
        judgement: Judgement = "not testable here", "The table was written for a later release.", []
    else:
        judgement = weigh(claim, evidence)
    verdict, because, findings = judgement
    source = TABLES[claim.source].title
    if verdict in ("contradicted", "documented difference gone"):
        because += f" The claim is from {source}; measured with {evidence.measured}."
    ids = [finding.id for finding in findings]
    return VendorClaim(source, claim.claim, list(claim.absent), verdict, because, ids)


def weigh(claim: Claim, evidence: Evidence) -> Judgement:
    """Whichever table the claim is from, and whichever release that was written for."""
    result = evidence.result
    if evidence.is_compiled:
        return "not testable here", "The table speaks of calls that are not compiled.", []
    if claim.claim == "composed" and evidence.namesake:
        return "documented difference gone", f"{evidence.namesake} exists.", []
    if result.status == "missing" and not claim.target_api.startswith(_OTHER_PACKAGES):
        return "contradicted", f"{result.reason}.", []
    if result.status not in ("agrees", "diverges"):
        return "not testable here", f"The pair is {result.status}.", []
    if evidence.is_bare:
        return _from_baseline_alone(claim, result.findings)
    if claim.claim == "composed":
        return "documented difference confirmed", "The target has no API of this name.", []

    firm = [finding for finding in result.findings if not finding.marginal]
    if claim.claim == "differs":
        return _documented_difference(firm, evidence)
    return _consistency(claim, firm)


def _consistency(claim: Claim, firm: list[Finding]) -> Judgement:
    if against := [finding for finding in firm if not _is_allowed(finding, claim)]:
        return "contradicted", f"{len(against)} finding(s) lie outside what it allows.", against
    return "holds", "It allows what was found." if firm else "", []


def _from_baseline_alone(claim: Claim, findings: list[Finding]) -> Judgement:
    """A slight edge case may be marginal, and a crash may be on input that torch rejects."""
    firm = [
        f
        for f in findings
        if f.kind not in ("crash", "hang") and not (f.slight and f.severity == "edge")
    ]
    if claim.claim == "differs" and firm:
        return "documented difference confirmed", "The results differ.", firm
    if claim.claim not in ("differs", "composed"):
        judgement = _consistency(claim, firm)
        if judgement[0] == "contradicted" or len(firm) == len(findings):
            return judgement
    return "not testable here", "The baseline alone cannot tell.", []


def _documented_difference(findings: list[Finding], evidence: Evidence) -> Judgement:
    """The tables' free text is not matched to findings, so any difference confirms one."""
    result = evidence.result
    if findings:
        return "documented difference confirmed", "The results differ.", findings
    if result.renames or evidence.is_converted:
        return "documented difference confirmed", "The call must be written differently.", []
    if result.limits or not all(result.dtypes.values()):
        return "not testable here", "It agrees where it has a kernel, but lacks some.", []
    return "documented difference gone", "No difference shows for torch's parameters.", []


def _is_allowed(finding: Finding, claim: Claim) -> bool:
    # A claim is about calls that work in torch.
    if finding.kind == "accepts" or finding.torch_rejects:
        return True
    needed = finding.witness.choices
    absent = set(claim.absent)
    if claim.target == "mindspore":
        absent |= _MINDSPORE_MAY_LACK
        if finding.kind == "raises" and any(name.endswith(".dtype") for name in needed):
            return True
    return not absent.isdisjoint(map(subject, needed))
