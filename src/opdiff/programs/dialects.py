"""How each framework spells the few things that every program needs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from opdiff.catalogue.registry import OWN_MODULES
from opdiff.programs import devices
from opdiff.programs.devices import Device
from opdiff.versions import is_before


@dataclass(frozen=True)
class Dialect:
    name: str
    package: str
    """The name that pip knows."""
    tensor: str
    bfloat16_tensor: str
    permute: str
    to_numpy: str
    bfloat16_to_numpy: str
    to_host: str
    seed: str
    devices: Mapping[str, Device]
    prelude: tuple[str, ...] = ()
    """Run once in a process, before its first operation."""
    dtype_names: Mapping[str, str] = field(default_factory=dict)
    before_empty_input: tuple[str, ...] = ()
    train: str = "layer.train()"
    evaluate: str = "layer.eval()"
    cast: str = "layer.to(dtype={})"
    array_apis: tuple[str, ...] = ()
    """Prefixes of the APIs that take and return numpy arrays where torch has tensors."""
    lacks_torch_spellings: bool = False
    takes_out: bool = True
    compile: str = ""
    """Makes a function run as one graph."""
    compiler_switch: str = ""
    """The variable whose "0" keeps an optimizer from compiling its step, which takes 0.3 s."""

    def dtype(self, name: str) -> str:
        return f"{self.name}.{self.dtype_names.get(name, name)}"

    def start(self, device: str) -> tuple[str, ...]:
        return (*self.devices[device].lines, *self.prelude)

    def of_version(self, version: str) -> "Dialect":
        if self.name == "mindspore" and is_before(version, "2.5"):
            return _EARLY_MINDSPORE
        if self.name == "paddle" and is_before(version, "3.3"):
            return _EARLY_PADDLE
        return self


TORCH = Dialect(
    name="torch",
    package="torch",
    tensor="torch.tensor({})",
    bfloat16_tensor="torch.tensor({}, dtype=torch.bfloat16)",
    permute="{}.permute({})",
    to_numpy="{}.numpy(force=True)",
    bfloat16_to_numpy="{}.float().numpy(force=True)",
    to_host="{}.cpu()",
    seed="torch.manual_seed({})",
    devices=devices.TORCH_DEVICES,
)
MINDSPORE = Dialect(
    name="mindspore",
    package="mindspore",
    tensor="mindspore.Tensor({})",
    bfloat16_tensor="mindspore.Tensor({}, mindspore.bfloat16)",
    permute="{}.transpose({})",
    to_numpy="{}.asnumpy()",
    bfloat16_to_numpy="{}.astype(mindspore.float32).asnumpy()",
    to_host="mindspore.Tensor({}.asnumpy())",
    seed="mindspore.set_seed({})",
    devices=devices.MINDSPORE_DEVICES,
    # Without it a call takes milliseconds, and its error may surface in the next call.
    prelude=("mindspore.runtime.launch_blocking()",),
    dtype_names={"bool": "bool_"},
    # Its reductions of nothing return uninitialised memory, which in a new process may be right.
    before_empty_input=(
        "# Use and free some memory, as any real program has done by now.",
        '[mindspore.Tensor(np.full(4, 77, "float32")) + 0 for _ in range(8)]',
    ),
    train="layer.set_train(True)",
    evaluate="layer.set_train(False)",
    cast="[x.set_dtype({}) for x in mindspore_tensors(layer).values()]",
    array_apis=("mindspore.dataset.", "opdiff_fixes.mindspore.torchvision.transforms."),
    # By design, as its tables say once for all APIs.
    takes_out=False,
    compile="mindspore.jit({})",
    compiler_switch="MS_JIT",
)
_EARLY_MINDSPORE = replace(
    MINDSPORE,
    devices=devices.EARLY_MINDSPORE_DEVICES,
    prelude=("mindspore.set_context(mode=mindspore.PYNATIVE_MODE, pynative_synchronize=True)",),
)
PADDLE = Dialect(
    name="paddle",
    package="paddlepaddle",
    tensor="paddle.to_tensor({})",
    bfloat16_tensor='paddle.to_tensor({}).astype("bfloat16")',
    permute="{}.transpose([{}])",
    to_numpy="{}.numpy()",
    bfloat16_to_numpy='{}.astype("float32").numpy()',
    to_host="{}.cpu()",
    seed="paddle.seed({})",
    devices=devices.PADDLE_DEVICES,
    # Paddle's handler turns some aborts into hangs.
    prelude=("paddle.disable_signal_handler()",),
    # Without `full_graph`, what cannot be compiled quietly runs eagerly.
    compile="paddle.jit.to_static({}, full_graph=True)",
)
_EARLY_PADDLE = replace(PADDLE, lacks_torch_spellings=True)
DIALECTS = {dialect.name: dialect for dialect in (MINDSPORE, PADDLE, TORCH)}

_IMPORTS = {
    "collections": "import collections",
    "functools": "import functools",
    "io": "import io",
    "math": "import math",
    "random": "import random",
    "tempfile": "import tempfile",
    "zlib": "import zlib",
    "Image": "from PIL import Image",
    "torchvision": "import torchvision",
    "mindspore.dataset": "import mindspore.dataset",
    "opdiff_fixes.mindspore": "import opdiff_fixes.mindspore",
    "opdiff_fixes.paddle": "import opdiff_fixes.paddle",
}


@lru_cache(maxsize=4096)
def imports_of(source: str) -> tuple[str, ...]:
    """The import lines that `source` needs beyond numpy and its framework."""
    lines = _IMPORTS | {name: f"import {name}" for name in sorted(OWN_MODULES)}
    used = set(_naming(tuple(lines)).findall(source))
    return tuple(line for name, line in lines.items() if name in used)


@cache
def _naming(modules: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(map(re.escape, modules), key=len, reverse=True)
    return re.compile(rf"(?<![\w.])({'|'.join(longest_first)})\.")
