"""Makes the real torch pretend to have two CUDA cards, which misbehave as real ones can."""

import os

import torch

real = {name: getattr(torch, name) for name in dir(torch)}
card = {"chosen": False, "broken": False, "warned": False}

torch.cuda.is_available = lambda: True
torch.cuda.device_count = lambda: 2
torch.cuda.get_device_name = lambda index: "Pretended"
torch.set_default_device = lambda name: card.update(chosen="CARD_GOES_UNUSED" not in os.environ)
torch.Tensor.device = property(
    lambda x: "cuda:0" if card["chosen"] and not hasattr(x, "is_on_host") else "cpu"
)


def plant(function):
    setattr(torch, function.__name__, function)


@plant
def tensor(*arguments, **options):
    if card["broken"]:
        raise RuntimeError("CUDA error: device-side assert triggered")
    return real["tensor"](*arguments, **options)


@plant
def cos(input, **out):
    """Leaves its result on the CPU."""
    result = real["cos"](input, **out)
    result.is_on_host = True
    return result


@plant
def tan(input, **out):
    """Falls back as torch_npu does: it warns once, and puts the result on the card."""
    if torch._C._dispatch_has_kernel_for_dispatch_key("aten::tan.out", "PrivateUse1"):
        keys = torch.DispatchKeySet(torch.DispatchKey.PrivateUse1)
        torch.ops.aten.tan.out.redispatch(keys, input, out=input)
    if not card["warned"]:
        card["warned"] = True
        notice = "The operator 'aten::tan.out' is not currently supported on the NPU backend"
        os.write(2, f"[W] CAUTION: {notice} and will fall back to run on the CPU.\n".encode())
    return real["tan"](input, **out)


@plant
def floor(input, **out):
    """Is wrong on the card alone."""
    result = real["floor"](input, **out)
    return result + 1 if card["chosen"] and input.ndim == 4 else result


@plant
def ceil(input, **out):
    """Is wrong on every device."""
    result = real["ceil"](input, **out)
    return result + 1 if input.ndim == 4 else result


@plant
def trunc(input, **out):
    """Breaks the card for all later calls."""
    if card["chosen"] and input.ndim == 4:
        card["broken"] = True
        raise RuntimeError("CUDA error: device-side assert triggered")
    return real["trunc"](input, **out)
