"""How each framework spells the few things that every program needs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache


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
    seed: str
    devices: Mapping[str, tuple[str, ...]]
    """The lines that select each device."""
    prelude: tuple[str, ...] = ()
    """Run once in a process, before its first operation."""
    dtype_names: Mapping[str, str] = field(default_factory=dict)
    before_empty_input: tuple[str, ...] = ()
    train: str = "layer.train()"
    evaluate: str = "layer.eval()"
    cast: str = "layer.to(dtype={})"
    array_apis: tuple[str, ...] = ()
    """Prefixes of the APIs that take and return numpy arrays where torch has tensors."""

    def dtype(self, name: str) -> str:
        return f"{self.name}.{self.dtype_names.get(name, name)}"

    def start(self, device: str) -> tuple[str, ...]:
        return (*self.devices[device], *self.prelude)


TORCH = Dialect(
    name="torch",
    package="torch",
    tensor="torch.tensor({})",
    bfloat16_tensor="torch.tensor({}, dtype=torch.bfloat16)",
    permute="{}.permute({})",
    to_numpy="{}.numpy(force=True)",
    bfloat16_to_numpy="{}.float().numpy(force=True)",
    seed="torch.manual_seed({})",
    devices={
        "cpu": (),
        "cuda": ('torch.set_default_device("cuda")',),
        "ascend": ("import torch_npu", 'torch.set_default_device("npu")'),
    },
)
MINDSPORE = Dialect(
    name="mindspore",
    package="mindspore",
    tensor="mindspore.Tensor({})",
    bfloat16_tensor="mindspore.Tensor({}, mindspore.bfloat16)",
    permute="{}.transpose({})",
    to_numpy="{}.asnumpy()",
    bfloat16_to_numpy="{}.astype(mindspore.float32).asnumpy()",
    seed="mindspore.set_seed({})",
    devices={
        # Its idle threads spin, which takes the cores from the other workers.
        "cpu": (
            'mindspore.set_device("CPU")',
            "mindspore.device_context.cpu.op_tuning.threads_num(1)",
        ),
        "cuda": ('mindspore.set_device("GPU")',),
        "ascend": ('mindspore.set_device("Ascend")',),
    },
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
    array_apis=("mindspore.dataset.",),
)
PADDLE = Dialect(
    name="paddle",
    package="paddlepaddle",
    tensor="paddle.to_tensor({})",
    bfloat16_tensor='paddle.to_tensor({}).astype("bfloat16")',
    permute="{}.transpose([{}])",
    to_numpy="{}.numpy()",
    bfloat16_to_numpy='{}.astype("float32").numpy()',
    seed="paddle.seed({})",
    devices={
        "cpu": ('paddle.set_device("cpu")',),
        "cuda": ('paddle.set_device("gpu")',),
        "ascend": ('paddle.set_device("npu")',),
    },
    # Paddle's handler turns some aborts into hangs.
    prelude=("paddle.disable_signal_handler()",),
)
DIALECTS = {dialect.name: dialect for dialect in (MINDSPORE, PADDLE, TORCH)}
DEVICES = ("ascend", "cuda", "cpu")
"""Best first."""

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
}
_IMPORTED_NAME = re.compile(rf"(?<![\w.])({'|'.join(map(re.escape, _IMPORTS))})\.")


@lru_cache(maxsize=4096)
def imports_of(source: str) -> tuple[str, ...]:
    """The import lines that `source` needs beyond numpy and its framework."""
    used = set(_IMPORTED_NAME.findall(source))
    return tuple(line for name, line in _IMPORTS.items() if name in used)
