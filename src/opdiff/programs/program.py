"""A program is what a worker runs, and what a reproducer shows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from opdiff.inputs.dtypes import Data
from opdiff.inputs.values import Call, Tensor
from opdiff.programs import views
from opdiff.programs.dialects import Dialect, imports_of
from opdiff.programs.literals import Literals
from opdiff.programs.spellings import Spelling


@dataclass(frozen=True)
class Program:
    arrays: Mapping[str, Data]
    setup: str
    """Builds the inputs. An error here is not the doing of the API under test."""
    body: str
    """Makes the call and leaves its value in `result`."""
    watched: tuple[str, ...] = ()
    """Inputs that are checked for changes after the call."""
    draws: int = 0
    receiver: str = ""
    """The input that an in-place call should leave its result in."""

    @property
    def imports(self) -> tuple[str, ...]:
        return imports_of(f"{self.setup}\n{self.body}")


@dataclass(frozen=True)
class Side:
    """One framework's way to make a case's calls."""

    dialect: Dialect
    api: str
    spelling: Spelling
    in_place: bool = False
    view: str | None = None

    @property
    def tensors_as_arrays(self) -> bool:
        return self.api.startswith(self.dialect.array_apis)

    def call_text(self, call: Call) -> str:
        """The call alone, for a reader."""
        return replace(self, view=None).program(call).body

    def program(self, call: Call, draws: int = 0, seed: int = 0) -> Program:
        signature = self.spelling.signature
        literals = Literals(self.dialect, self.tensors_as_arrays)
        *lines, expression = self.spelling.write(call, literals)
        setup = literals.setup
        in_place = self.in_place or call.arguments.get("inplace") is True
        first = next(iter(signature.names), "")
        receiver = first if in_place and first in literals.variables else ""
        view = []
        if self.view:
            view = views.definitions(self.view, signature, call, self.dialect, literals.variables)
        if draws:
            if receiver:
                # Each draw needs a tensor of its own to write to.
                steps = (*setup, *lines, f"return {expression}")
                lines = ["def draw():", *(f"    {line}" for line in steps)]
                expression, receiver = "draw()", ""
            if view:
                lines, expression, view = [*view, *lines], f"view(as_numpy({expression}))", []
            # Vision transforms draw from Python's and numpy's generators too.
            seeding = ("random.seed({})", "np.random.seed({})", self.dialect.seed)
            setup = [*(line.format(seed) for line in seeding), *setup]
            expression = f"[{expression} for _ in range({draws})]"
        if any(array.size == 0 for array in literals.arrays.values()):
            setup = [*self.dialect.before_empty_input, *setup]
        if expression != "result":
            lines.append(f"result = {expression}")
        if call.overwritten:
            lines.append(_overwriting(call.overwritten, call.arguments[call.overwritten]))
        if view:
            lines += [*view, views.APPLIED]
        watched = tuple(name for name in literals.variables if name != call.overwritten)
        body = "\n".join(lines)
        return Program(literals.arrays, "\n".join(setup), body, watched, draws, receiver)


def _overwriting(name: str, value: object) -> str:
    # MindSpore's `x[...] = 0` gives x new memory, so a view would look like a copy.
    if isinstance(value, Tensor) and value.ndim:
        return f"for row in range({value.shape[0]}):\n    {name}[row] = 0"
    return f"{name}[...] = 0"


def preceded(program: Program, earlier: Program) -> Program:
    """The program, in a process that has just run another."""
    names = re.compile(rf"\b({'|'.join(earlier.arrays) or '$^'})\b")
    source = names.sub(r"earlier_\1", f"{earlier.setup}\n{earlier.body}")
    lines = ["def earlier_call():", *(f"    {line}" for line in source.splitlines() if line)]
    arrays = {f"earlier_{name}": data for name, data in earlier.arrays.items()}
    setup = "\n".join([*lines, "earlier_call()", program.setup])
    return replace(program, arrays={**arrays, **program.arrays}, setup=setup)


def in_float64(program: Program) -> Program:
    """The same torch program, where integers and Python floats promote to float64."""
    body = "".join(f"    {line}\n" for line in program.body.splitlines())
    return replace(
        program,
        body="torch.set_default_dtype(torch.float64)\n"
        f"try:\n{body}finally:\n    torch.set_default_dtype(torch.float32)",
        watched=(),
    )
