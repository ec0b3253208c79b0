"""The end of a reproducer: the lines that call `reference()` and `target()`, and set `same`."""

from dataclasses import dataclass

from opdiff.oracle.verdict import NUMERIC, Aspect, Difference, Verdict
from opdiff.programs.dialects import TORCH, Dialect
from opdiff.programs.gradients import GRADIENTS
from opdiff.workers.outcomes import Outcome, Output, Returned
from opdiff.workers.worker import HANG_LIMIT, TIME_LIMIT

_RAISES = """
print("torch:", reference())
try:
    print("{name}:", target())
    same = True
except Exception as error:
    print("{name} raises", repr(error))
    same = False
"""
_ACCEPTS = """
def rejects(name, call):
    try:
        print(name, "returns", call())
    except Exception as error:
        print(name, "raises", repr(error))
        return True
    return False


same = rejects("torch", reference) == rejects("{name}", target)
"""
_DIES = """
def survive():
    try:
        print("{name}:", target())
    except Exception as error:
        print("{name} raises", repr(error))


child = multiprocessing.get_context("fork").Process(target=survive)
child.start()
child.join({seconds})
print("the child", "still runs" if child.is_alive() else f"ended with code {{child.exitcode}}")
same = child.exitcode == 0
child.kill()
"""
_OUTLINE = """
def outline(value):
    if isinstance(value, dict):
        return {key: outline(item) for key, item in value.items()}
    return [outline(item) for item in value] if isinstance(value, (list, tuple)) else value is None


"""
_FREQUENCY = """
def frequency(draws):
    draws = np.real(draws).reshape(len(draws), -1).astype(float)
    draws = np.nan_to_num(draws, nan=1e9, posinf=1e9, neginf=-1e9)
    return np.mean({event})


"""


@dataclass(frozen=True)
class Ending:
    verdict: Verdict
    aspect: Aspect
    kind: str
    dialect: Dialect
    has_draws: bool
    patience: float

    def source(self, difference: Difference) -> str:
        name = "target" if self.dialect is TORCH else self.dialect.name
        match self.aspect:
            case Aspect.CRASH | Aspect.HANG:
                seconds = max(HANG_LIMIT, TIME_LIMIT * self.patience)
                return _DIES.format(name=name, seconds=f"{seconds:g}")
            case Aspect.RAISES:
                return _RAISES.format(name=name)
            case Aspect.ACCEPTS:
                return _ACCEPTS.format(name=name)
        helper, expected, actual, same = self._comparison(difference)
        lines = [f"{helper}expected = {expected}", f"actual = {actual}"]
        if difference.event:
            lines.append(f"print({f'The share of draws in which {difference.event}:'!r})")
        elif difference.variable:
            lines.append(f'print("{difference.variable} after the call:")')
        lines += ['print("torch:", expected)', f'print("{name}:", actual)']
        if self.aspect in NUMERIC and (at := _element(difference)):
            # numpy prints few digits, and leaves out the middle of a long array.
            lines.append(f'print("at {at}:", actual{at}.item(), "against", expected{at}.item())')
        return "\n".join([*lines, f"same = {same}"])

    def _comparison(self, difference: Difference) -> tuple[str, str, str, str]:
        """A helper function, what to take from each side, and the test of the two."""
        first = "[0]" if self.has_draws else ""
        place = first + "".join(f"[{key!r}]" for key in difference.path)
        ours, theirs = f"reference(){place}", f"target(){place}"
        equal = "actual == expected"
        if self.aspect is Aspect.STRUCTURE and self.kind == "gradient":
            take = f"[{GRADIENTS!r}].get({difference.path[-1]!r})"
            return "", f"reference(){take}", f"target(){take}", "actual is not None"
        if self.aspect is Aspect.STRUCTURE:
            return _OUTLINE, ours, theirs, "outline(actual) == outline(expected)"
        if self.aspect is Aspect.FORM:
            return "", f"type({ours}).__name__", f"type({theirs}).__name__", equal
        if self.aspect is Aspect.MUTATION:
            ours, theirs = (f"np.array({side}.tolist())" for side in (ours, theirs))
            return "", ours, theirs, "np.array_equal(actual, expected, equal_nan=True)"

        sides = [
            (ours, TORCH, _leaf(self.verdict.expected, difference), "reference()"),
            (theirs, self.dialect, _leaf(self.verdict.actual, difference), "target()"),
        ]
        if sides[0][2].form == "str":
            return "", ours, theirs, equal
        if sides[0][2].data is None:
            ours, theirs = (f'str({side}).split(".")[-1].lower()' for side in (ours, theirs))
            return "", ours, theirs, equal
        if self.aspect is Aspect.DTYPE:
            ours, theirs = (_dtype_name(code, leaf) for code, _, leaf, _ in sides)
            return "", ours, theirs, equal
        close = f"abs(actual - expected) <= {difference.tolerance:.2g}"
        if self.has_draws:
            ours, theirs = (
                f"[{_to_numpy('draw', dialect, leaf)} for draw in {call}]"
                for _, dialect, leaf, call in sides
            )
            if self.aspect is Aspect.SHAPE:
                return "", f"{{d.shape for d in {ours}}}", f"{{d.shape for d in {theirs}}}", equal
            helper = _FREQUENCY.format(event=difference.event)
            return helper, f"frequency({ours})", f"frequency({theirs})", close

        ours, theirs = (_to_numpy(code, dialect, leaf) for code, dialect, leaf, _ in sides)
        if self.aspect is Aspect.DISTRIBUTION:
            helper = _FREQUENCY.format(event=difference.event)
            return helper, f"frequency({ours})", f"frequency({theirs})", close
        if self.aspect is Aspect.SHAPE:
            return "", f"{ours}.shape", f"{theirs}.shape", equal
        return "", ours, theirs, _element_test(difference, [leaf for _, _, leaf, _ in sides])


def _element(difference: Difference) -> str:
    return f"[{', '.join(map(str, difference.index))}]" if difference.index else ""


def _element_test(difference: Difference, leaves: list[Output]) -> str:
    actual, expected = (f"{side}{_element(difference)}.item()" for side in ("actual", "expected"))
    if any(leaf.data is not None and leaf.data.dtype.kind in "fc" for leaf in leaves):
        # The oracle's envelope lies around the float64 result. torch is well inside it, so
        # half its width from torch still separates a right answer from this one.
        tolerance = f"rtol=0, atol={difference.tolerance / 2:.2g}"
        return f"np.isclose({actual}, {expected}, {tolerance}, equal_nan=True)"
    if difference.tolerance:
        return f"abs({actual} - {expected}) <= {difference.tolerance:g}"
    return f"{actual} == {expected}"


def _leaf(outcome: Outcome | None, difference: Difference) -> Output:
    assert isinstance(outcome, Returned)
    leaf = outcome.output.at(difference.path)
    assert leaf is not None
    return leaf


def _to_numpy(code: str, dialect: Dialect, leaf: Output) -> str:
    if leaf.form != "tensor":
        return f"np.asarray({code})"
    return (dialect.bfloat16_to_numpy if leaf.dtype == "bfloat16" else dialect.to_numpy).format(
        code
    )


def _dtype_name(code: str, leaf: Output) -> str:
    if leaf.form != "tensor":
        return f"np.asarray({code}).dtype.name"
    return f'str({code}.dtype).split(".")[-1].lower()'
