"""Makes the real torch pretend to have two Ascend cards. The messages are torch_npu's and CANN's.

$NPU_IMPORT is the seconds that an import takes, and each adds a line to the file $NPU_STARTS.
$NPU_FAULTS may name "floor" and "no float64".
"""

import functools
import os
import sys
import time
from types import SimpleNamespace

import torch

__version__ = "2.14.0"
time.sleep(float(os.environ.get("NPU_IMPORT", 0)))
with open(os.environ.get("NPU_STARTS", os.devnull), "a") as starts:  # noqa: PTH123
    starts.write("start\n")

FAULTS = os.environ.get("NPU_FAULTS", "")
card = SimpleNamespace(is_broken=False, has_warned=False)
torch.npu = SimpleNamespace(
    is_available=lambda: True,
    device_count=lambda: 2,
    get_device_name=lambda index: "Ascend910B4",
    mem_get_info=lambda: (29 << 30, 30 << 30),
    conv=SimpleNamespace(),
    matmul=SimpleNamespace(),
)
torch.set_default_device = lambda name: None
real_device = torch.Tensor.device


def device(x):
    """Only opdiff is told of the card. torch's own code would try to use it."""
    if sys._getframe(1).f_code.co_name != "place" or hasattr(x, "is_on_host"):
        return real_device.__get__(x)
    return "npu:0"


torch.Tensor.device = property(device)


def plant(owner):
    def replace(function):
        real = getattr(owner, function.__name__)
        planted = functools.wraps(real)(lambda *given, **named: function(real, *given, **named))
        setattr(owner, function.__name__, planted)

    return replace


def on_host(x):
    x.is_on_host = True
    return x


@plant(torch.Tensor)
def cpu(real, x, **options):
    return on_host(real(x, **options).view_as(x))


@plant(torch.Tensor)
def double(real, x, **options):
    return x.float() if "no float64" in FAULTS else real(x, **options)


@plant(torch)
def tensor(real, *arguments, **options):
    if card.is_broken:
        raise RuntimeError("ACL stream synchronize failed, error code:507035")
    made = real(*arguments, **options)
    return made.float() if "no float64" in FAULTS and made.dtype == torch.float64 else made


@plant(torch)
def index_select(real, *arguments, **options):
    try:
        return real(*arguments, **options)
    except IndexError as error:
        card.is_broken = "out of range in self" in str(error)
        raise RuntimeError("ACL stream synchronize failed, error code:507035") from None


@plant(torch)
def sin(real, input, **options):
    if input.dtype == torch.float64:
        raise RuntimeError(
            "call aclnnSin failed, detail:EZ1001: [PID: 23975] self not implemented for DT_DOUBLE, "
            "should be in dtype support list [DT_FLOAT16,DT_FLOAT,DT_BFLOAT16,]."
        )
    return real(input, **options)


@plant(torch)
def erfinv(real, input, **options):
    if os.environ.get("TORCH_NPU_FALLBACK_CPU_DISABLE") == "1":
        raise RuntimeError(
            "The operator 'aten::erfinv.out' would execute its main computation on CPU through "
            "dispatcher backend fallback, but CPU fallback is disabled by "
            "TORCH_NPU_FALLBACK_CPU_DISABLE=1."
        )
    return real(input, **options)


@plant(torch)
def logit(real, input, **options):
    if torch._C._dispatch_has_kernel_for_dispatch_key("aten::logit", "PrivateUse1"):
        torch.ops.aten.logit.default.redispatch(
            torch.DispatchKeySet(torch.DispatchKey.PrivateUse1), input
        )
    if not card.has_warned:
        card.has_warned = True
        os.write(
            2,
            b"[W] CAUTION: The operator aten::logit, aten::logit_ and aten::logit.out is currently "
            b"not supported on the NPU backend. Now this operator will fallback to run on the CPU "
            b"and may have performance implications.\n",
        )
    return real(input, **options)


@plant(torch.autograd)
def grad(real, outputs, *arguments, **options):
    """cosh's backward pass leaves its result on the host."""
    found = real(outputs, *arguments, **options)
    is_cosh = isinstance(outputs, list) and "Cosh" in str(outputs[0].grad_fn)
    return tuple(map(on_host, found)) if is_cosh else found


@plant(torch)
def floor(real, input, **options):
    is_wrong = "floor" in FAULTS and input.dtype == torch.float16 and input.shape == (3, 1, 4)
    return real(input, **options) + 1 if is_wrong else real(input, **options)
