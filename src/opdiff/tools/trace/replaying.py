"""Replays one recorded call through a pair's documented port, and through its fix."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from opdiff.catalogue.fix_library import import_line
from opdiff.catalogue.forms import is_augmented
from opdiff.catalogue.model import Pair
from opdiff.inputs.choices import Sample
from opdiff.language.text import Condition, Phase, Text
from opdiff.language.translator import english
from opdiff.oracle.verdict import Aspect, Note, Verdict
from opdiff.programs.binding import Installed
from opdiff.programs.spellings import Bound, naming
from opdiff.record.finding import Finding, Fix
from opdiff.record.masking import masked
from opdiff.record.model import RAN, PairResult, Status
from opdiff.search.divergence import KINDS, Divergence, severity_of
from opdiff.search.fixes import fixed
from opdiff.search.phases import trials_for
from opdiff.search.ports import documented_port, possible_ports
from opdiff.search.reference import Reference
from opdiff.search.trials import Trials
from opdiff.tools.compare.judging import LONG_SUM
from opdiff.tools.trace.privacy import PrivateFiles
from opdiff.tools.trace.recording import Record
from opdiff.workers.outcomes import Returned
from opdiff.workers.worker import Worker

_ONLY_REBINDS = "it makes a new tensor, so other names for the old one keep its values"


@dataclass
class Replay:
    status: Status
    reason: str = ""
    findings: list[Finding] = field(default_factory=list)
    has_gradients: bool = False


@dataclass(frozen=True)
class Replayer:
    pair: Pair
    reference: Reference
    worker: Worker
    result: PairResult
    """Gathers what the pair's calls have in common."""
    files: PrivateFiles
    entry: Pair | None = None
    """The library's, for this API."""

    def replay(self, sample: Sample, place: str, record: Record) -> Replay:
        """What is news must show in a new process too, or an earlier call may be to blame."""
        result, is_used = self.result, self.worker.can_isolate
        replay = self._replay(sample, place, record)
        known = {(finding.kind, finding.summary) for finding in result.findings}
        if is_used and not known.issuperset((f.kind, f.summary) for f in replay.findings):
            self.worker.isolate()
            replay = self._replay(sample, place, record)
        result.compared += replay.status in RAN
        result.gradients_compared += replay.has_gradients
        return replay

    def _replay(self, sample: Sample, place: str, record: Record) -> Replay:
        pair = self.pair
        self.worker.start()
        installed = self.worker.describe(pair.target_api) if pair.target_api else Installed(True)
        if not installed.exists:
            return Replay("missing", f"{pair.target_api} does not exist")
        ports = possible_ports(pair, self.reference, self.worker, installed)
        forward = documented_port(ports, [sample])
        self._describe(forward, installed, sample)
        verdict = forward.verdict(sample)
        if refusal := verdict.differences.get(Aspect.REFUSED):
            return Replay("unsupported", masked(english(refusal.summary)))
        self._reword_augmented(verdict, record)
        if not verdict.judged or (Note.INCONCLUSIVE in verdict.notes and not verdict.differences):
            return Replay("untested", Note.INCONCLUSIVE.value)
        findings = list(self._findings(forward, sample, place))
        reason, has_gradients = "", False
        if record.trains and (backward := trials_for("backward", forward)):
            gradients = backward.verdict(sample)
            has_gradients = Aspect.VALUE in gradients.judged
            findings += self._findings(backward, sample, place)
            reason = "its backward pass has no kernel" * bool(gradients.shows(Aspect.REFUSED))
        self._try_fix(forward, sample, findings)
        return Replay("diverges" if findings else "agrees", reason, findings, has_gradients)

    def _describe(self, trials: Trials, installed: Installed, sample: Sample) -> None:
        result, side = self.result, trials.side
        result.torch_signatures = list(self.reference.installed.signatures)
        result.target_signatures = list(installed.signatures)
        result.renames |= dict(side.spelling.renames) if isinstance(side.spelling, Bound) else {}
        result.signature, result.is_converted = (
            self.pair.case.signature.text,
            bool(self.pair.port.call),
        )
        result.call = result.call or masked(side.call_text(sample.call))
        result.weights |= self.pair.port.weights.changes(list(sample.call.state))

    def _reword_augmented(self, verdict: Verdict, record: Record) -> None:
        """`x += y` changes `x` either way. Only an alias can tell, and none after `x[i] += y`."""
        difference = verdict.differences.get(Aspect.MUTATION)
        if not difference or not self._is_augmented:
            return
        if record.stores_item:
            del verdict.differences[Aspect.MUTATION]
        else:
            verdict.differences[Aspect.MUTATION] = replace(difference, summary=Text(_ONLY_REBINDS))

    @property
    def _is_augmented(self) -> bool:
        return is_augmented(self.pair.torch_api)

    def _findings(self, trials: Trials, sample: Sample, place: str) -> Iterator[Finding]:
        verdict = trials.verdict(sample)
        for aspect, difference in verdict.differences.items():
            if aspect in KINDS and self._counts(aspect, verdict):
                needs_alias = aspect is Aspect.MUTATION and self._is_augmented
                severity = severity_of(aspect, difference, needs_edge_input=needs_alias)
                condition = Condition(phase=trials.phase, circumstance="line", detail=place)
                divergence = Divergence(aspect, sample, severity, condition)
                finding = self.files.finding(self.pair, trials, divergence, verdict)
                finding.reach = "models"
                yield finding

    def _counts(self, aspect: Aspect, verdict: Verdict) -> bool:
        """The oracle's envelope suits short sums. A real layer adds thousands of terms."""
        if aspect is not Aspect.ACCURACY:
            return aspect is not Aspect.KINK
        difference = verdict.differences[aspect]
        if difference.marginal or verdict.shows(Aspect.VALUE):
            return False
        assert isinstance(verdict.expected, Returned)
        assert isinstance(verdict.actual, Returned)
        ours, theirs = (o.output.at(difference.path) for o in (verdict.expected, verdict.actual))
        if not (ours and theirs and self.pair.case.policy.shared_scale) or ours.data is None:
            return True
        if ours.dtype in ("float16", "bfloat16"):
            return True
        finite = np.isfinite(ours.data)
        gap = np.nan_to_num(abs(ours.data - theirs.data)[finite]).max()
        return bool(gap > LONG_SUM * np.finfo(ours.data.dtype).eps * abs(ours.data[finite]).max())

    def _try_fix(self, port: Trials, sample: Sample, findings: list[Finding]) -> None:
        phases: set[Phase] = {"forward", *(finding.phase for finding in findings)}
        for trials, fix in self._fixes(port, sample) if findings else ():
            if all(self._agrees(trials_for(p, trials), sample) for p in sorted(phases)[::-1]):
                for finding in findings:
                    finding.fix = fix
                return

    def _fixes(self, port: Trials, sample: Sample) -> Iterator[tuple[Trials, Fix]]:
        if self.entry and self.entry is not self.pair:
            name = self.entry.target_api
            ports = possible_ports(self.entry, self.reference, self.worker, Installed(True))
            yield ports[0], Fix.of(import_line(name), [], 1, name)
        if self.pair.port.fix:
            trials = fixed(self.pair, port)
            layer = trials.side.layer
            weights = layer.weights.changes(list(sample.call.state)) if layer else {}
            yield (
                trials,
                Fix(naming(self.pair.port.fix, self.pair.target_api), True, 1, [], weights),
            )

    def _agrees(self, trials: Trials | None, sample: Sample) -> bool:
        verdict = trials.verdict(sample) if trials else None
        if not verdict or not verdict.judged:
            return False
        return not any(self._counts(aspect, verdict) for aspect in verdict.differences)
