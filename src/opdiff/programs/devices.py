"""How each framework is put on each device. docs/devices.md gives the reason for each setting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

DEVICES = ("ascend", "cuda", "cpu")
"""Best first."""
VISIBLE_CARDS = {"cuda": "CUDA_VISIBLE_DEVICES", "ascend": "ASCEND_RT_VISIBLE_DEVICES"}
WORKER_GB = 4
"""Of a card's memory. Without a limit, one MindSpore process may take it all."""
UNSET = ("MS_OP_PLUGIN_PATH",)
"""With it MindSpore runs torch's kernels, and a run would compare torch with itself."""


@dataclass(frozen=True)
class Device:
    lines: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    """Set before the framework is imported."""


# Full precision, and an error in the call that caused it.
_CUDA = {"NVIDIA_TF32_OVERRIDE": "0", "CUDA_LAUNCH_BLOCKING": "1"}
_ASCEND = {"ASCEND_LAUNCH_BLOCKING": "1"}
# An operation without a kernel for the card raises, and does not quietly run on the CPU.
_MINDSPORE_STAYS = {"MS_DISABLE_KERNEL_BACKOFF": "1", "DEVICE_ID": "0"}
# Paddle's image for Ascend picks an allocator that takes the whole card.
_PADDLE_STAYS = {"FLAGS_enable_api_kernel_fallback": "0", "FLAGS_allocator_strategy": "auto_growth"}
_PADDLE_NPU = {"FLAGS_npu_blocking_run": "1", "FLAGS_npu_jit_compile": "0"}
_POOL = f'mindspore.runtime.set_memory("1GB", "1GB", max_size="{WORKER_GB}GB")'
_EARLY_POOL = f'mindspore.set_context(max_device_memory="{WORKER_GB}GB")'

TORCH_DEVICES = {
    "cpu": Device(),
    "cuda": Device(
        (
            'torch.set_default_device("cuda")',
            "torch.backends.cudnn.allow_tf32 = False",
            "torch.backends.cuda.matmul.allow_tf32 = False",
            "torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False",
            "torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False",
        ),
        _CUDA,
    ),
    "ascend": Device(
        (
            "import torch_npu",
            'torch.set_default_device("npu")',
            "torch.npu.conv.allow_hf32 = False",
            "torch.npu.matmul.allow_hf32 = False",
        ),
        _ASCEND | {"TORCH_NPU_FALLBACK_CPU_DISABLE": "1"},
    ),
}
MINDSPORE_DEVICES = {
    # Its idle threads spin, which takes the cores from the other workers.
    "cpu": Device(
        ('mindspore.set_device("CPU")', "mindspore.device_context.cpu.op_tuning.threads_num(1)")
    ),
    "cuda": Device(
        (
            'mindspore.set_device("GPU")',
            _POOL,
            "mindspore.device_context.gpu.op_precision.conv_allow_tf32(False)",
            "mindspore.device_context.gpu.op_precision.matmul_allow_tf32(False)",
        ),
        _CUDA | _MINDSPORE_STAYS,
    ),
    "ascend": Device(
        (
            'mindspore.set_device("Ascend")',
            _POOL,
            'mindspore.device_context.ascend.op_precision.precision_mode("must_keep_origin_dtype")',
            "mindspore.device_context.ascend.op_precision.conv_allow_hf32(False)",
            "mindspore.device_context.ascend.op_precision.matmul_allow_hf32(False)",
        ),
        _ASCEND | _MINDSPORE_STAYS,
    ),
}
EARLY_MINDSPORE_DEVICES = {
    "cpu": Device(('mindspore.set_context(device_target="CPU", runtime_num_threads=1)',)),
    "cuda": Device(
        ('mindspore.set_context(device_target="GPU")', _EARLY_POOL), _CUDA | _MINDSPORE_STAYS
    ),
    "ascend": Device(
        ('mindspore.set_context(device_target="Ascend")', _EARLY_POOL), _ASCEND | _MINDSPORE_STAYS
    ),
}
PADDLE_DEVICES = {
    "cpu": Device(('paddle.set_device("cpu")',)),
    "cuda": Device(('paddle.set_device("gpu:0")',), _CUDA | _PADDLE_STAYS),
    "ascend": Device(('paddle.set_device("npu:0")',), _ASCEND | _PADDLE_STAYS | _PADDLE_NPU),
}


def has_card_driver() -> bool:
    """`dxg` is how a GPU reaches WSL."""
    return any(any(Path("/dev").glob(name)) for name in ("nvidia*", "davinci*", "dxg"))


def one_card(device: str, card: int, environment: Mapping[str, str]) -> dict[str, str]:
    """The variable that shows a process only the `card`th of the cards that the user allows."""
    if device not in VISIBLE_CARDS:
        return {}
    name = VISIBLE_CARDS[device]
    allowed = [part.strip() for part in environment.get(name, "").split(",") if part.strip()]
    return {name: allowed[card % len(allowed)] if allowed else str(card)}
