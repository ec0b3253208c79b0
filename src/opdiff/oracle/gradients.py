"""Judges a target's gradients against torch's. docs/verdicts.md gives the rule."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from opdiff.catalogue.policy import ACCUMULATED
from opdiff.inputs import dtypes, stream
from opdiff.inputs.dtypes import Data
from opdiff.language.text import Text, text
from opdiff.oracle.elements import Elements, compare_elements
from opdiff.oracle.precise import Precise
from opdiff.oracle.verdict import NUMERIC, Aspect, Difference, Note, Verdict
from opdiff.programs.gradients import GRADIENTS, OUTPUTS
from opdiff.programs.helpers import defined
from opdiff.workers.outcomes import Outcome, Returned

Arrays = dict[str, Data]
_STEP = 4
"""Epsilons by which the inputs are moved to look for a kink."""
_JUMP = 0.05
"""Of the difference in question."""
_SAME_OUTPUT = 1e-3
_HARMLESS = 1e-3
"""Of the largest element. Backward formulas that are equal on paper differ by this much."""
_FINITE_STEP = 1e-6
_CANCELLATION = 128
"""Epsilons, with room for the cotangent and for sums over a broadcast axis."""
_NOT_TRAINED = "none reaches it, or it is not trained"


def gradients_in(outcome: Outcome | None) -> Arrays:
    """Those that reached their tensor."""
    found = outcome.output.at([GRADIENTS]) if isinstance(outcome, Returned) else None
    items = (found.items if found else None) or {}
    return {str(name): item.data for name, item in items.items() if item.data is not None}


@dataclass(frozen=True)
class GradientJudge:
    """For one sample on which both sides returned."""

    inputs: Mapping[str, Data]
    """The tensors that were differentiated."""
    dtype: str
    """The least precise one in the call."""
    precise: Precise
    moved_by: Callable[[Arrays], Outcome]
    """torch's outcome in float64, with these amounts added to the inputs."""

    def judge(self, verdict: Verdict, is_wanted: Callable[[str], bool]) -> None:
        if not self._has_one_answer(verdict):
            return
        expected, found = gradients_in(verdict.expected), gradients_in(verdict.actual)
        # A tensor that no gradient reaches stays as it is, as it would under a gradient of zero.
        actual = {name: found.get(name, np.zeros_like(data)) for name, data in expected.items()}
        wanted = [name for name in expected if is_wanted(name)]
        verdict.judged.add(Aspect.SHAPE)
        for name in wanted:
            if actual[name].shape != expected[name].shape and expected[name].size:
                summary = text("shape {a}, not {b}", a=actual[name].shape, b=expected[name].shape)
                verdict.differs(Aspect.SHAPE, Difference(summary, (GRADIENTS, name)))
        expected = {n: data for n, data in expected.items() if data.shape == actual[n].shape}
        # Where torch's own gradient is NaN or infinite, there is none to agree with.
        actual = {n: np.where(np.isfinite(data), actual[n], data) for n, data in expected.items()}
        actual |= {n: expected[n] for n in self._cancelled(expected, actual, verdict.expected)}

        first = self._compared(expected, actual, wanted, verdict)
        if first.differences:
            with np.errstate(all="ignore"):
                excused = self._valid_at_kinks(expected, actual)
            if any(where.any() for where in excused.values()):
                rest = {n: np.where(excused[n], expected[n], actual[n]) for n in expected}
                kink = first.differences.get(Aspect.VALUE)
                first = self._compared(expected, rest, wanted, verdict)
                if kink and not first.differences:
                    verdict.differs(Aspect.KINK, replace(kink, in_domain=False, like=Aspect.VALUE))
        verdict.judged |= {*first.judged, Aspect.KINK}
        verdict.notes |= first.notes - {Note.ZERO_SIGN}
        for aspect, difference in first.differences.items():
            name = str(difference.path[-1])
            with np.errstate(all="ignore"):
                graded = self._graded(difference, aspect, expected[name], actual[name])
            if name not in found:
                summary = Text("none reaches it" if name in self.inputs else _NOT_TRAINED)
                graded = replace(graded, summary=summary, like=Aspect.STRUCTURE)
            verdict.differs(aspect, graded)

    def _cancelled(self, expected: Arrays, actual: Arrays, outcome: Outcome | None) -> list[str]:
        """Gradients of zero, as of `x / |x|`, where the target has the rounding of `y / x` left."""
        largest = max((float(abs(y).max(initial=0)) for y in _outputs_in(outcome)), default=0)
        rounding = _CANCELLATION * dtypes.epsilon(self.dtype) * largest
        noise = _CANCELLATION * dtypes.epsilon("float32") * (self.dtype == "float32")

        def is_cancelled(x: Data, ours: Data, theirs: Data) -> bool:
            if ours.any():
                return bool((abs(ours) <= noise).all() and (abs(theirs) <= noise).all())
            return bool(x.shape == ours.shape and x.all() and (abs(theirs * x) <= rounding).all())

        with np.errstate(all="ignore"):
            inputs = ((n, x) for n, x in self.inputs.items() if n in expected)
            return [n for n, x in inputs if is_cancelled(x, expected[n], actual[n])]

    def _graded(
        self, found: Difference, aspect: Aspect, expected: Data, actual: Data
    ) -> Difference:
        gap = np.nan_to_num(actual - expected, posinf=0, neginf=0)
        if aspect is Aspect.ACCURACY:
            largest = abs(expected[np.isfinite(expected)]).max()
            return replace(found, marginal=found.marginal or abs(gap).max() < _HARMLESS * largest)
        name = str(found.path[-1])
        if aspect is Aspect.VALUE and name in self.inputs:
            direction = gap / abs(gap).max()
            ours, theirs = (np.vdot(direction, data).real for data in (expected, actual))
            if abs(self._slope(name, direction) - theirs) < _JUMP * abs(ours - theirs):
                # Such as for the triangle that a Cholesky solver never reads.
                summary = text("{a}; finite differences side with the target", a=found.summary)
                return replace(found, summary=summary, in_domain=False)
        return found

    def _slope(self, name: str, direction: Data) -> float:
        """The central difference of torch's outputs, weighted by the cotangent."""
        step = _FINITE_STEP * (float(abs(self.inputs[name]).max()) or 1.0)
        up, down = (_outputs_in(self.moved_by({name: by * direction})) for by in (step, -step))
        if not up or [data.shape for data in up] != [data.shape for data in down]:
            return float("nan")
        cotangent = defined("cotangent")
        pairs = enumerate(zip(up, down, strict=True))
        return float(
            sum(np.vdot(cotangent(at, a), a - b).real for at, (a, b) in pairs) / (2 * step)
        )

    def _has_one_answer(self, verdict: Verdict) -> bool:
        """Gradients are comparable if the outputs are finite and the same, signs included."""
        ours, theirs = (_outputs_in(side) for side in (verdict.expected, verdict.actual))
        if len(ours) != len(theirs) or any(np.isnan(data).any() for data in self.inputs.values()):
            return False
        near = max(_SAME_OUTPUT, 8 * dtypes.epsilon(self.dtype))
        with np.errstate(all="ignore"):
            return all(
                one.shape == other.shape
                and np.isfinite(one).all()
                and (abs(one - other) <= near * abs(one).max(initial=1e-3)).all()
                for one, other in zip(ours, theirs, strict=True)
            )

    def _compared(
        self, expected: Arrays, actual: Arrays, wanted: list[str], of: Verdict
    ) -> Verdict:
        verdict = Verdict(of.expected, of.actual, judged=set(NUMERIC - {Aspect.DISTRIBUTION}))
        for name in wanted:
            if name in expected and expected[name].size:
                both = (self.dtype, self.dtype)
                elements = Elements((GRADIENTS, name), expected[name], actual[name], both)
                compare_elements(elements, ACCUMULATED, self.precise, verdict)
        return verdict

    def _valid_at_kinks(self, expected: Arrays, actual: Arrays) -> Arrays:
        """The elements that torch's gradient takes close by, or that belong to a tie."""
        gaps = {
            name: np.nan_to_num(actual[name] - expected[name], posinf=0, neginf=0)
            for name in expected
        }
        jump = _JUMP * max(float(abs(gap).max(initial=0)) for gap in gaps.values())
        inputs = {name: data for name, data in self.inputs.items() if name in expected}
        sizes = np.concatenate([[0.0], *(abs(data).ravel() for data in inputs.values())])
        epsilon = max(dtypes.epsilon(self.dtype), dtypes.epsilon("float32"))
        step = _STEP * epsilon * (sizes[np.isfinite(sizes)].max() or 1.0)

        def along(direction: Callable[[str], Data]) -> list[Arrays]:
            moves = ({n: sign * step * direction(n) for n in inputs} for sign in (1, -1))
            seen = [gradients_in(self.moved_by(move)) for move in moves]
            return [found for found in seen if found.keys() >= expected.keys()]

        def jumps(seen: list[Arrays]) -> bool:
            return any((abs(found[n] - expected[n]) > jump).any() for found in seen for n in gaps)

        def noise(name: str) -> Data:
            data = inputs[name]
            return np.reshape(2 * stream.uniform(f"kink/{name}", data.size) - 1, data.shape)

        seen = along(noise)
        if not jump or not jumps(seen):
            return {}
        # A shift of everything keeps ties as they are, so there every valid gradient has one sum.
        level = along(lambda name: np.ones(inputs[name].shape))
        surplus = abs(sum(gaps[name].real.sum() for name in inputs))
        spread = sum(abs(gaps[name]).sum() for name in inputs)
        if len(level) == 2 and not jumps(level) and surplus > 2 * _JUMP * spread:
            return {}
        seen += [expected, *level, *along(lambda name: np.sign(gaps[name].real))]
        seen += along(lambda name: 1.0 * (actual[name] != 0))

        values, counts = np.unique(sizes[1:], return_counts=True)
        excused = {}
        for name, data in actual.items():
            inside = np.isfinite(data)
            for part in (np.real, np.imag):
                nearby = np.stack([part(found[name]) for found in seen])
                inside &= part(data) >= np.fmin.reduce(nearby) - jump
                inside &= part(data) <= np.fmax.reduce(nearby) + jump
            tied = np.isin(abs(inputs[name]), values[counts > 1]) if name in inputs else False
            excused[name] = np.asarray(inside | (tied & np.isfinite(data)))
        return excused


def _outputs_in(outcome: Outcome | None) -> list[Data]:
    found = outcome.output.at([OUTPUTS]) if isinstance(outcome, Returned) else None
    items = (found.items if found else None) or {}
    return [item.data for item in items.values() if item.data is not None]
