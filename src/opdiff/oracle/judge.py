"""Judges a target's outcome against torch's: structure, shape, dtype and value, each apart."""

from dataclasses import dataclass, replace

from opdiff.catalogue.policy import ACCUMULATED, Policy
from opdiff.errors import CaseError
from opdiff.inputs import dtypes
from opdiff.language.text import Text, text, verbatim
from opdiff.oracle.distribution import compare_draws
from opdiff.oracle.elements import Elements, compare_elements
from opdiff.oracle.precise import Precise
from opdiff.oracle.refusals import is_refusal
from opdiff.oracle.verdict import Aspect, Difference, Note, Path, Verdict
from opdiff.programs.layers import OUTPUT, STATE, UNLOADED
from opdiff.programs.views import RAW, VIEWED
from opdiff.workers.outcomes import Died, Outcome, Output, Raised, Returned

_FORMS = {
    "tensor": "a tensor",
    "array": "a numpy array",
    "image": "a PIL image",
    "number": "a Python number",
    "str": "a string",
    "dtype": "a dtype",
    "sequence": "a sequence",
    "dict": "a dict",
}


def is_an_answer(expected: Outcome) -> bool:
    """Whether torch's outcome says what should happen: a result, or "this input is wrong".

    A target that takes more dtypes or overloads than torch harms no one.
    """
    if isinstance(expected, Raised):
        return expected.error != "TypeError" and not is_refusal("torch", expected)
    return isinstance(expected, Returned)


