"""Says whether a pair's result bears out what a vendor's table claims of it."""

from dataclasses import dataclass

from opdiff.catalogue.claims import TABLES, Claim
from opdiff.language.options import WITH_OUT, subject
from opdiff.language.text import Text, text
from opdiff.language.translator import english
from opdiff.record.finding import Finding
from opdiff.record.measurement import Identity
from opdiff.record.model import ClaimVerdict, PairResult, VendorClaim
from opdiff.versions import is_before

_MINDSPORE_MAY_LACK = frozenset(
    {"out", "layout", "device", "requires_grad", "pin_memory", "memory_format", "stable"}
    | {"sparse_grad", "size_average", "reduce"}
)
"""Its tables' "Consistent" expressly allows these to be absent, and fewer dtypes."""
_LATER_RELEASE = "The table was written for a later release."
_OTHER_PACKAGES = ("paddlenlp.",)
Judgement = tuple[ClaimVerdict, Text, list[Finding]]
"""The verdict, its reason, and the findings behind it."""


@dataclass(frozen=True)
class Evidence:
    result: PairResult
    identity: Identity | None = None
    """None before anything has run."""
    is_converted: bool = False
    """The call had to be rewritten by hand, beyond names."""
    namesake: str = ""
    """For a composed pair: the target's API of the same name, if it has one by now."""


def judge_claim(claim: Claim, evidence: Evidence) -> VendorClaim:
    identity, table = evidence.identity, TABLES[claim.source]
    if identity and identity.version and is_before(identity.version, table.since):
        judgement: Judgement = "not testable here", Text(_LATER_RELEASE), []
    else:
        judgement = weigh(claim, evidence)
    verdict, grounds, findings = judgement
    if identity and verdict in ("contradicted", "documented difference gone"):
        template = "{a} The claim is from {source}; measured with {b}."
        grounds = text(template, a=grounds, source=Text(table.title), b=identity.versions)
    own = (table.title, claim.claim, list(claim.absent), verdict)
    judged = VendorClaim(*own, english(grounds), [finding.id for finding in findings], grounds)
    if verdict == "contradicted":
        is_ordinary = not findings or any(finding.is_ordinary for finding in findings)
        judged.extent = "ordinary calls" if is_ordinary else "corners"
    elif claim.claim == "differs":
        untold = (f for f in evidence.result.findings if f.is_ordinary and not f.documented)
        judged.left_out = [finding.id for finding in untold if not _is_allowed(finding, claim)]
    return judged


def weigh(claim: Claim, evidence: Evidence) -> Judgement:
    """Whichever table the claim is from, and whichever release that was written for."""
    result = evidence.result
    if evidence.identity and evidence.identity.mode == "compiled":
        return "not testable here", Text("The table speaks of calls that are not compiled."), []
    if claim.claim == "composed" and evidence.namesake:
        return "documented difference gone", text("{name} exists.", name=evidence.namesake), []
    table = TABLES.get(claim.source)
    is_ahead = (
        table and table.is_for_development and claim.target_api.startswith(f"{claim.target}.")
    )
    if result.status == "missing" and is_ahead:
        return "not testable here", Text("Only the development branch may have this name."), []
    if result.status == "missing" and not claim.target_api.startswith(_OTHER_PACKAGES):
        return "contradicted", text("{a}.", a=result.reason_text), []
    if result.status not in ("agrees", "diverges"):
        return "not testable here", text("The pair is {a}.", a=Text(result.status)), []
    if result.bare:
        return _from_baseline_alone(claim, result.findings)
    if claim.claim == "composed":
        return "documented difference confirmed", Text("The target has no API of this name."), []

    firm = [finding for finding in result.findings if not finding.marginal]
    if claim.claim == "differs":
        return _documented_difference(firm, evidence)
    return _consistency(claim, firm)


def _consistency(claim: Claim, firm: list[Finding]) -> Judgement:
    if against := [finding for finding in firm if not _is_allowed(finding, claim)]:
        return (
            "contradicted",
            text("{n} finding(s) lie outside what it allows.", n=len(against)),
            against,
        )
    return "holds", Text("It allows what was found." if firm else ""), []


def _from_baseline_alone(claim: Claim, findings: list[Finding]) -> Judgement:
    """A slight edge case may be marginal, and a crash may be on input that torch rejects."""
    firm = [
        f
        for f in findings
        if f.kind not in ("crash", "hang") and not (f.slight and f.severity == "edge")
    ]
    if claim.claim == "differs" and firm:
        return "documented difference confirmed", Text("The results differ."), firm
    if claim.claim not in ("differs", "composed"):
        judgement = _consistency(claim, firm)
        if judgement[0] == "contradicted" or len(firm) == len(findings):
            return judgement
    return "not testable here", Text("The baseline alone cannot tell."), []


def _documented_difference(findings: list[Finding], evidence: Evidence) -> Judgement:
    result = evidence.result
    if told := [finding for finding in findings if finding.documented or not finding.reach]:
        return "documented difference confirmed", Text("The results differ."), told
    if result.renames or evidence.is_converted:
        return "documented difference confirmed", Text("The call must be written differently."), []
    if findings:
        return "not testable here", Text("It differs, but not as its page says."), []
    if result.limits or not all(result.dtypes.values()):
        return "not testable here", Text("It agrees where it has a kernel, but lacks some."), []
    return "documented difference gone", Text("No difference shows for torch's parameters."), []


def _is_allowed(finding: Finding, claim: Claim) -> bool:
    # A claim is about calls that work in torch.
    if finding.kind == "accepts" or finding.torch_rejects:
        return True
    if finding.circumstance == "kink" or (finding.documented and claim.claim != "same"):
        return True
    needed = finding.witness.choices
    if WITH_OUT in needed:
        needed = {**needed, "out": ""}
    if finding.is_of_spelling and not claim.promises_drop_in:
        return True
    absent = set(claim.absent)
    if claim.target == "mindspore":
        absent |= _MINDSPORE_MAY_LACK
        # Its transforms have no tensors, and `mint` lacks some backward kernels on the CPU.
        is_of_type = any(name.endswith(".dtype") or name == "img" for name in needed)
        is_of_device = finding.phase == "backward" and ".mint." in claim.target_api
        if finding.kind == "raises" and (is_of_type or is_of_device):
            return True
    return not absent.isdisjoint(map(subject, needed))
