"""How each framework is put on each device. docs/devices.md gives the reason for each setting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

DEVICES = ("ascend", "cuda", "cpu")
"""Best first."""
VISIBLE_CARDS = {"cuda": "CUDA_VISIBLE_DEVICES", "ascend": "ASCEND_RT_VISIBLE_DEVICES"}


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
_PADDLE_STAYS = {"FLAGS_enable_api_kernel_fallback": "0"}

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
        _ASCEND,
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
            "mindspore.device_context.gpu.op_precision.conv_allow_tf32(False)",
            "mindspore.device_context.gpu.op_precision.matmul_allow_tf32(False)",
        ),
        _CUDA | _MINDSPORE_STAYS,
    ),
    "ascend": Device(
        (
            'mindspore.set_device("Ascend")',
            'mindspore.device_context.ascend.op_precision.precision_mode("must_keep_origin_dtype")',
            "mindspore.device_context.ascend.op_precision.conv_allow_hf32(False)",
            "mindspore.device_context.ascend.op_precision.matmul_allow_hf32(False)",
        ),
        _ASCEND | _MINDSPORE_STAYS,
    ),
}
EARLY_MINDSPORE_DEVICES = {
    "cpu": Device(('mindspore.set_context(device_target="CPU", runtime_num_threads=1)',)),
    "cuda": Device(('mindspore.set_context(device_target="GPU")',), _CUDA | _MINDSPORE_STAYS),
    "ascend": Device(
        ('mindspore.set_context(device_target="Ascend")',), _ASCEND | _MINDSPORE_STAYS
    ),
}
PADDLE_DEVICES = {
    "cpu": Device(('paddle.set_device("cpu")',)),
    "cuda": Device(('paddle.set_device("gpu:0")',), _CUDA | _PADDLE_STAYS),
    "ascend": Device(('paddle.set_device("npu:0")',), _ASCEND | _PADDLE_STAYS),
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
