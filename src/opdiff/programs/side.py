"""Writes the programs of one framework's side of a pair."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

from opdiff.catalogue.fix_library import package_of
from opdiff.inputs.dtypes import Data
from opdiff.inputs.values import USUAL, Call, Tensor
from opdiff.programs import views
from opdiff.programs.compiling import compiled
from opdiff.programs.dialects import Dialect
from opdiff.programs.gradients import differentiated
from opdiff.programs.layers import Layer, LayerCode, state_array
from opdiff.programs.literals import Literals
from opdiff.programs.program import Program
from opdiff.programs.spellings import Spelling
from opdiff.programs.stand_ins import stand_ins

_WEIGHTS_PER_LIMIT = 1_000_000
_ELEMENTS_PER_LIMIT = 200_000
_COMPILING = 2


@dataclass(frozen=True)
class Side:
    """One framework's way to make a case's calls."""

    dialect: Dialect
    api: str
    spelling: Spelling
    in_place: bool = False
    view: str | None = None
    layer: Layer | None = None
    compiles: bool = False

    @property
    def tensors_as_arrays(self) -> bool:
        return self.api.startswith(self.dialect.array_apis)

    def call_text(self, call: Call) -> str:
        """The call alone, for a reader."""
        return replace(self, view=None, layer=None, compiles=False).program(call).body

    def program(self, call: Call, draws: int = 0, seed: int = 0) -> Program:
        """A `seed` of 0 is for a call that is not random."""
        literals, steps = self._written(call)
        ready: list[str] = []
        if self.layer:
            ready, steps = self._layer_code(call, steps).forward()
        *lines, expression = steps
        receiver = self._receiver(call, literals)
        view = []
        if self.view:
            signature = self.spelling.signature
            view = views.definitions(self.view, signature, call, self.dialect, literals.variables)
        if draws:
            if receiver or (self.layer and lines):
                # Each draw needs a tensor of its own to write to.
                inner = (*literals.setup, *lines, f"return {expression}")
                lines = ["def draw():", *(f"    {line}" for line in inner)]
                expression, receiver = "draw()", ""
            if view:
                lines, expression, view = [*view, *lines], f"view(as_numpy({expression}))", []
            expression = f"[{expression} for _ in range({draws})]"
        if expression != "result":
            lines.append(f"result = {expression}")
        if call.overwritten:
            lines.append(_overwriting(call.overwritten, call.arguments[call.overwritten]))
        if view:
            lines += [*view, views.APPLIED]
        program = self._assembled(call, literals, [*ready, *lines], seed)
        watched = tuple(name for name in literals.variables if name != call.overwritten)
        effort = program.effort * (1 + draws / 100)
        return replace(program, watched=watched, draws=draws, receiver=receiver, effort=effort)

    def backward(self, call: Call, variables: Collection[str]) -> Program:
        """The gradients for those of `variables` that the call has, and for a layer's weights."""
        literals, steps = self._written(call)
        only = call.manner.only
        chosen = [name for name in literals.inexact if name in variables]
        chosen = [name for name in chosen if only in ("", name, name.rstrip("0123456789"))]
        # No framework lets a call overwrite the very tensor that is being differentiated.
        receiver = self._receiver(call, literals)
        copy = [f"{receiver} = {receiver} * 1"] * (receiver in chosen)
        kept = []
        if receiver in literals.inexact and not copy:
            # MindSpore's program makes the call twice, and each time needs the first values.
            kept, copy = [f"receiver = {receiver}"], [f"{receiver} = receiver * 1"]
        if self.layer:
            lines = self._layer_code(call, [*steps[:-1], *copy, steps[-1]]).backward(chosen)
        else:
            lines = differentiated(self.dialect.name, [*copy, *steps], chosen, call.manner.twice)
        return self._assembled(call, literals, [*kept, *lines])

    def initial(self, call: Call, seed: int) -> Program:
        """The weights of layers that are new."""
        literals, steps = self._written(call)
        *lines, expression = self._layer_code(call, steps).initial()
        return self._assembled(call, literals, [*lines, f"result = {expression}"], seed)

    def probe(self, call: Call) -> Program:
        """The shapes of torch's weights."""
        literals, steps = self._written(call)
        *lines, expression = self._layer_code(call, steps).probe()
        body = "\n".join([*lines, f"result = {expression}"])
        return Program(literals.arrays, "\n".join(literals.setup), body, effort=20)

    def variables(self, call: Call) -> dict[str, Data]:
        arrays = self._written(call)[0].arrays
        return {name.removesuffix("_data"): data for name, data in arrays.items()}

    def inexact_variables(self, call: Call) -> list[str]:
        return self._written(call)[0].inexact

    def _written(self, call: Call) -> tuple[Literals, list[str]]:
        literals = Literals(self.dialect, self.tensors_as_arrays)
        if call.manner.has_out and (package_of(self.api) or not self.dialect.takes_out):
            call = call.map(lambda value: value)
            call.manner = USUAL
        *lines, expression = self.spelling.write(call, literals)
        last = self._with_writes(call, literals, expression)
        if self.compiles:
            return literals, compiled(self.dialect, [*lines, *last], literals.variables, len(last))
        return literals, [*lines, *last]

    def _with_writes(self, call: Call, literals: Literals, expression: str) -> list[str]:
        first = next(iter(call.arguments), "")
        if call.manner.writes == "to a view" and self._receiver(call, literals):
            return [f"base = {first}[None] * 1", f"{first} = base[0]", expression, "base"]
        if call.manner.writes == "to the result" and not self.in_place:
            # Where the result's elements overlap, the write is undefined.
            is_defined = ["assert y.equal(2 * old)"] * (self.dialect.name == "torch")
            write = [f"y = {expression}", "old = y * 1", "y.add_(old)", *is_defined]
            return [f"{first} = {first} * 1", *write, f"{first} * 1"]
        return [expression]

    def _layer_code(self, call: Call, lines: list[str]) -> LayerCode:
        assert self.layer
        inputs = self.spelling.signature.inputs or ()
        return LayerCode(self.layer, self.dialect, call, lines, inputs)

    def _receiver(self, call: Call, literals: Literals) -> str:
        signature = self.spelling.signature
        in_place = self.in_place or call.arguments.get("inplace") is True
        first = next(iter(signature.inputs or signature.names), "")
        return first if in_place and first in literals.variables else ""

    def _assembled(
        self, call: Call, literals: Literals, lines: list[str], seed: int = 0
    ) -> Program:
        setup = literals.setup
        if seed:
            # Vision transforms draw from Python's and numpy's generators too.
            seeding = ("random.seed({})", "np.random.seed({})", self.dialect.seed)
            setup = [*(line.format(seed) for line in seeding), *setup]
        if any(array.size == 0 for array in literals.arrays.values()):
            setup = [*self.dialect.before_empty_input, *setup]
        shapes = self.layer.shapes_of(call) if self.layer and self.layer.shapes_of else {}
        effort = 1 + sum(map(math.prod, shapes.values())) / _WEIGHTS_PER_LIMIT
        effort += sum(data.size for data in literals.arrays.values()) // _ELEMENTS_PER_LIMIT
        state = {state_array(at): data for at, data in enumerate(call.state.values())}
        program = Program(
            literals.arrays | state, "\n".join(setup), "\n".join(lines), effort=effort
        )
        if supplied := stand_ins(self.dialect, self.api, program):
            program = replace(program, setup="\n".join([*supplied, *setup]))
        if self.compiles:
            return replace(program, effort=effort * _COMPILING, is_compiled=True)
        return program


def _overwriting(name: str, value: object) -> str:
    # MindSpore's `x[...] = 0` gives x new memory, so a view would look like a copy.
    if isinstance(value, Tensor) and value.ndim:
        return f"for row in range({value.shape[0]}):\n    {name}[row] = 0"
    return f"{name}[...] = 0"
