"""Programs that build a layer, give it weights, put it in a mode and call it."""

import ast
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from opdiff.catalogue.weights import Weights
from opdiff.errors import CaseError
from opdiff.inputs import dtypes
from opdiff.inputs.values import WEIGHTS, Call, Tensor, Use
from opdiff.programs import layer_helpers
from opdiff.programs.dialects import Dialect
from opdiff.programs.gradients import GRADIENTS, differentiated

OUTPUT, STATE = "output", "state"
TRAINED, UNLOADED = layer_helpers.TRAINED, layer_helpers.UNLOADED
Shapes = Mapping[str, tuple[int, ...]]

_POOL = 300
_MOST_BUILDS = 60
_MOST_TENSORS = 240
_MOST_ELEMENTS = 2_000_000


@dataclass(frozen=True)
class Layer:
    """What one side knows of a layer's weights. The default is a layer that has none."""

    shapes_of: Callable[[Call], Shapes] | None = None
    """Those of torch's parameters and buffers."""
    weights: Weights = field(default_factory=Weights)
    is_lazy: bool = False


def state_array(place: int) -> str:
    return f"state{place}_values"


class LayerCode:
    """Code that assigns `layer` and then uses it, cut in two at that point."""

    def __init__(
        self,
        layer: Layer,
        dialect: Dialect,
        call: Call,
        lines: Sequence[str],
        inputs: Sequence[str],
    ) -> None:
        self._layer = layer
        self._dialect = dialect
        self._call = call
        self._inputs = inputs
        cut = _end_of_construction("\n".join(lines))
        # Such as `hx = (hx0, hx1)`, which must be made from the tensors being differentiated.
        assigned = re.compile(rf"({'|'.join(inputs) or '$^'}) = .*\b\1\d")
        self._build = list(lines[:cut])
        self._steps = [*filter(assigned.match, self._build), *lines[cut:]]
        if layer.is_lazy and dialect.name == "torch":
            self._build += [*self._cast(), *self._steps]

    def probe(self) -> list[str]:
        shapes = "{name: str(tuple(x.shape)) for name, x in torch_tensors(layer).items()}"
        return [*self._build, shapes]

    def forward(self) -> tuple[list[str], list[str]]:
        """The lines that make the layer ready, and those that call it, ending in an expression."""
        if not self._layer.shapes_of:
            return self._ready(), self._steps
        *steps, expression = self._steps
        state = f"{self._dialect.name}_state(layer, shapes, names)"
        return self._ready(), [*steps, f'{{"{OUTPUT}": {expression}, "{STATE}": {state}}}']

    def backward(self, variables: Sequence[str]) -> list[str]:
        name, manner = self._dialect.name, self._call.manner
        if not self._layer.shapes_of:
            return [*self._ready(), *differentiated(name, self._steps, variables, manner.twice)]
        freezing = [] if manner.only in ("", WEIGHTS) else [f"{name}_freeze(layer)"]
        found = f'result["{GRADIENTS}"]'
        return [
            *self._ready(),
            *freezing,
            *differentiated(name, self._steps, variables, manner.twice, f"{name}_trained(layer)"),
            f"{found} = {{name: {found}[name] for name in {list(variables)}}}"
            f" | in_torch_layout({found}, shapes, names)",
        ]

    def initial(self) -> list[str]:
        """Enough new layers for the smallest tensor to show its distribution."""
        assert self._layer.shapes_of
        sizes = [max(math.prod(shape), 1) for shape in self._layer.shapes_of(self._call).values()]
        wanted = math.ceil(_POOL / min(sizes, default=_POOL))
        affordable = (_MOST_TENSORS // max(len(sizes), 1), _MOST_ELEMENTS // max(sum(sizes), 1))
        count = max(min(wanted, _MOST_BUILDS, *affordable), 1)
        return [
            "def build():",
            *(f"    {line}" for line in (*self._build, "return layer")),
            *self._tables(),
            f"{self._dialect.name}_initial(build, {count}, shapes, names)",
        ]

    def _ready(self) -> list[str]:
        dialect, use = self._dialect, self._call.use
        lines = list(self._build)
        if self._layer.shapes_of:
            own = ", ".join(f"{n!r}: {state_array(at)}" for at, n in enumerate(self._call.state))
            load = f"{dialect.name}_load(layer, shapes, names{f', {{{own}}}' * bool(own)})"
            lines += [*self._cast(), *self._tables(), load]
        if use is Use.EVAL:
            lines.append(dialect.evaluate)
        elif use is not Use.AS_BUILT:
            lines.append(dialect.train)
        if use in (Use.REPEATED, Use.TRAINED):
            first = self._inputs[0]
            lines += [f"def warm({first}):", *(f"    {line}" for line in self._steps)]
            lines += [f"warm({first} * 2)", f"warm({first} * -0.5)"]
        return lines + [dialect.evaluate] * (use is Use.TRAINED)

    def _tables(self) -> list[str]:
        assert self._layer.shapes_of
        shapes = dict(self._layer.shapes_of(self._call))
        return [f"shapes = {shapes}", f"names = {self._layer.weights.changes(list(shapes))}"]

    def _cast(self) -> list[str]:
        """The layer takes the dtype of its own weights, or else of its first inexact input."""
        leaves = Call(inputs=[self._call.arguments.get(name) for name in self._inputs]).leaves()
        found = (x.dtype for x in leaves if isinstance(x, Tensor) and x.dtype in dtypes.FLOATS)
        own = self._call.state_dtype
        dtype = own.name if own else next(found, "float32")
        return [self._dialect.cast.format(self._dialect.dtype(dtype))] * (dtype != "float32")


@lru_cache(maxsize=1024)
def _end_of_construction(source: str) -> int:
    """The last line of the last statement that assigns `layer`."""
    ends = [
        statement.end_lineno or 0
        for statement in ast.parse(source).body
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and node.id == "layer" and isinstance(node.ctx, ast.Store)
    ]
    if not ends:
        raise CaseError("the code for a layer with weights or modes must assign `layer`")
    return max(ends)