@dataclass(frozen=True)
class Judge:
    target: str
    policy: Policy
    arrays_are_tensors: bool = False
    has_view: bool = False
    has_state: bool = False
    precision: tuple[str, str] | None = None
    """For a view's arrays: the dtypes that the frameworks computed in."""

    def __call__(self, expected: Outcome, actual: Outcome, precise: Precise) -> Verdict:
        verdict = Verdict(expected, actual)
        accepted = isinstance(expected, Returned)
        if isinstance(actual, Died):
            aspect = Aspect.HANG if actual.hung else Aspect.CRASH
            verdict.differs(aspect, Difference(actual.text))
        elif isinstance(actual, Raised) and is_refusal(self.target, actual):
            if accepted:
                verdict.differs(Aspect.REFUSED, Difference(verbatim(actual)))
        elif isinstance(actual, Raised):
            verdict.judged |= {Aspect.CRASH, Aspect.HANG}
            if accepted:
                verdict.differs(Aspect.RAISES, Difference(verbatim(actual)))
            elif "unexpected keyword" not in actual.message:
                verdict.judged.add(Aspect.ACCEPTS)
        elif isinstance(expected, Returned):
            verdict.judged |= {Aspect.CRASH, Aspect.HANG, Aspect.RAISES, Aspect.REFUSED}
            verdict.judged |= {Aspect.ACCEPTS, Aspect.STRUCTURE, Aspect.MUTATION}
            compare = self._compare_through_view if self.has_view else self._compare
            compare = self._compare_layer if self.has_state else compare
            compare((), expected.output, actual.output, precise, verdict)
            for name in sorted(expected.changed ^ actual.changed):
                does = "changes {name}" if name in actual.changed else "does not change {name}"
                verdict.differs(Aspect.MUTATION, Difference(text(does, name=name), variable=name))
        else:
            verdict.judged |= {Aspect.CRASH, Aspect.HANG}
            summary = text("returns, where torch raises {raw}", raw=expected)
            verdict.differs(Aspect.ACCEPTS, Difference(summary))
        return verdict

    def _compare_layer(
        self, path: Path, expected: Output, actual: Output, precise: Precise, verdict: Verdict
    ) -> None:
        assert expected.items
        assert actual.items
        self._compare((OUTPUT,), expected.items[OUTPUT], actual.items[OUTPUT], precise, verdict)
        ours, theirs = (
            dict(side.items[STATE].items or {}) for side in (expected, actual) if side.items
        )
        dtype = expected.items[OUTPUT].coarsest or "float32"
        judge = replace(self, policy=ACCUMULATED, precision=(dtype, dtype))
        found = Verdict(verdict.expected, verdict.actual)
        if lacking := [str(name) for name in ours if name not in theirs]:
            summary = text("has no {raw}", raw=", ".join(lacking))
            found.differs(Aspect.STRUCTURE, Difference(summary, (STATE,)))
        verdict.judged.add(Aspect.STATE)
        for name in ours:
            if name in theirs and name != UNLOADED:
                judge._compare((STATE, name), ours[name], theirs[name], precise, found)
        for aspect, difference in found.differences.items():
            if not difference.marginal:
                verdict.differs(Aspect.STATE, replace(difference, like=aspect))

    def _compare_through_view(
        self, path: Path, expected: Output, actual: Output, precise: Precise, verdict: Verdict
    ) -> None:
        assert expected.items
        assert actual.items
        raw = (expected.items[RAW], actual.items[RAW])
        outward = replace(self, policy=replace(self.policy, values=False))
        outward._compare((*path, RAW), *raw, precise, verdict)
        if not verdict.differences.keys().isdisjoint((Aspect.STRUCTURE, Aspect.SHAPE)):
            return
        if expected.items[VIEWED].form == "object":
            verdict.notes.add(Note.INCONCLUSIVE)
            return
        ours, theirs = (output.coarsest for output in raw)
        inward = replace(self, precision=(ours, theirs))
        inward._compare(
            (*path, VIEWED), expected.items[VIEWED], actual.items[VIEWED], precise, verdict
        )

    def _compare(
        self, path: Path, expected: Output, actual: Output, precise: Precise, verdict: Verdict
    ) -> None:
        if _outline(expected) != _outline(actual):
            summary = _not(_describe(actual), _describe(expected))
            verdict.differs(Aspect.STRUCTURE, Difference(summary, path))
            return
        if expected.items is not None and actual.items is not None:
            for key, item in expected.items.items():
                self._compare((*path, key), item, actual.items[key], precise, verdict)
            return

        verdict.judged.add(Aspect.FORM)
        stands_in = self.arrays_are_tensors and (expected.form, actual.form) == ("tensor", "array")
        if expected.form != actual.form and not stands_in:
            summary = _not(_describe(actual), _describe(expected))
            verdict.differs(Aspect.FORM, Difference(summary, path))
        if expected.data is None or actual.data is None:
            verdict.judged.add(Aspect.VALUE)
            if expected.text != actual.text:
                verdict.differs(Aspect.VALUE, Difference(_not(actual.text, expected.text), path))
            return

        verdict.judged |= {Aspect.SHAPE, Aspect.DTYPE}
        # A Python number has no dtype to set against a tensor's.
        comparable = (expected.form == "number") == (actual.form == "number") and not self.precision
        if comparable and expected.dtype != actual.dtype:
            verdict.differs(Aspect.DTYPE, Difference(_not(actual.dtype, expected.dtype), path))
        both_dtypes = (expected.dtype, actual.dtype)
        if self.precision and all(self.precision) and dtypes.is_inexact(expected.dtype):
            both_dtypes = self.precision
        if expected.data.shape != actual.data.shape:
            summary = text("shape {a}, not {b}", a=actual.data.shape, b=expected.data.shape)
            verdict.differs(Aspect.SHAPE, Difference(summary, path))
        elif not (self.policy.values and expected.data.size):
            return
        elif self.policy.pooled and expected.data.ndim:
            elements = Elements(path, expected.data, actual.data, both_dtypes)
            compare_draws(elements, self.policy, verdict)
        elif not self.policy.draws:
            elements = Elements(path, expected.data, actual.data, both_dtypes)
            compare_elements(elements, self.policy, precise, verdict)
        elif expected.draws is None:
            raise CaseError("a random case must return one array whose shape is the same each draw")
        elif actual.draws is None:
            verdict.differs(Aspect.SHAPE, Difference(Text("the shape varies between draws"), path))
        else:
            elements = Elements(path, expected.draws, actual.draws, both_dtypes)
            compare_draws(elements, self.policy, verdict)


def _outline(output: Output) -> object:
    """Lists and tuples count as alike, and so do named and plain tuples."""
    return output.data is None if output.items is None else (output.form, frozenset(output.items))


def _describe(output: Output) -> Text:
    form = Text(_FORMS[output.form]) if output.form in _FORMS else verbatim(output.text)
    return form if output.items is None else text("{form} of {n}", form=form, n=len(output.items))


def _not(actual: object, expected: object) -> Text:
    return text("{a}, not {b}", a=actual, b=expected)
